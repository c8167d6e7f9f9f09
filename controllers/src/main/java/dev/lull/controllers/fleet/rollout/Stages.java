package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.schedule.StageMembers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Moves a run through its stages, as far as its members, waits and approvals allow. */
final class Stages {
  private final Inputs in;
  private final PlacementRecord record;
  private final Map<String, MemberState> states;
  private final Trials trials;
  private final Optional<Target> target;
  private final WakeTime wake;

  /** For a record whose target is the run's revision. */
  Stages(Inputs in, PlacementRecord record, List<MemberState> states, WakeTime wake) {
    this.in = in;
    this.record = record;
    this.states = Maps.uniqueIndex(states, MemberState::name);
    this.trials = new Trials(in, record, states);
    this.target = Target.of(in, record, record.progress().target()).map(it -> it.during(states));
    this.wake = wake;
  }

  /** The turn of the stage that the run is in afterwards. Its record has the run. */
  Turn advance(StagedRun start) {
    StageMembers members = in.stageMembers(start.stages(), record);
    boolean halted =
        in.spec().paused()
            || in.spec().suspend()
            || start.outcome() != null
            || ProgressDeadline.hasFailed(in, record, start.revision());
    StagedRun run = start;
    for (StagedRun before = null; !halted && !run.equals(before); ) {
      before = run;
      run = step(run, members.byStage().get(run.position()));
    }
    boolean started = run.passage().started() != null;
    List<String> open = new ArrayList<>();
    members.byStage().subList(0, run.position() + (started ? 1 : 0)).forEach(open::addAll);
    if (run.isThrough()) {
      open.addAll(members.unstaged());
    }
    Map<String, Integer> ranks = new HashMap<>();
    open.forEach(name -> ranks.put(name, ranks.size()));
    List<String> own = members.byStage().get(run.position());
    return new Turn(
        record.with(record.release().withRun(run)),
        state -> ranks.containsKey(state.name()),
        Comparator.comparing(state -> ranks.getOrDefault(state.name(), 0)),
        OptionalInt.of(run.stage().concurrency(own.size())),
        run.isThrough(),
        false,
        Turn.Moves.FREE,
        blocker(run, own));
  }

  private StagedRun step(StagedRun run, List<String> members) {
    StagedRun.Passage at = run.passage();
    Optional<StagedRun.Approval> awaited = run.awaited();
    boolean approved = awaited.map(it -> in.controls().approved().contains(it.id())).orElse(true);
    if (at.started() == null) {
      Instant updated = members.isEmpty() ? in.now() : null;
      return approved ? run.with(new StagedRun.Passage(in.now(), updated, false, null)) : run;
    }
    if (at.updated() == null) {
      return isUpdated(members) && !isDeserted(run, members)
          ? run.with(new StagedRun.Passage(at.started(), in.now(), false, null))
          : run;
    }
    if (at.ended() != null) {
      return run.isThrough() ? run : run.advanced();
    }
    Instant waitEnd = run.waitEnd().orElseThrow();
    boolean waiting = in.now().isBefore(waitEnd);
    if (waiting) {
      wake.at(waitEnd);
    }
    // A member that breaks during the wait has found what the wait is for.
    boolean ends = approved && !waiting && isUpdated(members);
    return run.with(
        new StagedRun.Passage(at.started(), at.updated(), approved, ends ? in.now() : null));
  }

  /** Draining a broken canary must not count as its proof, where later stages rely on that. */
  private static boolean isDeserted(StagedRun run, List<String> members) {
    return members.isEmpty()
        && run.passage().started() != null
        && run.passage().updated() == null
        && run.position() < run.stages().size() - 1;
  }

  /** Members that are lost are left for later, but a stage of nothing else has proved nothing. */
  private boolean isUpdated(List<String> members) {
    return laggards(members).isEmpty()
        && (members.isEmpty() || members.stream().anyMatch(this::hasProved));
  }

  private List<String> laggards(List<String> members) {
    return members.stream().filter(name -> !hasProved(name) && !isLeftForLater(name)).toList();
  }

  private boolean hasProved(String member) {
    MemberState state = states.get(member);
    return state != null
        && holdsTarget(state)
        && state.assignment().admitted()
        && state.silentSince().isEmpty()
        && !trials.isUnproved(state)
        && (state.problems().isPresent() || state.assignment().trial() != null);
  }

  private boolean holdsTarget(MemberState state) {
    return !state.assignment().isLeaving()
        && target.filter(it -> it.isHeld(state.name(), state.assignment())).isPresent();
  }

  private boolean isLeftForLater(String member) {
    MemberState state = states.get(member);
    return state != null && in.isLost(state) && !(holdsTarget(state) && trials.isUnproved(state));
  }

  private Optional<Blocker> blocker(StagedRun run, List<String> members) {
    if (run.isThrough()) {
      return Optional.empty();
    }
    if (isDeserted(run, members)) {
      return Optional.of(new Blocker.Deserted(run.stage().name()));
    }
    if (run.passage().started() != null && !isUpdated(members)) {
      List<String> laggards = laggards(members);
      return Optional.of(new Blocker.Unproved(laggards.isEmpty() ? members : laggards));
    }
    return run.awaited()
        .<Blocker>map(approval -> new Blocker.Unapproved(approval.stage(), approval.before()))
        .or(() -> run.waitEnd().map(end -> new Blocker.TimedWait(run.stage().name(), end)));
  }
}
