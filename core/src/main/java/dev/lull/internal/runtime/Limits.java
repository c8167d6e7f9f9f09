package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One loop's limits on retries and on its rate.
 *
 * @param backOff null leaves the delays to the queue
 */
record Limits(
    @Nullable BackOff backOff, int maxAttempts, @Nullable Rate overall, @Nullable Rate perKey) {
  static final Limits NONE = new Limits(null, Integer.MAX_VALUE, null, null);

  private static final Duration LONGEST = Duration.ofDays(365);

  Limits {
    checkArgument(maxAttempts > 0, "maxAttempts must be at least 1, not %s", maxAttempts);
  }

  record BackOff(Duration first, Duration longest) {
    BackOff {
      requireSensible("The first delay of backOff", first);
      requireSensible("The longest delay of backOff", longest);
      checkArgument(
          first.compareTo(longest) <= 0,
          "backOff takes the first delay and then the longest, but got %s and %s",
          first,
          longest);
    }

    /** The delay before a retry; the first has the number 1. */
    Duration before(int retry) {
      double nanos = first.toNanos() * Math.pow(2, retry - 1);
      return Duration.ofNanos((long) Math.min(nanos, (double) longest.toNanos()));
    }
  }

  record Rate(int starts, Duration period) {
    Rate {
      checkArgument(starts > 0, "A rate limit must allow at least 1 reconcile, not %s", starts);
      requireSensible("The period of a rate limit", period);
    }
  }

  Limits withBackOff(BackOff chosen) {
    return new Limits(chosen, maxAttempts, overall, perKey);
  }

  Limits withMaxAttempts(int chosen) {
    return new Limits(backOff, chosen, overall, perKey);
  }

  Limits withOverall(Rate chosen) {
    return new Limits(backOff, maxAttempts, chosen, perKey);
  }

  Limits withPerKey(Rate chosen) {
    return new Limits(backOff, maxAttempts, overall, chosen);
  }

  private static void requireSensible(String what, Duration time) {
    checkArgument(
        time.compareTo(Duration.ZERO) > 0 && time.compareTo(LONGEST) <= 0,
        "%s must be above zero and at most a year, not %s",
        what,
        time);
  }
}
