package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.WakeTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Brings back content that has been released before. It passed its stages then, so it waits for
 * none now. Broken members get it first, and the others within the budget.
 */
final class RestoreStrategy implements RolloutStrategy {
  @Override
  public Turn next(Inputs in, PlacementRecord record, List<MemberState> states, WakeTime wake) {
    return turn(record.with(record.release().withRun(null)).aimedAt(record.newestNumber()));
  }

  static Turn turn(PlacementRecord record) {
    Comparator<MemberState> order =
        Comparator.comparing((MemberState state) -> !state.hasFailure())
            .thenComparing(MemberState::name);
    return new Turn(
        record,
        any -> true,
        order,
        OptionalInt.empty(),
        true,
        true,
        Turn.Moves.FREE,
        Optional.empty());
  }
}
