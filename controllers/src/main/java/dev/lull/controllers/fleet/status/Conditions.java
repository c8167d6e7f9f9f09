package dev.lull.controllers.fleet.status;

import static java.util.Objects.requireNonNullElse;

import dev.lull.model.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Gives conditions their times. */
final class Conditions {
  private Conditions() {}

  /** The condition with the time at which its status last changed, given the stored ones. */
  static Condition stamp(Condition condition, List<Condition> before, Instant now) {
    Instant since = now;
    for (Condition last : before) {
      if (last.type().equals(condition.type()) && last.status().equals(condition.status())) {
        since = requireNonNullElse(last.lastTransitionTime(), now);
      }
    }
    return at(condition, since);
  }

  static Condition at(Condition condition, Instant time) {
    return new Condition(
        condition.type(),
        condition.status(),
        condition.reason(),
        condition.message(),
        condition.observedGeneration(),
        time.truncatedTo(ChronoUnit.SECONDS));
  }
}
