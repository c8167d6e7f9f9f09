package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.Distribution;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The part of a {@link Wave} that gives a placement to new members and takes it off others. */
final class Membership {
  private final Inputs in;
  private final Turn turn;
  private final PlacementRecord record;
  private final Set<String> picks;
  private final List<MemberState> states;
  private final Budget budget;
  private final Assignments next;

  Membership(
      Inputs in,
      Turn turn,
      Set<String> picks,
      List<MemberState> states,
      Budget budget,
      Assignments next) {
    this.in = in;
    this.turn = turn;
    this.record = turn.record();
    this.picks = picks;
    this.states = states;
    this.budget = budget;
    this.next = next;
  }

  /** Clears the members that are no longer picked, and says why some must stay. */
  Optional<Blocker> remove(boolean unlimited, Target target) {
    Map<String, Distribution.Departure> departures = record.distribution().departures();
    boolean staying =
        turn.moves() == Turn.Moves.ARRIVE_IN_TURN_AND_STAY
            || turn.moves() == Turn.Moves.DEPARTURES_ONLY;
    List<MemberState> outgoing =
        states.stream()
            .filter(state -> !picks.contains(state.name()) && !state.assignment().isLeaving())
            .filter(state -> !staying || departures.containsKey(state.name()))
            .sorted(Comparator.comparing(state -> state.problems().orElse(Set.of()).isEmpty()))
            .toList();
    Predicate<MemberState> needed =
        outgoing.isEmpty() || budget.surge() == 0
            ? any -> false
            : target.shares().needed(in, states);
    Map<Boolean, List<MemberState>> atOnce =
        outgoing.stream()
            .filter(needed.negate())
            .collect(
                Collectors.partitioningBy(
                    it ->
                        !it.assignment().admitted()
                            || (unlimited && !departures.containsKey(it.name()))));
    List<MemberState> taken = new ArrayList<>(requireNonNull(atOnce.get(true)));
    taken.addAll(budget.takeRemovals(requireNonNull(atOnce.get(false))));
    for (MemberState state : taken) {
      next.assign(state, state.assignment().desired());
      next.put(state.name(), next.of(state.name()).with(Assignment.Phase.LEAVING));
    }
    if (taken.size() < outgoing.size()) {
      List<String> unready =
          states.stream()
              .filter(
                  it -> picks.contains(it.name()) && it.problems().filter(Set::isEmpty).isEmpty())
              .map(MemberState::name)
              .toList();
      boolean stuck = budget.isZero() && in.limits().maxSurge().amount() == 0;
      return Optional.of(stuck ? new Blocker.ZeroBudget() : new Blocker.NoReplacement(unready));
    }
    return Optional.empty();
  }

  /**
   * Nothing runs on a new member yet, so it needs no wave; but it gets nothing that is on trial.
   */
  void add(long stableNumber, List<MemberState> holding, boolean adding, boolean diffOnly) {
    boolean replacing =
        states.stream()
            .anyMatch(
                it ->
                    record.distribution().departures().containsKey(it.name())
                        && !it.assignment().isLeaving());
    boolean free =
        turn.moves() == Turn.Moves.FREE
            || (turn.moves() == Turn.Moves.DEPARTURES_ONLY && replacing);
    if (!free && turn.moves() == Turn.Moves.DEPARTURES_ONLY) {
      return;
    }
    // A rebuilt record has no stable revision yet, so the target serves while it fails nowhere.
    boolean calm =
        turn.releases()
            && holding.stream()
                .map(state -> next.of(state.name()).trial())
                .allMatch(trial -> trial == null || trial.passed());
    Optional<Target> stable =
        Target.of(in, record, stableNumber)
            .or(() -> Target.of(in, record, record.progress().target()).filter(any -> calm));
    // A stage waits for its members, so without a stable revision to give they arrive in turn.
    boolean lost = stableNumber != 0 && stable.isEmpty();
    free &= !(lost && turn.moves() == Turn.Moves.FREE && !turn.releases());
    if (free && stable.isEmpty()) {
      return;
    }
    boolean running = !record.members().isEmpty();
    Assignment.Phase phase = running && free ? Assignment.Phase.ARRIVING : Assignment.Phase.HOLDING;
    long room = diffOnly || !free ? picks.size() : budget.roomToAdd();
    for (String name : picks) {
      Assignment held = next.byMember().get(name);
      if (held == null) {
        if (adding && room-- > 0) {
          Desired first = free ? stable.orElseThrow().desiredFor(name) : Desired.unknown(0);
          next.put(
              name,
              Assignment.of(first, in.now(), phase, next.admits(name), History.none(running)));
        }
      } else if (held.isLeaving()) {
        // Its objects may still be there, so only a wave may change them.
        next.put(name, held.next(held.desired(), in.now(), false).with(Assignment.Phase.ARRIVING));
      } else if (free && isEmptyAndOutdated(name, stable.orElseThrow())) {
        next.put(
            name, held.next(stable.orElseThrow().desiredFor(name), in.now(), false).with(phase));
      }
    }
  }

  private boolean isEmptyAndOutdated(String member, Target stable) {
    return !requireNonNull(record.members().get(member)).admitted()
        && !stable.isHeld(member, next.of(member));
  }
}
