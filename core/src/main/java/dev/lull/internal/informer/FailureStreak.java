package dev.lull.internal.informer;

import java.time.Duration;

/** Counts the failures of a list and watch in a row, and says how long to wait after each. */
final class FailureStreak {
  private final Duration least;
  private final Duration most;
  private int failures;
  private boolean sawExpiry;

  FailureStreak(Duration least, Duration most) {
    this.least = least;
    this.most = most;
  }

  boolean isEmpty() {
    return failures == 0;
  }

  void end() {
    failures = 0;
    sawExpiry = false;
  }

  /**
   * Notes a failure, and returns the longest wait before the next try.
   *
   * @param expired whether the server no longer has the version. After an outage, the first such
   *     answer shows that it is back.
   */
  Duration failed(boolean expired) {
    boolean isBack = expired && !sawExpiry;
    sawExpiry |= expired;
    double doubled = least.toMillis() * Math.pow(2, failures++);
    return Duration.ofMillis(
        (long) Math.min((double) most.toMillis(), isBack ? (double) least.toMillis() : doubled));
  }
}
