package dev.lull.controllers.discovery;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * When an APIService is checked next. Times count from the controller's start.
 *
 * @param freshAfter a fetch from its Service that began after this time can be reused
 * @param changePending whether a change is waiting for that check
 * @param changesInARow the checks that changes caused since the last quiet interval
 */
record CheckSchedule(Duration due, Duration freshAfter, boolean changePending, int changesInARow) {
  /** Due at once. A fetch made within the last interval for the same Service can be reused. */
  static CheckSchedule first(Duration now, DiscoverySettings settings) {
    return new CheckSchedule(now, now.minus(settings.interval()), false, 0);
  }

  /**
   * Due after a growing delay, so APIServices that change together share a fetch and one that flaps
   * is checked less often.
   */
  CheckSchedule changed(Duration now, DiscoverySettings settings) {
    if (changePending) {
      return new CheckSchedule(due, now, true, changesInARow);
    }
    Duration delay = settings.changeDelay().multipliedBy(1L << Math.min(changesInARow, 20));
    return new CheckSchedule(Comparators.min(due, now.plus(delay)), now, true, changesInARow + 1);
  }

  /** Counts from the Service's answer, so that all who shared it are due together again. */
  CheckSchedule checked(Duration answered, DiscoverySettings settings) {
    return new CheckSchedule(
        answered.plus(settings.interval()), answered, false, changePending ? changesInARow : 0);
  }
}
