package dev.lull.controllers.fleet.api;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.lull.model.Condition;
import java.time.Instant;
import tools.jackson.databind.util.StdConverter;

/**
 * Makes equal parts of decoded statuses one instance. A fleet has them for each placement on each
 * member.
 */
abstract class Interning<T> extends StdConverter<T, T> {
  private final Interner<T> instances = Interners.newWeakInterner();

  @Override
  public T convert(T value) {
    return instances.intern(value);
  }

  static final class OfNames extends Interning<String> {}

  static final class OfTimes extends Interning<Instant> {}

  static final class OfConditions extends Interning<Condition> {}

  static final class OfDecisions extends Interning<Decision> {}
}
