package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in a placement.
 *
 * @param since when it was assigned; it only grows, and is stamped on each object that it changes
 * @param admitted whether anything may have been written to the member; a namespaced placement is
 *     admitted once its namespace has been placed there
 * @param trial null if no later wave depends on this member
 * @param unknownWrite when an assignment that the record lacks wrote to the member, perhaps in
 *     kinds that the record lacks too; null if none did, or every kind has been searched since
 */
public record Assignment(
    Desired desired,
    Instant since,
    Phase phase,
    boolean admitted,
    History history,
    @Nullable Trial trial,
    @Nullable Instant unknownWrite) {

  /** One with no trial and no unknown write. */
  public static Assignment of(
      Desired desired, Instant since, Phase phase, boolean admitted, History history) {
    return new Assignment(desired, since, phase, admitted, history, null, null);
  }

  /** Refuses missing parts. */
  public Assignment {
    requireNonNull(desired);
    requireNonNull(since);
    requireNonNull(phase);
    requireNonNull(history);
  }

  /** Where a member is between being picked and being cleared. */
  public enum Phase {
    /** It joined a running placement, and has not been available yet. */
    ARRIVING,
    HOLDING,
    LEAVING
  }

  /** The number of its revision. */
  public long revision() {
    return desired.revision();
  }

  /** Whether it is being cleared. */
  public boolean isLeaving() {
    return phase == Phase.LEAVING;
  }

  /** With another name for the same content. */
  public Assignment with(Desired same) {
    return new Assignment(same, since, phase, admitted, history, trial, unknownWrite);
  }

  /** In another phase. */
  public Assignment with(Phase next) {
    return new Assignment(desired, since, next, admitted, history, trial, unknownWrite);
  }

  /** With another trial, or none. */
  public Assignment withTrial(@Nullable Trial next) {
    return new Assignment(desired, since, phase, admitted, history, next, unknownWrite);
  }

  /** With the time of an unknown write, or none. */
  public Assignment withUnknownWrite(@Nullable Instant time) {
    return new Assignment(desired, since, phase, admitted, history, trial, time);
  }

  /** With writes allowed. */
  public Assignment admit() {
    return new Assignment(desired, since, phase, true, history, trial, unknownWrite);
  }

  /**
   * The assignment that follows this one, with no trial.
   *
   * @param checked whether the member has reported that it holds nothing unknown
   */
  public Assignment next(Desired content, Instant now, boolean checked) {
    Instant later = Comparators.max(now, since.plusMillis(1));
    return new Assignment(
        content,
        later,
        phase,
        admitted,
        checked ? History.before(later) : history.and(since),
        null,
        unknownWrite);
  }

  /** For assignments with no recorded trials: whoever is ahead of the others must prove that. */
  public static Map<String, Assignment> withTrialsForThoseAhead(Map<String, Assignment> members) {
    long lowest = members.values().stream().mapToLong(Assignment::revision).min().orElse(0);
    return Maps.transformValues(
        members,
        held ->
            held.revision() > lowest && !held.isLeaving()
                ? held.withTrial(Trial.unrecorded(held))
                : held);
  }
}
