package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.Decision;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.RolloutStatus;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Baseline;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.schedule.Picks;
import dev.lull.controllers.fleet.schedule.Scheduler;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes up for a record that has been lost, or restored ahead of its members. */
public final class Recovery {
  /** The reasons of a stop that only the record knows of, and those that can hide one in status. */
  private static final Set<String> STOPS =
      Set.of(
          Reasons.UNPROVED,
          Reasons.DEADLINE_EXCEEDED,
          Reasons.WAS_STOPPED,
          "RecordDamaged",
          "RevisionUnreadable",
          "HubUnreadable");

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
          Assignment.of(
                  Desired.unknown(member.revision()),
                  now,
                  Assignment.Phase.HOLDING,
                  member.conditions().stream()
                      .noneMatch(each -> each.reason().equals(Reasons.NAMESPACE_NOT_PLACED)),
                  History.before(assigned.plusMillis(1)))
              // Status names only the kinds of the newest revision.
              .withUnknownWrite(History.UNSTAMPED));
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
        .with(
            Release.NONE.withStopped(
                wasStopped(status) ? Long.valueOf(status.revision() + 1) : null))
        .with(Baseline.of(selectorsStand ? placement.spec().selectorsDigest() : "unknown"));
  }

  /** Whether what the hub holds was being kept from members. */
  private static boolean wasStopped(PlacementStatus status) {
    RolloutStatus rollout = status.rollout();
    boolean halted =
        rollout.phase() == RolloutStatus.Phase.Held
            || rollout.phase() == RolloutStatus.Phase.Failed;
    return rollout.undone() != null
        || (halted && status.conditions().stream().anyMatch(each -> STOPS.contains(each.reason())));
  }

  /** The record without its stop, once that is confirmed or the hub's content has changed. */
  static PlacementRecord resumed(Inputs in, PlacementRecord record) {
    Long stopped = record.release().stopped();
    return stopped != null
            && (record.newestNumber() > stopped
                || hold(in, record).orElseThrow().token().equals(in.placement().confirmation()))
        ? record.with(record.release().withStopped(null))
        : record;
  }

  /** The hold that stands in for an undo, a failure or a hold that was lost with the record. */
  static Optional<Hold> hold(Inputs in, PlacementRecord record) {
    return Optional.ofNullable(record.release().stopped())
        .map(
            number ->
                Hold.of(
                    Hold.Cause.STOPPED_RELEASE,
                    List.of(),
                    in.placement().metadata().uid(),
                    number));
  }

  /**
   * The hold for a restored record that names members which the hub lacks. A decision would take
   * them to have left, pick others, and forget what they hold.
   */
  public static Optional<Hold> awaitMembers(
      Placement placement, PlacementRecord restored, Set<String> members) {
    return Optional.of(missingMembers(restored, members))
        .filter(names -> !names.isEmpty())
        .map(names -> Hold.of(Hold.Cause.MISSING_MEMBERS, names, names, restored.newestNumber()))
        .filter(hold -> !hold.token().equals(placement.confirmation()));
  }

  /** Those that the record names, beside these. */
  public static List<String> missingMembers(PlacementRecord record, Set<String> members) {
    Set<String> named = Sets.union(record.picks().members(), record.members().keySet());
    return Sets.difference(named, members).stream().sorted().toList();
  }

  private static boolean isHeld(PlacementStatus status, String type) {
    return status.conditions().stream()
        .anyMatch(each -> each.type().equals(type) && each.message().contains(FleetApi.CONFIRM));
  }
}
