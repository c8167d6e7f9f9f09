package dev.lull.controllers.fleet.placement;

import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.delivery.Messages;
import dev.lull.controllers.fleet.schedule.Picks;
import dev.lull.controllers.fleet.schedule.Scheduler;
import dev.lull.controllers.fleet.store.Footprint;
import dev.lull.controllers.fleet.store.PlacementRecord;
import dev.lull.controllers.fleet.store.PlacementRecord.Assignment;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes up for a record that has been lost. */
final class Recovery {
  private Recovery() {}

  /**
   * What status remembers; for a new placement, nothing. The members keep their picks and hold
   * revisions that cannot be read, so nothing moves, and the next revision rolls out within budget.
   */
  static PlacementRecord fromStatus(Placement placement, Instant now) {
    PlacementStatus status = placement.status();
    if (status.revision() == 0) {
      return PlacementRecord.EMPTY;
    }
    Map<String, Integer> picked = new HashMap<>();
    status.decisions().stream()
        .filter(Decision::picked)
        .forEach(decision -> picked.put(decision.clusterName(), 0));
    Map<String, Assignment> members = new HashMap<>();
    for (MemberPlacementStatus member : status.placementStatuses()) {
      boolean admitted =
          member.conditions().stream()
              .noneMatch(condition -> condition.reason().equals(Messages.NAMESPACE_NOT_PLACED));
      members.put(member.clusterName(), new Assignment(member.revision(), now, false, admitted));
    }
    boolean samePolicy = status.observedGeneration() == placement.metadata().generation();
    Picks none = Scheduler.schedule(placement.spec().policy(), List.of(), Picks.NONE).picks();
    return new PlacementRecord(
        new Picks(samePolicy ? none.policyDigest() : "", picked),
        List.of(),
        members,
        Footprint.of(status.selectedResources()),
        "");
  }
}
