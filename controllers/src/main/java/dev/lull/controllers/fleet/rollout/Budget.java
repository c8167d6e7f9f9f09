package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.Policy;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Trial;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.schedule.Schedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The arithmetic of {@code maxUnavailable} and {@code maxSurge}, which every change of an
 * assignment passes.
 *
 * <p>It is reckoned over the members that the policy wants. One that does not answer counts as
 * unavailable for a grace period, and then no longer counts at all. One that failed before the
 * rollout counts as available: its failure neither stops a fix nor lets it skip the queue.
 */
final class Budget {
  private final Inputs in;
  private final Turn turn;
  private final Predicate<MemberState> unproved;
  private final Set<String> picks;
  private final Map<String, MemberState> holders = new HashMap<>();
  private final Set<String> spent = new HashSet<>();
  private final List<String> wanted = new ArrayList<>();
  private final int size;
  private final int floor;
  private final int updateFloor;

  /**
   * Reckons for one wave.
   *
   * @param unproved the members that later waves wait for
   */
  Budget(
      Inputs in,
      Turn turn,
      Schedule schedule,
      List<MemberState> states,
      Predicate<MemberState> unproved) {
    this.in = in;
    this.turn = turn;
    this.unproved = unproved;
    this.picks = schedule.picks().members();
    states.forEach(state -> holders.put(state.name(), state));
    wanted.addAll(picks);
    // Without these, an outage would lower the floor at once.
    wanted.addAll(schedule.awaited());
    int counted = (int) wanted.stream().filter(name -> !isLost(name)).count();
    int usual = in.limits().budget().of(counted);
    size = in.limits().maxUnavailable() == null ? turn.concurrency().orElse(usual) : usual;
    floor = counted - usual;
    updateFloor = counted - size;
  }

  /** Whether the member has been silent for so long that the budget leaves it out. */
  boolean isLost(String name) {
    MemberState state = holders.get(name);
    return state != null ? in.isLost(state) : silentSince(name).filter(in::isPastGrace).isPresent();
  }

  private Optional<Instant> silentSince(String name) {
    MemberState state = holders.get(name);
    return state != null
        ? state.silentSince()
        : requireNonNull(in.members().get(name)).unreachableSince();
  }

  /** The wanted members that use up the budget by their silence. */
  List<String> silent() {
    return wanted.stream()
        .filter(name -> silentSince(name).isPresent() && !isLost(name))
        .sorted()
        .toList();
  }

  /** Asks for a decision at each time at which a member starts to count otherwise. */
  void wakeAtGraceEnds(WakeTime wake) {
    Stream<Instant> silences =
        Stream.concat(wanted.stream(), holders.keySet().stream())
            .flatMap(name -> silentSince(name).stream());
    Stream<Instant> moves =
        holders.values().stream()
            .map(MemberState::assignment)
            .filter(
                held ->
                    held.phase() != Assignment.Phase.HOLDING
                        || (turn.concurrency().isPresent() && held.trial() != null))
            .map(Assignment::since);
    Stream.concat(silences, moves)
        .filter(since -> !in.isPastGrace(since))
        .forEach(since -> wake.at(since.plus(in.grace())));
  }

  /** Whether one wave may hold every wanted member, so that none has anything to prove. */
  boolean coversAll() {
    return in.limits().budget().of(wanted.size()) >= wanted.size();
  }

  boolean isZero() {
    return in.limits().budget().amount() == 0;
  }

  /**
   * Takes as many of these members, in order, as may be changed together.
   *
   * @param harmless those whose change takes nothing down
   */
  List<MemberState> takeUpdates(List<MemberState> candidates, Predicate<MemberState> harmless) {
    long room = holders.values().stream().filter(this::isAvailable).count() - updateFloor;
    int most = Math.min(Math.max(1, size), turn.concurrency().orElse(Integer.MAX_VALUE));
    List<MemberState> taken = new ArrayList<>();
    for (MemberState state : candidates) {
      int cost = isAvailable(state) ? 1 : 0;
      // A member that the last revision broke has used its part of the budget already.
      boolean fits = unproved.test(state) || (room >= cost && size >= cost) || harmless.test(state);
      if (fits && taken.size() < most) {
        taken.add(state);
        room -= cost;
      }
    }
    return taken;
  }

  private boolean isAvailable(MemberState state) {
    Assignment held = state.assignment();
    boolean starting = held.phase() == Assignment.Phase.ARRIVING && !in.isPastGrace(held.since());
    return isServing(state) && !starting;
  }

