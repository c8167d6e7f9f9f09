package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Progress;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.Trial;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.schedule.Schedule;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One step of a rollout: the only way for a member to be given other content, or taken off it. */
final class Wave {
  private final Inputs in;
  private final PlacementRecord record;
  private final Set<String> picks;
  private final List<MemberState> states;
  private final Turn turn;
  private final WakeTime wake;
  private final Trials trials;
  private final Budget budget;
  private final Assignments next;
  private final Updates updates;
  private final Membership membership;
  private Optional<Blocker> blocker = Optional.empty();

  Wave(Inputs in, Turn turn, Schedule schedule, List<MemberState> reported, WakeTime wake) {
    this.in = in;
    this.record = turn.record();
    this.picks = schedule.picks().members();
    this.states = reported.stream().filter(state -> !state.isCleared()).toList();
    this.turn = turn;
    this.wake = wake;
    this.trials = new Trials(in, record, states);
    this.budget =
        new Budget(in, turn, schedule, states, state -> trials.holdsUpOthers(state, turn));
    this.next = new Assignments(in, states);
    this.updates = new Updates(in, turn, picks, trials, budget, next);
    this.membership = new Membership(in, turn, picks, states, budget, next);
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
      return record.with(next.byMember());
    }
    Target target = readable.get().during(states);
    List<MemberState> staying =
        states.stream()
            .filter(state -> picks.contains(state.name()) && !state.assignment().isLeaving())
            .toList();
    staying.forEach(state -> next.renumber(state.name(), target));
    boolean diffOnly = in.spec().strategy().applyStrategy().onlyReportsDiff();
    // Reports that were made under ReportDiff prove nothing about a revision that applies.
    if (in.spec().suspend() || (diffOnly && !target.revision().applyStrategy().onlyReportsDiff())) {
      return record.with(next.byMember());
    }
    boolean unlimited = diffOnly || in.limits().isUnlimited();
    if (diffOnly) {
      // Nothing may be written, so whatever they have stays.
      next.byMember().keySet().retainAll(picks);
    } else {
      blocker = membership.remove(unlimited, target);
    }
    List<MemberState> holding = staying.stream().filter(it -> it.assignment().admitted()).toList();
    boolean oneWave = unlimited || (budget.coversAll() && !isOnTrial(holding, target));
    if (diffOnly || (turn.concurrency().isEmpty() && oneWave)) {
      updates.updateAll(holding, target, unlimited);
    } else {
      blocker = updates.update(holding, target).or(this::blocker);
    }
    Progress progress = finish(holding, target);
    long stable = forNewMembers(progress.stable());
    membership.add(stable, holding, adding, diffOnly);
    if (turn.blocker().isPresent()
        && (blocker.filter(Blocker::isTrouble).isEmpty()
            || next.outdated(holding, target).stream().noneMatch(turn.eligible()))) {
      blocker =
          blocker
              .filter(Blocker.LostInTrial.class::isInstance)
              .filter(any -> turn.blocker().get().isTrouble())
              .or(turn::blocker);
    }
    // Surplus replicas wait for a silent member too, though no member counts as outdated then.
    if (blocker.isPresent() || in.spec().replicaSplit() != null) {
      budget.wakeAtGraceEnds(wake);
    }
    if (target.number() != record.newestNumber()
        && in.spec().strategy().type() != Strategy.Type.External) {
      blocker = Optional.of(new Blocker.OlderRevision(target.number()));
      if (progress.stable() == target.number()) {
        wake.at(in.now());
      }
    }
    PlacementRecord stepped = record.with(next.byMember()).with(progress).withStableReleased();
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

  /** Whether the target has gone out and works nowhere yet, so that a later member must wait. */
  private boolean isOnTrial(List<MemberState> holding, Target target) {
    List<MemberState> trying = holding.stream().filter(it -> Trials.isTrying(it, target)).toList();
    return target.number() != record.progress().stable()
        && !trying.isEmpty()
        && trying.stream().allMatch(trials::isUnproved);
  }

  /** A revision is stable from its last wave on, in which it can still fail. */
  private long forNewMembers(long stable) {
    Release.Deadline deadline = record.release().deadline();
    return deadline != null && deadline.exceeded() && deadline.fallback() != 0
        ? deadline.fallback()
        : stable;
  }

  /** Notes whether the target has gone to every member that answers, and has been proved on one. */
  private Progress finish(List<MemberState> holding, Target target) {
    List<MemberState> outdated = next.outdated(holding, target);
    List<MemberState> tried =
        holding.stream()
            .filter(state -> Trials.isFor(next.of(state.name()).trial(), target))
            .toList();
    boolean proved =
        tried.isEmpty()
            ? holding.stream()
                .noneMatch(
                    state -> next.of(state.name()).trial() != null && trials.isUnproved(state))
            : tried.stream()
                .anyMatch(state -> Trials.isTrying(state, target) && !trials.isUnproved(state));
    boolean last =
        turn.releases()
            && (outdated.isEmpty()
                || (proved
                    && outdated.size() < holding.size()
                    && outdated.stream().allMatch(state -> budget.isLost(state.name()))));
    next.byMember()
        .replaceAll(
            (name, held) -> {
              Trial trial = held.trial();
              return trial != null && (last || Trials.isFor(trial, target))
                  ? held.withTrial(trial.asLast(last))
                  : held;
            });
    return last && proved ? new Progress(target.number(), target.number(), 0) : record.progress();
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
