package dev.lull.controllers.fleet.remote;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/**
 * Says when the next write of one object is due. A few go at once, so that a single edit is quick.
 * After those, their rate depends on time and not on how many placements change.
 */
public final class Pacer {
  private static final int BURST = 4;
  private static final int PLACEMENTS_PER_INTERVAL = 125;
  private static final int MOST_INTERVALS = 15;

  private final Duration interval;
  private Duration period;

  /** When the whole burst will be available again. */
  private Instant rested = Instant.EPOCH;

  private Instant last = Instant.EPOCH;

  /** After the burst, a small Secret is written once in this interval. */
  public Pacer(Duration interval) {
    this.interval = interval;
    this.period = interval;
  }

  /** An urgent write does not wait for the burst to return. */
  public Instant due(boolean urgent) {
    Instant paced =
        Comparators.max(
            last.plus(interval.dividedBy(20)), rested.minus(period.multipliedBy(BURST - 1)));
    return urgent ? Comparators.min(paced, last.plus(interval.dividedBy(2))) : paced;
  }

  /** Notes a write. A larger Secret costs the hub more, so it is written less often. */
  public void wrote(Instant now, int placements) {
    period =
        interval.multipliedBy(Math.min(MOST_INTERVALS, 1 + placements / PLACEMENTS_PER_INTERVAL));
    rested =
        Comparators.min(
            Comparators.max(rested, now).plus(period), now.plus(period.multipliedBy(BURST)));
    last = now;
  }
}
