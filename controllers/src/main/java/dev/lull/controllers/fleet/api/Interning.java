package dev.lull.controllers.fleet.api;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.lull.model.Condition;
import java.time.Instant;
import tools.jackson.databind.util.StdConverter;

/**
 * Makes equal parts of decoded placements one instance. A fleet has some for each placement on each
 * member, and a shard decodes a placement both to decide it and to follow it.
 */
abstract class Interning<T> extends StdConverter<T, T> {
  private final Interner<T> instances = Interners.newWeakInterner();

  @Override
  public T convert(T value) {
    return instances.intern(value);
  }

  static final class OfSpecs extends Interning<PlacementSpec> {}

  static final class OfPolicies extends Interning<Policy> {}

  static final class OfStrategies extends Interning<Strategy> {}

  static final class OfNames extends Interning<String> {}

  static final class OfTimes extends Interning<Instant> {}

  static final class OfConditions extends Interning<Condition> {}

  static final class OfDecisions extends Interning<Decision> {}
}
