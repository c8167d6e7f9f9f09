package dev.lull.controllers.fleet.rollout;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Trial;
import dev.lull.controllers.fleet.model.WakeTime;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says which members have proved what they were given: nothing that worked before fails, and what
 * changed is available.
 */
final class Trials {
  /** With this many excused problems over all members, a record still fits its Secret. */
  private static final int MOST_EXCUSED = 30_000;

  private final Inputs in;
  private final PlacementRecord record;
  private final List<MemberState> states;
  private final Supplier<Set<Problem>> problemsOfOthers;

  Trials(Inputs in, PlacementRecord record, List<MemberState> states) {
    this.in = in;
    this.record = record;
    this.states = states;
    this.problemsOfOthers =
        Suppliers.memoize(
            () ->
                states.stream()
                    .filter(state -> state.assignment().trial() == null)
                    .filter(state -> state.assignment().phase() == Assignment.Phase.HOLDING)
                    .filter(state -> state.assignment().revision() < record.progress().target())
                    .flatMap(state -> state.problems().orElse(Set.of()).stream())
                    .map(Trials::comparable)
                    .collect(Collectors.toSet()));
  }

  /** Whether later waves must wait for this member. */
  boolean isUnproved(MemberState state) {
    Trial trial = state.assignment().trial();
    return trial != null
        && (state.problems().isPresent() ? !newProblems(state).isEmpty() : !trial.passed());
  }

  /** The member's problems that its trial does not excuse. */
  List<Problem> newProblems(MemberState state) {
    Trial trial = state.assignment().trial();
    return state.problems().orElse(Set.of()).stream()
        .filter(problem -> trial != null && !excuses(trial, problem))
        .toList();
  }

  private boolean excuses(Trial trial, Problem problem) {
    Set<Problem> excused = trial.excused();
    return !in.now().isBefore(trial.excusedFrom())
        && (excused == null
            ? problemsOfOthers.get().contains(comparable(problem))
            : excused.contains(problem));
  }

  /** That other content of an object is unavailable elsewhere says nothing of this content. */
  private static Problem comparable(Problem problem) {
    return problem.type() == Problem.Type.NOT_APPLIED ? problem.onAnyMember() : problem;
  }

  /** Notes what the reports show. All of it can be worked out again from later reports. */
  List<MemberState> settle(WakeTime wake) {
    return states.stream().map(state -> state.with(settle(state, wake))).toList();
  }

  private Assignment settle(MemberState state, WakeTime wake) {
    Assignment held = state.assignment();
    if (held.phase() == Assignment.Phase.ARRIVING
        && state.problems().filter(Set::isEmpty).isPresent()) {
      held = held.with(Assignment.Phase.HOLDING);
    }
    Trial trial = held.trial();
    if (trial == null) {
      return held;
    }
    boolean passed = !isUnproved(state);
    if ((trial.last() && passed) || (isOvertaken(trial) && in.isPastGrace(started(state)))) {
      return held.withTrial(null);
    }
    if (isOvertaken(trial)) {
      wake.at(started(state).plus(in.grace()));
    }
    if (!passed && in.now().isBefore(trial.excusedFrom())) {
      wake.at(trial.excusedFrom());
    }
    return held.withTrial(trial.asPassed(passed));
  }

  /**
   * A revision that has reached every member can be kept from none. So for a newer one, what still
   * fails after a grace period is an older failure.
   */
  private boolean isOvertaken(Trial trial) {
    return trial.last() && trial.revision() < record.newestNumber();
  }

  /** A member that was away could begin its work only when it came back. */
  private static Instant started(MemberState state) {
    return Comparators.max(state.assignment().since(), state.member().transition());
  }

  /** The trial of a member that is given this revision at this time. */
  Trial begin(MemberState state, long revision, Instant since) {
    Assignment held = state.assignment();
    Trial running = held.trial();
    boolean unproved = running != null && isUnproved(state);
    if (running != null && unproved && !isOvertaken(running)) {
      // What the last revision broke is no older failure, or a second edit would let it through.
      return running.again(revision);
    }
    Set<Problem> excused =
        state
            .problems()
            .filter(problems -> problems.size() <= MOST_EXCUSED / states.size())
            .orElse(null);
    return new Trial(
        revision,
        held.desired().isKnown() && !unproved ? held.desired() : null,
        since,
        excused,
        unproved ? started(state).plus(in.grace()) : Instant.EPOCH,
        false,
        false);
  }

  /**
   * A member that an earlier revision broke, and whose stage has not come yet, keeps the fix from
   * the stages before it only for a grace period, in which it may still be starting.
   */
  boolean holdsUpOthers(MemberState state, Turn turn) {
    Trial trial = state.assignment().trial();
    return trial != null
        && isUnproved(state)
        && (turn.eligible().test(state)
            || trial.revision() == turn.record().progress().target()
            || !in.isPastGrace(state.assignment().since()));
  }

  /** Whether the member is known to have accepted no write since its trial began. */
  boolean isUntouched(MemberState state) {
    Assignment held = state.assignment();
    Trial trial = held.trial();
    return trial != null
        && trial.began().equals(held.since())
        && in.reports().isUntouched(state.name(), held.since());
  }

  static boolean isTrying(MemberState state, Target target) {
    return isFor(state.assignment().trial(), target)
        && target.isHeld(state.name(), state.assignment());
  }

  static boolean isFor(@Nullable Trial trial, Target target) {
    return trial != null && trial.revision() == target.number();
  }
}
