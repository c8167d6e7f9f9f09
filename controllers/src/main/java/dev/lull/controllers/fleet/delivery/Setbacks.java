package dev.lull.controllers.fleet.delivery;

import dev.lull.controllers.fleet.watch.Alarm;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Slows down the writes to one object that are refused, or undone, again and again. */
final class Setbacks {
  private static final int REPAIRS_BEFORE_CONTESTED = 5;
  private static final int RACES_BEFORE_REPORTED = 5;
  private static final int LONGEST_WAIT = 60;
  private static final int CALM_AFTER = 4;

  private final Duration retry;
  private int races;

  private int refusals;
  private String refusedState = "";
  private Instant retryAt = Instant.EPOCH;
  private Finding refusal = Finding.HEALTHY;

  private int repairs;
  private Instant lastRepair = Instant.EPOCH;
  private boolean undone;

  Setbacks(Duration retry) {
    this.retry = retry;
  }

  private Duration waitAfter(int times) {
    return retry.multipliedBy(Math.min(LONGEST_WAIT, 1 << Math.min(times, 6)));
  }

  /** Counts a write that lost a race, and says whether to try again without a word. */
  boolean forgivesRace() {
    return ++races < RACES_BEFORE_REPORTED;
  }

  /**
   * Notes a refused write.
   *
   * @param state of the object; a change to it ends the wait
   */
  void refused(String state, Finding finding, Alarm alarm) {
    refusedState = state;
    refusal = finding;
    retryAt = Instant.now().plus(waitAfter(refusals++));
    alarm.at(retryAt);
  }

  /** The last refusal, if it is too early to try again. */
  Optional<Finding> standingRefusal(String state, Alarm alarm) {
    if (!state.equals(refusedState) || !Instant.now().isBefore(retryAt)) {
      return Optional.empty();
    }
    alarm.at(retryAt);
    return Optional.of(refusal);
  }

  void succeeded() {
    races = 0;
    refusals = 0;
    retryAt = Instant.EPOCH;
  }

  /** Notes that Lull's write has been undone, and says whether it may be made again now. */
  boolean mayRepair(Alarm alarm) {
    Instant now = Instant.now();
    if (!undone && now.isAfter(calmAt())) {
      repairs = 0;
    }
    undone = true;
    if (repairs < REPAIRS_BEFORE_CONTESTED) {
      return true;
    }
    Instant due = lastRepair.plus(waitAfter(repairs - REPAIRS_BEFORE_CONTESTED + 1));
    if (now.isBefore(due)) {
      alarm.at(due);
      return false;
    }
    return true;
  }

  void repaired() {
    repairs++;
    lastRepair = Instant.now();
    undone = false;
  }

  /** Whether a fight over the object is not known to be over, although it is right just now. */
  boolean stillContested(Alarm alarm) {
    boolean contested = repairs > REPAIRS_BEFORE_CONTESTED && Instant.now().isBefore(calmAt());
    if (contested) {
      alarm.at(calmAt());
    }
    return contested;
  }

  private Instant calmAt() {
    return lastRepair.plus(retry.multipliedBy(CALM_AFTER));
  }
}
