package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Progress;
import dev.lull.controllers.fleet.model.WakeTime;
import java.util.List;

/** Which revision goes out, and to whom first. The {@link Budget} limits whatever it asks for. */
interface RolloutStrategy {
  /** The record's progress, with the revision that waves are to be given now. */
  Progress progress(Inputs in, PlacementRecord record, List<MemberState> states, WakeTime wake);

  /** Those of the outdated members that may be in the next wave, in order. */
  List<MemberState> order(List<MemberState> outdated);
}
