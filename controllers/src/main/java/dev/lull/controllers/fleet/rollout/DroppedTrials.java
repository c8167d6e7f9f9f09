package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.Trial;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Holds a revision whose wave lost its members before they had proved it. Otherwise a drain or a
 * failover of the member that a revision broke would send that revision on to the next.
 */
final class DroppedTrials {
  private final Inputs in;
  private final PlacementRecord record;
  private final long revision;
  private final Set<String> picks;
  private final Map<String, MemberState> states;
  private final Trials trials;

  /** The turn, closed if there is a hold. Its record has the dropped members. */
  record Result(Turn turn, Optional<Hold> hold) {}

  private DroppedTrials(Inputs in, PlacementRecord record, List<MemberState> states) {
    this.in = in;
    this.record = record;
    this.revision = record.progress().target();
    this.picks = record.picks().members();
    this.states = Maps.uniqueIndex(states, MemberState::name);
    this.trials = new Trials(in, record, states);
  }

  static Result resolve(Inputs in, Turn turn, List<MemberState> states) {
    PlacementRecord record = turn.record();
    long revision = record.progress().target();
    // A stage that is left empty has a stop of its own, which a new member of that stage ends.
    boolean exempt =
        revision == record.progress().stable()
            || record.isRestoration(revision)
            || turn.blocker().filter(Blocker.Deserted.class::isInstance).isPresent();
    return exempt
        ? new Result(with(turn, List.of()), Optional.empty())
        : new DroppedTrials(in, record, states).resolve(turn);
  }

  private Result resolve(Turn given) {
    List<String> dropped = dropped();
    Turn turn = with(given, dropped);
    if (dropped.isEmpty() || isStopped(turn) || !needsProof(dropped)) {
      return new Result(turn, Optional.empty());
    }
    Hold hold =
        Hold.of(
            Hold.Cause.DROPPED_TRIAL, dropped, in.placement().metadata().uid(), revision, dropped);
    return hold.token().equals(in.placement().confirmation())
        ? new Result(turn, Optional.empty())
        : new Result(turn.closedBy(new Blocker.Unconfirmed()), Optional.of(hold));
  }

  private static Turn with(Turn turn, List<String> dropped) {
    PlacementRecord record = turn.record();
    Release.Dropped next =
        dropped.isEmpty() ? null : new Release.Dropped(record.progress().target(), dropped);
    return Objects.equals(next, record.release().dropped())
        ? turn
        : turn.with(record.with(record.release().withDropped(next)));
  }

  /** A clearing ends a member's trial, so those that were dropped earlier come from the record. */
  private List<String> dropped() {
    Release.Dropped earlier = record.release().dropped();
    Set<String> dropped =
        new TreeSet<>(
            earlier != null && earlier.revision() == revision ? earlier.members() : List.of());
    in.record()
        .members()
        .forEach(
            (name, held) -> {
              Trial trial = held.trial();
              if (trial == null || held.revision() != revision) {
                return;
              }
              if (!picks.contains(name) && leavesDoubt(name, held, trial)) {
                dropped.add(name);
              } else {
                dropped.remove(name);
              }
            });
    return List.copyOf(dropped);
  }

  private boolean leavesDoubt(String name, Assignment held, Trial trial) {
    MemberState state = states.get(name);
    if (state == null) {
      return !trial.passed();
    }
    if (!isSilent(name)) {
      return trials.isUnproved(state);
    }
    // Taking a silent member out of the policy is the step that status offers for going on.
    boolean untouched =
        trial.began().equals(held.since()) && in.reports().isUntouched(name, held.since());
    return trials.isUnproved(state)
        && !untouched
        && record.distribution().departures().containsKey(name);
  }

  private boolean isStopped(Turn turn) {
    return record.release().hasFailed() || turn.blocker().filter(Blocker::isHalt).isPresent();
  }

  /**
   * Whether members wait for the revision, and no other trial can speak for it. A success elsewhere
   * does not speak for a revision that may have silenced a member.
   */
  private boolean needsProof(List<String> dropped) {
    List<MemberState> holders =
        picks.stream()
            .map(states::get)
            .filter(it -> it != null && it.assignment().revision() == revision)
            .toList();
    List<MemberState> tried =
        holders.stream().filter(it -> it.assignment().trial() != null).toList();
    boolean running = tried.stream().anyMatch(it -> trials.isUnproved(it) && !isSilent(it.name()));
    boolean proved = tried.stream().anyMatch(it -> !trials.isUnproved(it));
    return holders.size() < picks.size()
        && !running
        && (!proved || dropped.stream().anyMatch(this::isSilent))
        && !in.limits().isUnlimited()
        && !in.spec().strategy().applyStrategy().onlyReportsDiff();
  }

  private boolean isSilent(String name) {
    MemberState state = states.get(name);
    return state != null && state.silentSince().isPresent();
  }
}
