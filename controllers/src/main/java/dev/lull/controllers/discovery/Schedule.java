package dev.lull.controllers.discovery;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * When an APIService is checked next. Times count from the controller's start.
 *
 * @param freshAfter an answer that its Service was asked for after this time will do
 * @param prompted whether a change is waiting for that check
 * @param promptsInARow the checks that changes caused since the last quiet interval
 */
record Schedule(Duration due, Duration freshAfter, boolean prompted, int promptsInARow) {
  /** At once, and a sibling's answer from this interval will do. */
  static Schedule first(Duration now, DiscoverySettings settings) {
    return new Schedule(now, now.minus(settings.interval()), false, 0);
  }

  /** The delay lets siblings that change together share a fetch, and slows a flapping one. */
  Schedule changed(Duration now, DiscoverySettings settings) {
    if (prompted) {
      return new Schedule(due, now, true, promptsInARow);
    }
    Duration delay = settings.changeDelay().multipliedBy(1L << Math.min(promptsInARow, 20));
    return new Schedule(Comparators.min(due, now.plus(delay)), now, true, promptsInARow + 1);
  }

  /** Counts from the Service's answer, so that all who shared it are due together again. */
  Schedule checked(Duration answered, DiscoverySettings settings) {
    return new Schedule(
        answered.plus(settings.interval()), answered, false, prompted ? promptsInARow : 0);
  }
}
