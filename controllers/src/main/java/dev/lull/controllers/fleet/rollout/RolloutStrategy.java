package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.WakeTime;
import java.util.List;

/** Which revision goes out, and to whom first. The {@link Budget} limits whatever it asks for. */
interface RolloutStrategy {
  /** What the next wave may do. */
  Turn next(Inputs in, PlacementRecord record, List<MemberState> states, WakeTime wake);

  /** The strategy for a placement as it stands. */
  static RolloutStrategy of(Inputs in, PlacementRecord record) {
    Strategy strategy = in.spec().strategy();
    if (strategy.type() == Strategy.Type.External) {
      return new ExternalStrategy();
    }
    boolean staged =
        !strategy.stagedUpdateStrategyName().isEmpty()
            && !strategy.applyStrategy().onlyReportsDiff();
    if (record.isRestoration(record.newestNumber()) || (staged && record.isRevert())) {
      return new RestoreStrategy();
    }
    return staged ? new StagedStrategy() : new RollingUpdateStrategy();
  }
}
