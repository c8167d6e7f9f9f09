package dev.lull.controllers.fleet.hub;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides when a run of edits is over, so that it makes one revision. */
final class Burst {
  /** Edits that never pause still go out, after this many quiet periods. */
  private static final int LONGEST = 20;

  private final Duration quiet;
  private Instant last = Instant.EPOCH;
  private @Nullable Instant first;
  private boolean afterSilence;

  Burst(Duration quiet) {
    this.quiet = quiet;
  }

  synchronized void edit(Instant now) {
    afterSilence = first == null && now.isAfter(last.plus(quiet));
    first = first == null ? now : first;
    last = now;
  }

  /**
   * When to look at the hub; empty if now, which ends the burst.
   *
   * @param eager whether a lone edit after a silence goes out without waiting for more
   */
  synchronized Optional<Instant> postponedUntil(Instant now, boolean eager) {
    if (first != null && !(eager && afterSilence)) {
      Instant due = Comparators.min(last.plus(quiet), first.plus(quiet.multipliedBy(LONGEST)));
      if (now.isBefore(due)) {
        return Optional.of(due);
      }
    }
    first = null;
    return Optional.empty();
  }
}
