package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.Distribution;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Progress;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Trial;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.schedule.Schedule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a rollout: the only place where a member is given other content, or taken off it.
 *
 * <p>Waves are strict. While a member has not proved what it was given, only such members get
 * anything new, so a mistake stays in its wave and its fix goes there first.
 */
final class Wave {
  private final Inputs in;
  private final PlacementRecord record;
  private final Set<String> picks;
  private final List<MemberState> states;
  private final Turn turn;
  private final WakeTime wake;
  private final Trials trials;
  private final Budget budget;
  private final Map<String, Assignment> next = new HashMap<>();
  private Optional<Blocker> blocker = Optional.empty();

  Wave(Inputs in, Turn turn, Schedule schedule, List<MemberState> reported, WakeTime wake) {
    this.in = in;
    this.record = turn.record();
    this.picks = schedule.picks().members();
    this.states = reported.stream().filter(state -> !state.isCleared()).toList();
    this.turn = turn;
    this.wake = wake;
    this.trials = new Trials(in, record, states);
    this.budget = new Budget(in, turn, schedule, states, this::holdsUpOthers);
    for (MemberState state : states) {
      Assignment held = state.assignment();
      boolean admit = !held.admitted() && !held.isLeaving() && admits(state.name());
      next.put(state.name(), admit ? held.admit() : held);
    }
  }

  /**
   * A member that an earlier revision broke, and whose stage has not come yet, keeps the fix from
   * the stages before it only for a grace period, in which it may still be starting.
   */
  private boolean holdsUpOthers(MemberState state) {
    Trial trial = state.assignment().trial();
    return trial != null
        && trials.isUnproved(state)
        && (turn.eligible().test(state)
            || trial.revision() == record.progress().target()
            || !in.isPastGrace(state.assignment().since()));
  }

  private boolean admits(String member) {
    String namespace = in.placement().metadata().namespace();
    return namespace.isEmpty() || in.reports().hasPlaced(member, namespace);
  }

  /** Why more could not be done in {@link #run}. */
  Optional<Blocker> blocker() {
    return blocker;
  }

  /**
   * The record after this step.
   *
   * @param adding whether new members may be given a revision
   */
  PlacementRecord run(boolean adding) {
    Optional<Target> readable = Target.of(in, record, record.progress().target());
    if (readable.isEmpty()) {
      blocker = turn.blocker();
      return record.with(next);
    }
    Target target = readable.get().during(states);
    List<MemberState> staying =
        states.stream()
            .filter(state -> picks.contains(state.name()) && !state.assignment().isLeaving())
            .toList();
    staying.forEach(state -> renumber(state.name(), target));
    boolean diffOnly = in.spec().strategy().applyStrategy().onlyReportsDiff();
    // Reports that were made under ReportDiff prove nothing about a revision that applies.
    if (in.spec().suspend() || (diffOnly && !target.revision().applyStrategy().onlyReportsDiff())) {
      return record.with(next);
    }
    boolean unlimited = diffOnly || in.limits().isUnlimited();
    if (diffOnly) {
      // Nothing may be written, so whatever they have stays.
      next.keySet().retainAll(picks);
    } else {
      remove(unlimited, target);
    }
    List<MemberState> holding = staying.stream().filter(it -> it.assignment().admitted()).toList();
    if (diffOnly || (turn.concurrency().isEmpty() && (unlimited || budget.coversAll()))) {
      updateAll(holding, target);
    } else {
      update(holding, target);
    }
    Progress progress = finish(holding, target);
    long stable = forNewMembers(progress.stable());
    add(stable, holding, adding, diffOnly);
    if (turn.blocker().isPresent()
        && (blocker.filter(Blocker::isTrouble).isEmpty()
            || outdated(holding, target).stream().noneMatch(turn.eligible()))) {
      blocker =
          blocker
              .filter(Blocker.LostInTrial.class::isInstance)
              .filter(any -> turn.blocker().get().isTrouble())
              .or(turn::blocker);
    }
    if (blocker.isPresent()) {
      budget.wakeAtGraceEnds(wake);
    }
    if (target.number() != record.newestNumber()
        && in.spec().strategy().type() != Strategy.Type.External) {
      blocker = Optional.of(new Blocker.OlderRevision(target.number()));
      if (progress.stable() == target.number()) {
        wake.at(in.now());
      }
    }
    PlacementRecord stepped = record.with(next).with(progress).withStableReleased();
    if (stable == progress.stable()) {
      return withoutWhatIsSwept(stepped, target);
    }
    // The kinds of the older revision may have been forgotten already.
    return Target.of(in, record, stable)
        .map(
            old ->
                stepped.with(
                    stepped.footprint().and(old.content().footprint()), stepped.released()))
        .orElse(stepped);
  }

  /** A revision is stable from its last wave on, in which it can still fail. */
  private long forNewMembers(long stable) {
    Release.Deadline deadline = record.release().deadline();
    return deadline != null && deadline.exceeded() && deadline.fallback() != 0
        ? deadline.fallback()
        : stable;
  }

