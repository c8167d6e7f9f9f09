package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Trial;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The part of a {@link Wave} that changes what members hold in place.
 *
 * <p>Waves are strict. While a member has not proved what it was given, only such members get
 * anything new, so a mistake stays in its wave and its fix goes there first.
 */
final class Updates {
  private final Inputs in;
  private final Turn turn;
  private final PlacementRecord record;
  private final Set<String> picks;
  private final Trials trials;
  private final Budget budget;
  private final Assignments next;

  Updates(Inputs in, Turn turn, Set<String> picks, Trials trials, Budget budget, Assignments next) {
    this.in = in;
    this.turn = turn;
    this.record = turn.record();
    this.picks = picks;
    this.trials = trials;
    this.budget = budget;
    this.next = next;
  }

  /**
   * Gives the target to all at once. No wave follows, so trials serve only a progress deadline, and
   * members that are picked later under a budget.
   */
  void updateAll(List<MemberState> holding, Target target, boolean unlimited) {
    boolean timed =
        record.release().deadline() != null && !target.revision().applyStrategy().onlyReportsDiff();
    for (MemberState state : next.outdated(holding, target)) {
      if (!turn.eligible().test(state)) {
        continue;
      }
      if (timed || !unlimited) {
        beginTrial(state, target);
      } else {
        next.assign(state, target.desiredFor(state.name()));
      }
    }
  }

  private void beginTrial(MemberState state, Target target) {
    next.assign(state, target.desiredFor(state.name()));
    Assignment given = next.of(state.name());
    next.put(state.name(), given.withTrial(trials.begin(state, target.number(), given.since())));
  }

  /** Whether something is unavailable on the member, and the target has other content for it. */
  private boolean isMendedBy(MemberState state, Target target) {
    // One that has the revision already is outdated by its labels or its share, which no undo
    // mends.
    if (state.assignment().revision() == target.number()) {
      return false;
    }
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

  /**
   * Whether the member only waits for another share of replicas, and the target has more than that
   * for it. It still serves, so it is no place to try a fix.
   */
  private boolean isOnlyScaling(MemberState state, Target target) {
    Trial trial = state.assignment().trial();
    Desired previous = trial == null ? null : trial.previous();
    return previous != null
        && !state.assignment().desired().replicas().isEmpty()
        && isHeldButForShare(state, previous)
        && !isHeldButForShare(state, target.desiredFor(state.name()));
  }

  private boolean isHeldButForShare(MemberState state, Desired other) {
    Desired held = state.assignment().desired();
    return record
        .revision(other.revision())
        .flatMap(in::content)
        .map(content -> content.renderFor(state.name(), other.labels(), held.replicas()))
        .filter(rendered -> rendered.digest().equals(held.digest()))
        .isPresent();
  }

  /** Gives the target to the next wave, and says why other members must wait. */
  Optional<Blocker> update(List<MemberState> holding, Target target) {
    List<MemberState> unproved = new ArrayList<>();
    for (MemberState state : holding) {
      if (trials.holdsUpOthers(state, turn) && !isWrittenOff(state, target)) {
        unproved.add(state);
      }
    }
    List<MemberState> outdated =
        next.outdated(holding, target).stream().filter(turn.eligible()).toList();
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
    } else if (unproved.stream().anyMatch(state -> Trials.isTrying(state, target))) {
      candidates = List.of();
    } else {

      List<MemberState> suspects =
          unproved.stream().filter(state -> !isOnlyScaling(state, target)).toList();
      // Even one that cannot be read gets the fix, since its revision may be the cause.
      candidates =
          next.outdated(suspects.isEmpty() ? unproved : suspects, target).stream()
              .filter(it -> it.report().isPresent())
              .toList();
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
      return Optional.of(cause(List.copyOf(witnesses)));
    }
    return Optional.empty();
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
    boolean untouched = trials.isUntouched(state);
    if (previous == null) {
      return untouched || trial.excused() == null;
    }
    Optional<Target> before = Target.of(in, record, previous.revision());
    if (before.isEmpty()) {
      return untouched;
    }
    if (untouched) {
      // Or it would apply the revision outside any wave when it returns.
      next.assign(state, previous);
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
                        || !next.byMember().containsKey(other)
                        || !target.isHeld(other, next.of(other)))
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
}
