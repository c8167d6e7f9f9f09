package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.UpdateRun;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.WakeTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Changes members only as an update run says, or to undo what one did. */
final class ExternalStrategy implements RolloutStrategy {
  @Override
  public Turn next(Inputs in, PlacementRecord before, List<MemberState> states, WakeTime wake) {
    PlacementRecord record = withLatestRun(in, before);
    StagedRun run = record.release().run();
    if (run == null || run.outcome() != null) {
      return idle(in, record, run).with(Turn.Moves.DEPARTURES_ONLY);
    }
    Optional<UpdateRun> object =
        in.controls().runs().stream().filter(it -> it.metadata().uid().equals(run.id())).findAny();
    if (object.isEmpty()) {
      PlacementRecord ended = record.with(record.release().endingRun(StagedRun.Outcome.DELETED));
      return Turn.closed(ended, new Blocker.NoRun()).with(Turn.Moves.DEPARTURES_ONLY);
    }
    if (object.get().spec().state() != UpdateRun.State.Run) {
      return Turn.closed(record, new Blocker.Stopped(run.name())).with(Turn.Moves.DEPARTURES_ONLY);
    }
    Turn turn = new Stages(in, record, states, wake).advance(run);
    if (!requireNonNull(turn.record().release().run()).isThrough()) {
      return turn.with(Turn.Moves.ARRIVE_IN_TURN_AND_STAY);
    }
    boolean swept =
        states.stream()
            .allMatch(
                it ->
                    record.picks().members().contains(it.name())
                        || it.isCleared()
                        || in.isLost(it));
    Release release = turn.record().release();
    return turn.with(
            turn.record().with(swept ? release.endingRun(StagedRun.Outcome.SUCCEEDED) : release))
        .with(Turn.Moves.ARRIVE_IN_TURN);
  }

  private static Turn idle(Inputs in, PlacementRecord record, @Nullable StagedRun last) {
    long target = record.progress().target();
    boolean ran = last != null && last.revision() == target;
    if (!ran && record.isRestoration(target)) {
      return RestoreStrategy.turn(record);
    }
    boolean divided = in.spec().replicaSplit() != null;
    boolean released =
        last == null
            ? divided && target == record.progress().stable()
            : ran && last.outcome() == StagedRun.Outcome.SUCCEEDED;
    if (!released) {
      return Turn.closed(record, new Blocker.NoRun());
    }
    // Members that the run had to leave out take their turn when they return, and shares follow
    // moves.
    return new Turn(
        record,
        state -> state.assignment().revision() == target ? divided : ran,
        RollingUpdateStrategy.ORDER,
        OptionalInt.of(1),
        true,
        false,
        Turn.Moves.DEPARTURES_ONLY,
        Optional.of(new Blocker.NoRun()));
  }

  /** Starts the newest of the runs that ask for it. It ends the others, as a rollback must. */
  private static PlacementRecord withLatestRun(Inputs in, PlacementRecord before) {
    StagedRun running = before.release().run();
    PlacementRecord record =
        running != null && running.name().isEmpty()
            ? before.with(before.release().withRun(null))
            : before;
    Map<UpdateRun, RunState.Initialized> starting = new HashMap<>();
    for (UpdateRun run : in.controls().runs()) {
      if (!run.isOver()
          && run.spec().state() == UpdateRun.State.Run
          && UpdateRuns.stateOf(in, record, run) instanceof RunState.Initialized initialized) {
        starting.put(run, initialized);
      }
    }
    if (starting.isEmpty()) {
      return record;
    }
    UpdateRun latest = Collections.max(starting.keySet(), UpdateRuns.BY_AGE);
    RunState.Initialized start = requireNonNull(starting.get(latest));
    Set<String> displaced =
        in.controls().runs().stream()
            .filter(run -> !run.isOver() && !run.equals(latest))
            .filter(run -> starting.containsKey(run) || UpdateRuns.hasStarted(record, run))
            .map(run -> run.metadata().uid())
            .collect(Collectors.toSet());
    StagedRun run =
        new StagedRun(
            latest.metadata().uid(),
            latest.metadata().name(),
            latest.spec().stagedRolloutStrategyName(),
            start.revision(),
            start.stages(),
            List.of(StagedRun.Passage.REACHED),
            null,
            displaced);
    Content content = Target.of(in, record, start.revision()).orElseThrow().content();
    Release release = record.release();
    // A run that is tried again gets a new deadline, and falls back to what the failed one would
    // have.
    Release.Deadline last = release.deadline();
    Release.Deadline again =
        last == null
            ? null
            : new Release.Deadline(start.revision(), last.fallback(), null, false, List.of());
    return record
        .aimedAt(start.revision())
        .with(record.footprint().and(content.footprint()), record.released())
        .with(release.withRun(run).withDeadline(again));
  }
}
