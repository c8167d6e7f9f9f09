package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.UpdateStage;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.WakeTime;
import java.util.List;
import java.util.Set;

/**
 * Takes every new revision through the stages of the strategy that the placement names. A newer
 * revision always starts at the first stage, so no approval outlives the content that it was for.
 */
final class StagedStrategy implements RolloutStrategy {
  @Override
  public Turn next(Inputs in, PlacementRecord record, List<MemberState> states, WakeTime wake) {
    long newest = record.newestNumber();
    PlacementRecord aimed = record.aimedAt(newest);
    String strategy = in.spec().strategy().stagedUpdateStrategyName();
    StagedRun run = record.release().run();
    if (run == null
        || !run.name().isEmpty()
        || run.revision() != newest
        || !run.strategy().equals(strategy)) {
      aimed = aimed.with(aimed.release().withRun(null));
      if (newest == record.progress().stable()) {
        return Turn.open(aimed, RollingUpdateStrategy.ORDER);
      }
      List<UpdateStage> stages = in.controls().strategies().get(strategy);
      if (stages == null) {
        return Turn.closed(aimed, new Blocker.NoSuchStrategy(strategy));
      }
      // A typo in the canary's selector must not send the release straight to the later stages.
      List<String> unstaged = in.stageMembers(stages, record).unstaged();
      if (!unstaged.isEmpty()) {
        return Turn.closed(aimed, new Blocker.Unstaged(strategy, unstaged));
      }
      String id = newest + "-" + in.now().toEpochMilli();
      run =
          new StagedRun(
              id, "", strategy, newest, stages, List.of(StagedRun.Passage.REACHED), null, Set.of());
    } else if (!run.isThrough() && !ProgressDeadline.hasFailed(in, record, newest)) {
      // A run whose failure has been lifted still owes its waits and approvals.
      run = run.reopened();
    }
    Turn turn = new Stages(in, aimed, states, wake).advance(run);
    StagedRun advanced = requireNonNull(turn.record().release().run());
    return turn.with(
            advanced.isThrough()
                ? turn.record().with(turn.record().release().endingRun(StagedRun.Outcome.SUCCEEDED))
                : turn.record())
        .with(record.progress().stable() == 0 ? Turn.Moves.ARRIVE_IN_TURN : Turn.Moves.FREE);
  }
}
