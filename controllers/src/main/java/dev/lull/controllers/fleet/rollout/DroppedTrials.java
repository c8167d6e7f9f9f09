package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.DroppedTrial;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Trial;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds a change whose wave lost its members before they had proved it. Otherwise a drain or a
 * failover of the member that a change broke would send that change on to the next.
 */
final class DroppedTrials {
  /** One that is left is enough for a hold, so a record need not keep them all. */
  private static final int MOST_SUSPECTS = 50;

  private final Inputs in;
  private final Turn turn;
  private final PlacementRecord record;
  private final long target;
  private final Set<String> picks;
  private final Map<String, MemberState> states;
  private final Trials trials;

  /** Most members share a rendering, so its objects are gone through once. */
  private final Map<Rendering, Set<String>> contents = new HashMap<>();

  /** The turn, closed if there is a hold. Its record has the dropped trials. */
  record Result(Turn turn, Optional<Hold> hold) {}

  DroppedTrials(Inputs in, Turn turn, List<MemberState> states) {
    this.in = in;
    this.turn = turn;
    this.record = turn.record();
    this.target = record.progress().target();
    this.picks = record.picks().members();
    this.states = Maps.uniqueIndex(states, MemberState::name);
    this.trials = new Trials(in, record, states);
  }

  Result resolve() {
    // A stage that is left empty has a stop of its own, which a new member of that stage ends.
    boolean exempt =
        record.isRestoration(target)
            || turn.blocker().filter(Blocker.Deserted.class::isInstance).isPresent();
    List<DroppedTrial> dropped =
        exempt ? List.of() : dropped().stream().filter(this::stillMatters).toList();
    List<DroppedTrial> open = dropped.stream().filter(it -> !it.confirmed()).toList();
    if (open.isEmpty()) {
      return new Result(with(dropped), Optional.empty());
    }
    List<String> members = open.stream().map(DroppedTrial::member).toList();
    Hold hold =
        Hold.of(
            Hold.Cause.DROPPED_TRIAL,
            members,
            in.placement().metadata().uid(),
            members,
            open.stream().map(DroppedTrial::revision).toList());
    if (hold.token().equals(in.placement().confirmation())) {
      return new Result(
          with(dropped.stream().map(DroppedTrial::confirm).toList()), Optional.empty());
    }
    return isPaced() && open.stream().anyMatch(this::wouldSpread)
        ? new Result(with(dropped).closedBy(new Blocker.Unconfirmed()), Optional.of(hold))
        : new Result(with(dropped), Optional.empty());
  }

  private Turn with(List<DroppedTrial> dropped) {
    return dropped.equals(record.release().dropped())
        ? turn
        : turn.with(record.with(record.release().withDropped(dropped)));
  }

  private boolean isPaced() {
    return !in.limits().isUnlimited()
        && !in.spec().strategy().applyStrategy().onlyReportsDiff()
        && !record.release().hasFailed()
        && turn.blocker().filter(Blocker::isHalt).isEmpty();
  }

  /** Clearing a member ends its trial, so those that were dropped earlier come from the record. */
  private Collection<DroppedTrial> dropped() {
    Map<String, DroppedTrial> dropped =
        new TreeMap<>(Maps.uniqueIndex(record.release().dropped(), DroppedTrial::member));
    in.record()
        .members()
        .forEach(
            (name, held) -> {
              Trial trial = held.trial();
              if (trial == null) {
                // A confirmed one is kept only while its trial could bring it back.
                dropped.computeIfPresent(name, (any, it) -> it.confirmed() ? null : it);
                return;
              }
              if (!picks.contains(name) && leavesDoubt(name, trial)) {
                dropped.computeIfAbsent(name, any -> describe(name, held.desired(), trial));
              } else {
                dropped.remove(name);
              }
            });
    return dropped.values();
  }

  private boolean leavesDoubt(String name, Trial trial) {
    MemberState state = states.get(name);
    if (state == null) {
      return !trial.passed();
    }
    // Taking a silent member out of the policy is the step that status offers for going on.
    boolean excused =
        isSilent(name)
            && (trials.isUntouched(state) || !record.distribution().departures().containsKey(name));
    return trials.isUnproved(state) && !excused;
  }

