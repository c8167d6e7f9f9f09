package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.model.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Slows down the writes to one object that are refused, or undone, again and again. */
final class RetryState {
  private static final int REPAIRS_BEFORE_CONTESTED = 5;
  private static final int RACES_BEFORE_REPORTED = 5;
  private static final int LONGEST_WAIT = 60;
  private static final int CALM_AFTER = 4;

  private final Duration retry;

  private int races;
  private int refusals;
  private String refusedVersion = "";
  private Instant retryAt = Instant.EPOCH;
  private ObjectState refusal = ObjectState.HEALTHY;

  private int repairs;
  private Instant lastRepair = Instant.EPOCH;
  private boolean undone;

  RetryState(Duration retry) {
    this.retry = retry;
  }

  private Duration waitAfter(int times) {
    return retry.multipliedBy(Math.min(LONGEST_WAIT, 1 << Math.min(times, 6)));
  }

  /**
   * Notes a request that failed.
   *
   * @param version of the object; a change to it ends the wait before the next try
   * @return what to report; empty if the write lost a race and should simply be made again
   * @throws ApiException if the trouble is the member's, and the other objects would have it too
   */
  Optional<ObjectState> failed(ApiException e, String version, Instant now, WakeTime wake) {
    boolean race = (e.code() == 409 && e.fields().isEmpty()) || e.fields().contains("metadata.uid");
    if (race && ++races < RACES_BEFORE_REPORTED) {
      return Optional.empty();
    }
    boolean general = e.code() == 401 || e.code() == 429 || e.code() == 0;
    // A time-out may be one object's webhook, so the next pass goes on without that object.
    if (general && !e.reason().equals(Reasons.NOT_SERVED) && !e.reason().equals("Timeout")) {
      throw e;
    }
    refusedVersion = version;
    refusal = ObjectState.failed(e);
    retryAt = now.plus(waitAfter(refusals++));
    wake.at(retryAt);
    if (e.reason().equals("Timeout")) {
      throw e;
    }
    return Optional.of(refusal);
  }

  /** The last refusal, if it is too early to try again. */
  Optional<ObjectState> standingRefusal(String version, Instant now, WakeTime wake) {
    if (!version.equals(refusedVersion) || !now.isBefore(retryAt)) {
      return Optional.empty();
    }
    wake.at(retryAt);
    return Optional.of(refusal);
  }

  void succeeded() {
    races = 0;
    refusals = 0;
    retryAt = Instant.EPOCH;
  }

  /** Notes that Lull's write has been undone, and says whether it may be made again now. */
  boolean mayRepair(Instant now, WakeTime wake) {
    if (!undone && now.isAfter(calmAt())) {
      repairs = 0;
    }
    undone = true;
    if (repairs < REPAIRS_BEFORE_CONTESTED) {
      return true;
    }
    Instant due = lastRepair.plus(waitAfter(repairs - REPAIRS_BEFORE_CONTESTED + 1));
    if (now.isBefore(due)) {
      wake.at(due);
      return false;
    }
    return true;
  }

  void repaired(Instant now) {
    repairs++;
    lastRepair = now;
    undone = false;
  }

  /** Whether a fight over the object is not known to be over, although it is right just now. */
  boolean stillContested(Instant now, WakeTime wake) {
    boolean contested = repairs > REPAIRS_BEFORE_CONTESTED && now.isBefore(calmAt());
    if (contested) {
      wake.at(calmAt());
    }
    return contested;
  }

  private Instant calmAt() {
    return lastRepair.plus(retry.multipliedBy(CALM_AFTER));
  }
}