  private Assignment held(String member) {
    return requireNonNull(next.get(member));
  }

  /** A revision that changes nothing on a member is its revision at once, and costs no budget. */
  private void renumber(String member, Target target) {
    Assignment held = held(member);
    if (held.revision() != target.number() && target.isHeld(member, held)) {
      next.put(member, held.with(target.desiredFor(member)));
    }
  }

  private List<MemberState> outdated(List<MemberState> among, Target target) {
    return among.stream().filter(it -> !target.isHeld(it.name(), held(it.name()))).toList();
  }

  private void assign(MemberState state, Desired desired) {
    boolean checked = state.problems().isPresent();
    next.put(state.name(), held(state.name()).next(desired, in.now(), checked));
  }

  private void remove(boolean unlimited, Target target) {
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
      assign(state, state.assignment().desired());
      next.put(state.name(), held(state.name()).with(Assignment.Phase.LEAVING));
    }
    if (taken.size() < outgoing.size()) {
      List<String> unready =
          states.stream()
              .filter(
                  it -> picks.contains(it.name()) && it.problems().filter(Set::isEmpty).isEmpty())
              .map(MemberState::name)
              .toList();
      boolean stuck = budget.isZero() && in.limits().maxSurge().amount() == 0;
      blocker = Optional.of(stuck ? new Blocker.ZeroBudget() : new Blocker.NoReplacement(unready));
    }
  }

  /** With no budget to keep, only a progress deadline needs trials. */
  private void updateAll(List<MemberState> holding, Target target) {
    for (MemberState state : outdated(holding, target)) {
      if (!turn.eligible().test(state)) {
        continue;
      }
      if (record.release().deadline() == null
          || target.revision().applyStrategy().onlyReportsDiff()) {
        assign(state, target.desiredFor(state.name()));
      } else {
        beginTrial(state, target);
      }
    }
  }

  private void beginTrial(MemberState state, Target target) {
    assign(state, target.desiredFor(state.name()));
    Assignment given = held(state.name());
    next.put(state.name(), given.withTrial(trials.begin(state, target.number(), given.since())));
  }

  /** Whether something is unavailable on the member, and the target has other content for it. */
  private boolean isMendedBy(MemberState state, Target target) {
    Set<String> failing =
        state.problems().orElse(Set.of()).stream()
            .filter(it -> it.type() == Problem.Type.UNAVAILABLE)
            .map(Problem::content)
            .collect(Collectors.toCollection(HashSet::new));
    if (!failing.isEmpty()) {
      target
          .renderFor(state.name())
          .objects()
          .forEach(item -> failing.remove(Problem.contentOf(item.digest())));
    }
    return !failing.isEmpty();
  }

  /** Whether the target differs from what the member has in its share of replicas alone. */
  private boolean isOnlyScaled(MemberState state, Target target) {
    Desired held = state.assignment().desired();
    Desired coming = target.desiredFor(state.name());
    return !coming.replicas().isEmpty()
        && held.revision() == coming.revision()
        && held.labels().equals(coming.labels());
  }

  private void update(List<MemberState> holding, Target target) {
    List<MemberState> unproved = new ArrayList<>();
    for (MemberState state : holding) {
      if (holdsUpOthers(state) && !isWrittenOff(state, target)) {
        unproved.add(state);
      }
    }
    List<MemberState> outdated =
        outdated(holding, target).stream().filter(turn.eligible()).toList();
    Set<String> witnesses = new TreeSet<>();
    List<MemberState> candidates;
    if (unproved.isEmpty()) {
      FailingContent failing = new FailingContent(outdated.isEmpty() ? List.of() : holding);
      candidates = new ArrayList<>();
      for (MemberState state : outdated) {
        List<String> against = failing.witnesses(state, target.renderFor(state.name()));
        witnesses.addAll(against);
        if (against.isEmpty() && state.problems().isPresent()) {
          candidates.add(state);
        }
      }
    } else if (unproved.stream().anyMatch(state -> isTrying(state, target))) {
      candidates = List.of();
    } else {
      // Even one that cannot be read gets the fix, since its revision may be the cause.
      candidates =
          outdated(unproved, target).stream().filter(it -> it.report().isPresent()).toList();
    }
    List<MemberState> wave =
        outdated.stream().filter(state -> turn.restores() && isMendedBy(state, target)).toList();
    if (wave.isEmpty()) {
      wave =
          budget.takeUpdates(
              candidates.stream().filter(turn.eligible()).sorted(turn.order()).toList(),
              state -> budget.isZero() && isOnlyScaled(state, target));
    }
    wave.forEach(state -> beginTrial(state, target));
    if (wave.size() < outdated.size()) {
      (wave.isEmpty() ? unproved : wave).forEach(state -> witnesses.add(state.name()));
      blocker = Optional.of(cause(List.copyOf(witnesses)));
    }
  }

  private boolean isTrying(MemberState state, Target target) {
    return isFor(state.assignment().trial(), target)
        && target.isHeld(state.name(), state.assignment());
  }

  /**
   * Whether the rollout goes on without a member that fell silent in its trial. The revision may be
   * what silenced it, so it must never have arrived, or the target must replace all that it
   * changed.
   */
  private boolean isWrittenOff(MemberState state, Target target) {
    String name = state.name();
    Assignment held = state.assignment();
    Trial trial = requireNonNull(held.trial());
    Desired previous = trial.previous();
    if (!budget.isLost(name)) {
      return false;
    }
    boolean untouched =
        trial.began().equals(held.since()) && in.reports().isUntouched(name, held.since());
    if (previous == null) {
      return untouched || trial.excused() == null;
    }
    Optional<Target> before = Target.of(in, record, previous.revision());
    if (before.isEmpty()) {
      return untouched;
    }
    if (untouched) {
      // Or it would apply the revision outside any wave when it returns.
      assign(state, previous);
      return true;
    }
    Rendering old = previous.render(before.get().content(), name);
    Rendering tried = state.work().wanted();
    List<ObjectId> suspects =
        Stream.concat(old.objects().stream(), tried.objects().stream())
            .map(Item::id)
            .filter(id -> !old.find(id).equals(tried.find(id)))
            .toList();
    return !target.isHeld(name, held)
        && picks.stream()
            .filter(
                other ->
                    other.equals(name)
                        || !next.containsKey(other)
                        || !target.isHeld(other, held(other)))
            .map(target::renderFor)
            .distinct()
            .allMatch(
                coming ->
                    suspects.stream().noneMatch(id -> coming.find(id).equals(tried.find(id))));
  }

  private Blocker cause(List<String> names) {
    List<String> lost = names.stream().filter(budget::isLost).toList();
    if (!names.isEmpty()) {
      return lost.isEmpty() ? new Blocker.Unproved(names) : new Blocker.LostInTrial(lost);
    }
    return budget.isZero() ? new Blocker.ZeroBudget() : new Blocker.Silent(budget.silent());
  }

  /** Notes whether the target has gone to every member that answers, and has been proved on one. */
  private Progress finish(List<MemberState> holding, Target target) {
    List<MemberState> outdated = outdated(holding, target);
    List<MemberState> tried =
        holding.stream().filter(state -> isFor(held(state.name()).trial(), target)).toList();
    boolean proved =
        tried.isEmpty()
            ? holding.stream()
                .noneMatch(state -> held(state.name()).trial() != null && trials.isUnproved(state))
            : tried.stream()
                .anyMatch(state -> isTrying(state, target) && !trials.isUnproved(state));
    boolean last =
        turn.releases()
            && (outdated.isEmpty()
                || (proved
                    && outdated.size() < holding.size()
                    && outdated.stream().allMatch(state -> budget.isLost(state.name()))));
    next.replaceAll(
        (name, held) -> {
          Trial trial = held.trial();
          return trial != null && (last || isFor(trial, target))
              ? held.withTrial(trial.asLast(last))
              : held;
        });
    return last && proved ? new Progress(target.number(), target.number(), 0) : record.progress();
  }

  private static boolean isFor(@Nullable Trial trial, Target target) {
    return trial != null && trial.revision() == target.number();
  }

  /**
   * Nothing runs on a new member yet, so it needs no wave; but it gets nothing that is on trial.
   */
  private void add(long stableNumber, List<MemberState> holding, boolean adding, boolean diffOnly) {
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
                .map(state -> held(state.name()).trial())
                .allMatch(trial -> trial == null || trial.passed());
    Optional<Target> stable =
        Target.of(in, record, stableNumber)
            .or(() -> Target.of(in, record, record.progress().target()).filter(any -> calm));
    if (free && stable.isEmpty()) {
      return;
    }
    boolean running = !record.members().isEmpty();
    Assignment.Phase phase = running && free ? Assignment.Phase.ARRIVING : Assignment.Phase.HOLDING;
    long room = diffOnly || !free ? picks.size() : budget.roomToAdd();
    for (String name : picks) {
      Assignment held = next.get(name);
      if (held == null) {
        if (adding && room-- > 0) {
          Desired first = free ? stable.orElseThrow().desiredFor(name) : Desired.unknown(0);
          next.put(
              name,
              new Assignment(first, in.now(), phase, admits(name), History.none(running), null));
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
        && !stable.isHeld(member, held(member));
  }

  /** Forgets the kinds and namespaces of older revisions once no member has anything of them. */
  private PlacementRecord withoutWhatIsSwept(PlacementRecord stepped, Target target) {
    boolean swept =
        target.number() == in.record().newestNumber()
            && target.number() == stepped.newestNumber()
            && target.number() == stepped.progress().stable()
            && states.stream()
                .allMatch(
                    state ->
                        state.assignment().revision() == target.number()
                            && (!state.assignment().admitted()
                                || state.report().filter(MemberReport::swept).isPresent()));
    return swept ? stepped.with(target.content().footprint(), Set.of()) : stepped;
  }
}