  /** Suspects what the trial changed and fails, or else all that it changed. */
  private DroppedTrial describe(String name, Desired tried, Trial trial) {
    Desired previous = trial.previous();
    Set<String> changed =
        Sets.difference(
            contents(tried.revision(), name, tried.labels()),
            previous == null ? Set.of() : contents(previous.revision(), name, previous.labels()));
    Set<String> failing =
        Stream.ofNullable(states.get(name))
            .flatMap(state -> trials.newProblems(state).stream())
            .map(Problem::content)
            .filter(changed::contains)
            .collect(Collectors.toSet());
    return new DroppedTrial(
        name,
        tried.revision(),
        tried.labels(),
        (failing.isEmpty() ? changed : failing).stream().sorted().limit(MOST_SUSPECTS).toList(),
        false);
  }

  /** A success elsewhere does not speak for a change that may have silenced a member. */
  private boolean stillMatters(DroppedTrial dropped) {
    return (isGoingOut(dropped) || !suspectsIn(target, dropped, dropped.labels()).isEmpty())
        && (isSilent(dropped.member()) || !isProvedElsewhere(dropped));
  }

  private boolean isGoingOut(DroppedTrial dropped) {
    return dropped.revision() == target && target != record.progress().stable();
  }

  private boolean isProvedElsewhere(DroppedTrial dropped) {
    return others(dropped)
        .anyMatch(it -> it.assignment().trial() == null ? it.works() : !trials.isUnproved(it));
  }

  /** While another member still tries the change, that member holds the later waves up. */
  private boolean wouldSpread(DroppedTrial dropped) {
    return others(dropped)
            .filter(it -> picks.contains(it.name()))
            .noneMatch(it -> trials.holdsUpOthers(it, turn) && !isSilent(it.name()))
        && picks.stream().anyMatch(name -> wouldGet(name, dropped));
  }

  /** The other members that have been given the same change. */
  private Stream<MemberState> others(DroppedTrial dropped) {
    return states.values().stream()
        .filter(it -> !it.name().equals(dropped.member()) && !it.assignment().isLeaving())
        .filter(
            it -> {
              Desired held = it.assignment().desired();
              return (isGoingOut(dropped)
                      && held.revision() == target
                      && it.assignment().trial() != null)
                  || (!dropped.suspects().isEmpty()
                      && suspectsIn(held.revision(), dropped, held.labels()).size()
                          == dropped.suspects().size());
            });
  }

  private boolean wouldGet(String member, DroppedTrial dropped) {
    Set<String> coming = suspectsIn(target, dropped, in.candidate(member).labels());
    MemberState state = states.get(member);
    if (state == null) {
      // A new member gets the stable revision, which this one would become if none had to wait.
      return isGoingOut(dropped) || (target != record.progress().stable() && !coming.isEmpty());
    }
    Desired held = state.assignment().desired();
    return (isGoingOut(dropped) && held.revision() != target)
        || !suspectsIn(held.revision(), dropped, held.labels()).containsAll(coming);
  }

  /** Renders under the dropped member's name, since an override can put the name into an object. */
  private Set<String> suspectsIn(long revision, DroppedTrial dropped, Map<String, String> labels) {
    return Sets.intersection(
        Set.copyOf(dropped.suspects()), contents(revision, dropped.member(), labels));
  }

  private Set<String> contents(long revision, String member, Map<String, String> labels) {
    return record
        .revision(revision)
        .flatMap(in::content)
        .map(
            content ->
                contents.computeIfAbsent(
                    content.renderFor(member, labels), DroppedTrials::contentsOf))
        .orElse(Set.of());
  }

  private static Set<String> contentsOf(Rendering rendering) {
    return rendering.objects().stream()
        .map(item -> Problem.contentOf(item.digest()))
        .collect(Collectors.toSet());
  }

  private boolean isSilent(String name) {
    MemberState state = states.get(name);
    return state != null && state.silentSince().isPresent();
  }
}