  private boolean isServing(MemberState state) {
    return !state.assignment().isLeaving()
        && !spent.contains(state.name())
        && state.problems().isPresent()
        && !unproved.test(state);
  }

  /** Takes as many of these members, in order, as may be cleared now. */
  List<MemberState> takeRemovals(List<MemberState> candidates) {
    long leaving =
        holders.values().stream()
            .map(MemberState::assignment)
            .filter(held -> held.isLeaving() && !in.isPastGrace(held.since()))
            .count();
    long room = Math.max(1, in.limits().budget().of(holders.size())) - leaving;
    List<MemberState> taken = new ArrayList<>();
    for (MemberState state : candidates) {
      if (taken.size() < room
          && state.problems().isPresent()
          && canBeSpared(state, kept(state))
          && isReplaced(state)) {
        taken.add(state);
        spent.add(state.name());
      }
    }
    return taken;
  }

  /**
   * A percentage of one member is that member, yet a move with room to surge need drop no copy. Nor
   * does a departure from a PickAll placement, which makes room for nobody.
   */
  private int kept(MemberState outgoing) {
    boolean makesRoom =
        surge() == 0
            && !(departs(outgoing) && in.spec().policy().placementType() == Policy.Type.PickAll);
    return Math.max(floor, picks.isEmpty() || makesRoom ? 0 : 1);
  }

  private boolean departs(MemberState state) {
    return turn.record().distribution().departures().containsKey(state.name());
  }

  /** Whether this many others work as well as it does. */
  private boolean canBeSpared(MemberState outgoing, int kept) {
    Set<Problem> own = problemsOf(outgoing);
    return kept
        == holders.values().stream()
            .filter(other -> !other.name().equals(outgoing.name()) && isServing(other))
            .filter(other -> canReplace(other, own))
            .limit(kept)
            .count();
  }

  /** For each member that departs, another must have arrived, unless all are picked anyway. */
  private boolean isReplaced(MemberState outgoing) {
    if (!departs(outgoing)
        || in.spec().policy().placementType() == Policy.Type.PickAll
        || surge() == 0) {
      return true;
    }
    Set<Problem> own = problemsOf(outgoing);
    long arrived =
        picks.stream()
            .map(holders::get)
            .filter(it -> it != null && it.work().rendering().isPresent())
            .filter(it -> hasStarted(it) || (isServing(it) && canReplace(it, own)))
            .count();
    long others =
        holders.values().stream()
            .filter(
                it ->
                    !picks.contains(it.name())
                        && !it.name().equals(outgoing.name())
                        && isServing(it))
            .count();
    return arrived + others >= Math.max(1, wanted.size());
  }

  /** A member that got its first objects in a stage has a trial in place of an arrival. */
  private boolean hasStarted(MemberState state) {
    Trial trial = state.assignment().trial();
    return state.assignment().phase() == Assignment.Phase.HOLDING
        && !(trial != null && trial.previous() == null && unproved.test(state));
  }

  private static Set<Problem> problemsOf(MemberState state) {
    return state.problems().orElseThrow().stream()
        .map(Problem::onAnyMember)
        .collect(Collectors.toSet());
  }

  /** A member stands in for another if it works as well; a new one must also have started. */
  private static boolean canReplace(MemberState other, Set<Problem> outgoing) {
    boolean arriving = other.assignment().phase() == Assignment.Phase.ARRIVING;
    return other.work().rendering().isPresent()
        && other.problems().orElseThrow().stream()
            .allMatch(
                problem ->
                    outgoing.contains(problem.onAnyMember())
                        && problem.type() != Problem.Type.DIFFERS
                        && (!arriving || problem.type() == Problem.Type.NOT_APPLIED));
  }

  /** How many more members may begin to hold the placement. */
  long roomToAdd() {
    // Divided replicas leave a member only once all their new members run them.
    if (in.spec().replicaSplit() != null && surge() > 0) {
      return picks.size();
    }
    // With maxSurge 0, a member that cannot be cleared may still run the only allowed copy.
    long holding =
        holders.keySet().stream()
            .filter(name -> picks.contains(name) || surge() == 0 || !isLost(name))
            .count();
    return (long) wanted.size() + surge() - holding;
  }

  int surge() {
    return in.limits().maxSurge().of(wanted.size());
  }
}
