package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Baseline;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.schedule.Picks;
import dev.lull.controllers.fleet.schedule.Scheduler;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes up for a record that has been lost. */
public final class Recovery {
  private Recovery() {}

  /**
   * What status remembers; for a new placement, nothing. The members keep their picks and whatever
   * they hold, until waves give them the next revision.
   */
  public static PlacementRecord fromStatus(Placement placement, Instant now) {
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
      // An assignment accounts for what the member holds only if the member has reported on it.
      boolean checked =
          member.conditions().stream()
              .allMatch(
                  each ->
                      !each.status().equals("Unknown")
                          && !each.reason().equals(Reasons.UNKNOWN_CONTENT));
      Instant assigned =
          requireNonNullElse(checked ? member.assignedAt() : null, History.UNSTAMPED);
      members.put(
          member.clusterName(),
          new Assignment(
              Desired.unknown(member.revision()),
              now,
              Assignment.Phase.HOLDING,
              member.conditions().stream()
                  .noneMatch(each -> each.reason().equals(Reasons.NAMESPACE_NOT_PLACED)),
              History.before(assigned.plusMillis(1)),
              null));
    }
    // An edit that was held must not pass for accepted.
    boolean current = status.observedGeneration() == placement.metadata().generation();
    String policy =
        Scheduler.schedule(placement.spec().policy(), List.of(), Picks.NONE).picks().policyDigest();
    boolean policyStands = current && !isHeld(status, "Scheduled");
    boolean selectorsStand = current && !isHeld(status, "Applied");
    return PlacementRecord.EMPTY
        .with(new Picks(policyStands ? policy : "", picked))
        .with(Assignment.withTrialsForThoseAhead(members))
        .with(Footprint.of(status.selectedResources()), Set.of())
        .with(Baseline.of(selectorsStand ? placement.spec().selectorsDigest() : "unknown"));
  }

  private static boolean isHeld(PlacementStatus status, String type) {
    return status.conditions().stream()
        .anyMatch(each -> each.type().equals(type) && each.message().contains(FleetApi.CONFIRM));
  }
}
