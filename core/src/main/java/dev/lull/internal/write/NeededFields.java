package dev.lull.internal.write;

import dev.lull.spi.Selection;
import java.util.function.Predicate;

/** How much of an object a write must see to decide. Tests whether a cache keeps that much. */
enum NeededFields implements Predicate<Selection> {
  ANY,
  STATUS,
  WHOLE;

  @Override
  public boolean test(Selection cache) {
    return this == ANY
        || cache.kept().isEmpty()
        || (this == STATUS && cache.kept().contains("/status"));
  }
}
