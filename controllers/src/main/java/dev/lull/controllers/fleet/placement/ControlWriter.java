package dev.lull.controllers.fleet.placement;

import dev.lull.ApplyOption;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ApprovalRequest;
import dev.lull.controllers.fleet.api.ClusterResourcePlacementEviction;
import dev.lull.controllers.fleet.api.ConditionStatus;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.UpdateRun;
import dev.lull.controllers.fleet.api.UpdateRunStatus;
import dev.lull.controllers.fleet.model.Controls;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.rollout.EvictionState;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.rollout.RunState;
import dev.lull.controllers.fleet.rollout.UpdateRuns;
import dev.lull.controllers.fleet.status.EvictionStatuses;
import dev.lull.controllers.fleet.status.RunStatuses;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Writes what one placement's decision means for its runs, approval requests and evictions. */
final class ControlWriter {
  private static final String LABELS = "kubernetes-fleet.io/";
  private static final int LONGEST_LABEL = 63;

  private final Cluster hub;
  private final ControlCaches caches;
  private final Key placement;
  private final Controls controls;
  private final WakeTime wake;

  ControlWriter(
      Cluster hub, ControlCaches caches, Key placement, Controls controls, WakeTime wake) {
    this.hub = hub;
    this.caches = caches;
    this.placement = placement;
    this.controls = controls;
    this.wake = wake;
  }

  /**
   * The decision's record must have been stored.
   *
   * @param details whether the members' progress is worth a write now
   */
  void write(RawObject object, RolloutDecision decision, PlacementStatus status, boolean details) {
    requestApprovals(object, Optional.ofNullable(decision.record().release().run()));
    for (UpdateRun run : controls.runs()) {
      RunState state = decision.runs().get(run.metadata().name());
      if (state != null) {
        UpdateRunStatus next =
            new RunStatuses(run, hub.clock().instant()).of(state, decision, status, wake);
        if (details || !run.status().conditions().containsAll(next.conditions())) {
          write(run, next);
        }
      }
    }
    for (ClusterResourcePlacementEviction eviction : controls.evictions()) {
      Optional.ofNullable(decision.evictions().get(eviction.metadata().name()))
          .flatMap(EvictionStatuses::of)
          .ifPresent(next -> hub.status(eviction, next));
    }
  }

  /** Tells the runs and evictions that their placement does not exist, or is being deleted. */
  void refuseAll() {
    String cause = "no placement is named " + placement.name();
    for (UpdateRun run : controls.runs()) {
      if (!run.isOver()) {
        write(
            run,
            new RunStatuses(run, hub.clock().instant())
                .refused(UpdateRuns.refuse(run, cause), wake));
      }
    }
    for (ClusterResourcePlacementEviction eviction : controls.evictions()) {
      if (!eviction.isOver()) {
        hub.status(eviction, EvictionStatuses.of(new EvictionState.Invalid(cause)).orElseThrow());
      }
    }
    caches.approvals(placement).forEach(request -> caches.raw(request).ifPresent(hub::delete));
  }

  private void write(UpdateRun run, UpdateRunStatus next) {
    if (!next.equals(run.status())) {
      caches.raw(run).ifPresent(raw -> hub.status(raw, next));
    }
  }

  private void requestApprovals(RawObject object, Optional<StagedRun> run) {
    Set<String> given = new HashSet<>();
    run.ifPresent(
        it ->
            it.approvals().stream()
                .filter(StagedRun.Approval::given)
                .forEach(approval -> given.add(approval.id())));
    Optional<StagedRun.Approval> awaited = run.flatMap(StagedRun::awaited);
    Optional<String> name = awaited.map(it -> run.orElseThrow().requestName(placement.name(), it));
    for (ApprovalRequest request : caches.approvals(placement)) {
      if (given.contains(request.approval())) {
        Condition accepted =
            Condition.of("ApprovalAccepted", true, "ApprovalRequestApprovalAccepted", "");
        caches
            .raw(request)
            .ifPresent(raw -> hub.status(raw, new ConditionStatus(List.of(accepted))));
      } else if (awaited.filter(it -> it.id().equals(request.approval())).isEmpty()
          && !isKept(request)) {
        caches.raw(request).ifPresent(hub::delete);
      }
    }
    if (name.isPresent()
        && caches.rawApproval(Key.of(placement.namespace(), name.get())).isEmpty()) {
      hub.apply(
          request(object, run.orElseThrow(), awaited.orElseThrow(), name.get()),
          ApplyOption.CREATE_ONLY);
    }
  }

  /** What was approved for an earlier update run stays for as long as that run does. */
  private boolean isKept(ApprovalRequest request) {
    return request.isApproved()
        && controls.runs().stream()
            .anyMatch(run -> request.approval().startsWith(run.metadata().uid()));
  }

  private ObjectNode request(
      RawObject owner, StagedRun run, StagedRun.Approval approval, String name) {
    Kind kind = FleetApi.scoped(ApprovalRequest.KIND, !placement.namespace().isEmpty());
    String title = run.title(placement.name());
    ObjectNode request =
        Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    ObjectNode metadata = request.putObject("metadata").put("name", name);
    if (!placement.namespace().isEmpty()) {
      metadata.put("namespace", placement.namespace());
    }
    metadata
        .putObject("annotations")
        .put(ApprovalRequest.PLACEMENT, placement.name())
        .put(ApprovalRequest.APPROVAL, approval.id());
    ObjectNode labels =
        metadata
            .putObject("labels")
            .put(LABELS + "targetUpdatingStage", approval.stage())
            .put(LABELS + "isLatestUpdateRunApproval", "true");
    if (title.length() <= LONGEST_LABEL) {
      labels.put(LABELS + "targetupdaterun", title);
    }
    metadata
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", kind.apiVersion())
        .put("kind", owner.kind().name())
        .put("name", owner.name())
        .put("uid", owner.uid());
    request.putObject("spec").put("parentStageRollout", title).put("targetStage", approval.stage());
    return request;
  }
}
