package dev.lull.controllers.fleet.model;

import dev.lull.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers the times at which a reconcile wants to run again, and keeps the earliest. */
public final class WakeTime {
  private @Nullable Instant earliest;

  /** Asks for a run at this time, or before. */
  public void at(Instant time) {
    if (earliest == null || time.isBefore(earliest)) {
      earliest = time;
    }
  }

  /** The time that was asked for, if any. */
  public Optional<Instant> time() {
    return Optional.ofNullable(earliest);
  }

  /** What the reconcile returns. */
  public Outcome outcome(Instant now) {
    return earliest == null
        ? Outcome.done()
        : Outcome.requeueAfter(Duration.between(now, earliest));
  }
}
