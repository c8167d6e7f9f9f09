package dev.lull.controllers.fleet.source;

import com.google.common.collect.Comparators;
import dev.lull.controllers.fleet.config.FleetSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides when a run of edits is over, so that it makes one revision. It reads no clock. */
public final class Debouncer {
  /** Edits that never pause still go out, after this many quiet periods. */
  private static final int LONGEST = 15;

  private final FleetSettings.Intervals intervals;
  private Instant last = Instant.EPOCH;
  private @Nullable Instant first;
  private boolean afterSilence;

  /** Has seen no edit yet. */
  public Debouncer(FleetSettings.Intervals intervals) {
    this.intervals = intervals;
  }

  /** Notes an edit. */
  public synchronized void edit(Instant now) {
    afterSilence = first == null && now.isAfter(last.plus(intervals.burstGap()));
    first = first == null ? now : first;
    last = now;
  }

  /**
   * Until when more edits are awaited; empty if they are not, which ends the run.
   *
   * @param unpaced whether no budget would be spent on half a change, so that speed matters more
   */
  public synchronized Optional<Instant> unsettledUntil(Instant now, boolean unpaced) {
    if (first != null && !(unpaced && afterSilence)) {
      Duration quiet = unpaced ? intervals.burstGap() : intervals.settle();
      Instant due = Comparators.min(last.plus(quiet), first.plus(quiet.multipliedBy(LONGEST)));
      if (now.isBefore(due)) {
        return Optional.of(due);
      }
    }
    first = null;
    return Optional.empty();
  }

  /** Whether edits have come since the last run ended. */
  synchronized boolean isRunning() {
    return first != null;
  }
}
