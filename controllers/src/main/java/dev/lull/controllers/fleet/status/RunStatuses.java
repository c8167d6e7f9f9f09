package dev.lull.controllers.fleet.status;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.api.UpdateRun;
import dev.lull.controllers.fleet.api.UpdateRunStatus;
import dev.lull.controllers.fleet.api.UpdateStage;
import dev.lull.controllers.fleet.api.UpdateStrategy;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.StagedRun;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.rollout.Blocker;
import dev.lull.controllers.fleet.rollout.RolloutDecision;
import dev.lull.controllers.fleet.rollout.RunState;
import dev.lull.model.Condition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The status of an update run, with KubeFleet's conditions and reasons. */
public final class RunStatuses {
  private static final String DELETE_STAGE = "kubernetes-fleet.io/deleteStage";
  private static final int MOST_LISTED = 100;
  private static final Condition INITIALIZED =
      Condition.of("Initialized", true, "UpdateRunInitializedSuccessfully", "");

  private final UpdateRun object;
  private final Instant now;

  /** Composes the status of this run. */
  public RunStatuses(UpdateRun object, Instant now) {
    this.object = object;
    this.now = now;
  }

  /** For a run that cannot be initialized. */
  public UpdateRunStatus refused(RunState.Refused refusal, WakeTime wake) {
    String message = "It cannot start, since " + StatusText.abbreviate(refusal.cause());
    Condition initialized =
        Condition.of("Initialized", false, "UpdateRunInitializedFailed", message);
    if (now.isBefore(refusal.finalAt())) {
      wake.at(refusal.finalAt());
      return with(initialized);
    }
    return with(initialized, Condition.of("Succeeded", false, "UpdateRunFailed", message));
  }

  /** Its next status, given the placement's decision and status. */
  public UpdateRunStatus of(
      RunState state, RolloutDecision decision, PlacementStatus placement, WakeTime wake) {
    if (state instanceof RunState.Refused refusal) {
      return refused(refusal, wake);
    }
    if (state instanceof RunState.Initialized ready) {
      List<List<String>> members = RolloutSummary.membersByStage(decision, ready.stages());
      List<UpdateRunStatus.StageStatus> stages = new ArrayList<>();
      for (int index = 0; index < members.size(); index++) {
        stages.add(
            stage(
                ready.stages().get(index),
                clusters(members.get(index), any -> List.of()),
                Optional.empty()));
      }
      return status(List.of(INITIALIZED), ready.revision(), ready.stages(), stages, decision);
    }
    if (state instanceof RunState.Started started) {
      return started(started.run(), decision, placement);
    }
    return state instanceof RunState.Abandoned
        ? with(
            failure(
                    "A later run has replaced it, or the placement's type or stored record has changed")
                .toArray(Condition[]::new))
        : object.status();
  }

  private UpdateRunStatus started(
      StagedRun run, RolloutDecision decision, PlacementStatus placement) {
    Set<String> ready =
        placement.placementStatuses().stream()
            .filter(MemberEntries::isReady)
            .map(MemberPlacementStatus::clusterName)
            .collect(Collectors.toSet());
    Set<String> proved = RolloutSummary.proved(decision, run, ready);
    Map<String, List<Condition>> stored = new HashMap<>();
    object
        .status()
        .stagesStatus()
        .forEach(
            stage -> stage.clusters().forEach(it -> stored.put(it.clusterName(), it.conditions())));
    Function<String, List<Condition>> conditions =
        name -> {
          Assignment held = decision.record().members().get(name);
          return Stream.of(
                  Condition.of("Started", true, "ClusterUpdatingStarted", ""),
                  Condition.of("Succeeded", true, "ClusterUpdatingSucceeded", ""))
              .limit(
                  proved.contains(name)
                      ? 2
                      : held != null && held.revision() == run.revision() ? 1 : 0)
              .map(it -> Conditions.stamp(it, stored.getOrDefault(name, List.of()), now))
              .toList();
        };
    List<List<String>> members = RolloutSummary.membersByStage(decision, run.stages());
    List<UpdateRunStatus.StageStatus> stages = new ArrayList<>();
    for (int index = 0; index < members.size(); index++) {
      Optional<StagedRun.Passage> passage =
          index > run.position() ? Optional.empty() : Optional.of(run.passed().get(index));
      stages.add(stage(run.stages().get(index), clusters(members.get(index), conditions), passage));
    }
    List<Condition> overall = Lists.newArrayList(INITIALIZED);
    overall.addAll(progress(run, decision));
    return status(overall, run.revision(), run.stages(), stages, decision);
  }

  private static List<Condition> progress(StagedRun run, RolloutDecision decision) {
    StagedRun.Outcome outcome = run.outcome();
    if (outcome != null) {
      return switch (outcome) {
        case SUCCEEDED ->
            List.of(
                Condition.of("Progressing", false, "UpdateRunSucceeded", ""),
                Condition.of("Succeeded", true, "UpdateRunSucceeded", ""));
        case DEADLINE_EXCEEDED ->
            failure(
                "It made no progress within the placement's deadline, in stage "
                    + run.stage().name());
        case UNDONE, DELETED -> failure("The placement was rolled back");
      };
    }
    Blocker blocker = decision.blocker().orElse(null);
    if (blocker instanceof Blocker.Stopped || blocker instanceof Blocker.Paused) {
      return List.of(Condition.of("Progressing", false, "UpdateRunStopped", ""));
    }
    boolean waiting = blocker instanceof Blocker.Unapproved || blocker instanceof Blocker.TimedWait;
    return List.of(
        Condition.of(
            "Progressing",
            !waiting,
            waiting ? "UpdateRunWaiting" : "UpdateRunProgressing",
            "It is in stage " + run.stage().name()));
  }

  private static List<Condition> failure(String message) {
    return List.of(
        Condition.of("Progressing", false, "UpdateRunFailed", message),
        Condition.of("Succeeded", false, "UpdateRunFailed", message));
  }

  private static List<UpdateRunStatus.ClusterStatus> clusters(
      List<String> members, Function<String, List<Condition>> conditions) {
    return members.stream()
        .limit(MOST_LISTED)
        .map(name -> new UpdateRunStatus.ClusterStatus(name, conditions.apply(name)))
        .toList();
  }

  private UpdateRunStatus.StageStatus stage(
      UpdateStage stage,
      List<UpdateRunStatus.ClusterStatus> clusters,
      Optional<StagedRun.Passage> passage) {
    StagedRun.Passage at = passage.orElse(StagedRun.Passage.REACHED);
    Instant started = at.started();
    Instant updated = at.updated();
    Instant ended = at.ended();
    List<Condition> conditions = new ArrayList<>();
    if (ended != null) {
      conditions.add(Condition.of("Progressing", false, "StageUpdatingSucceeded", ""));
      conditions.add(Condition.of("Succeeded", true, "StageUpdatingSucceeded", ""));
    } else if (passage.isPresent()) {
      boolean updating = started != null && updated == null;
      conditions.add(
          Condition.of(
              "Progressing",
              updating,
              updating ? "StageUpdatingStarted" : "StageUpdatingWaiting",
              ""));
    }
    boolean elapsed = updated != null && !now.isBefore(updated.plus(stage.waitTime()));
    Instant changed = ended != null ? ended : updated != null ? updated : started;
    return new UpdateRunStatus.StageStatus(
        stage.name(),
        clusters,
        Lists.transform(
            stage.beforeStageTasks(),
            any -> approval(stage, true, passage.isPresent(), started != null)),
        Lists.transform(
            stage.afterStageTasks(),
            task ->
                task.type() == UpdateStage.TaskType.Approval
                    ? approval(stage, false, updated != null, at.approved())
                    : timedWait(elapsed)),
        RolloutSummary.seconds(started),
        RolloutSummary.seconds(ended),
        changed == null
            ? conditions
            : Lists.transform(conditions, it -> Conditions.at(it, changed)));
  }

  private UpdateRunStatus.TaskStatus approval(
      UpdateStage stage, boolean before, boolean asked, boolean given) {
    List<Condition> conditions =
        Stream.of(
                Condition.of("ApprovalRequestCreated", true, "StageTaskApprovalRequestCreated", ""),
                Condition.of(
                    "ApprovalRequestApproved", true, "StageTaskApprovalRequestApproved", ""))
            .limit(given ? 2 : asked ? 1 : 0)
            .toList();
    return new UpdateRunStatus.TaskStatus(
        UpdateStage.TaskType.Approval,
        object.metadata().name() + StagedRun.suffix(stage.name(), before),
        conditions);
  }

  private static UpdateRunStatus.TaskStatus timedWait(boolean elapsed) {
    return new UpdateRunStatus.TaskStatus(
        UpdateStage.TaskType.TimedWait,
        "",
        elapsed
            ? List.of(Condition.of("WaitTimeElapsed", true, "AfterStageTaskWaitTimeElapsed", ""))
            : List.of());
  }

  private UpdateRunStatus status(
      List<Condition> conditions,
      long revision,
      List<UpdateStage> snapshot,
      List<UpdateRunStatus.StageStatus> stages,
      RolloutDecision decision) {
    Set<String> picks = decision.record().picks().members();
    List<String> outgoing =
        List.copyOf(Sets.difference(decision.record().members().keySet(), picks));
    return new UpdateRunStatus(
        stamped(conditions),
        String.valueOf(revision - 1),
        picks.size(),
        new UpdateStrategy.Spec(snapshot),
        stages,
        new UpdateRunStatus.StageStatus(
            DELETE_STAGE,
            clusters(outgoing, any -> List.of()),
            List.of(),
            List.of(),
            null,
            null,
            List.of()));
  }

  /** The stored status, with these conditions in place of those of their types. */
  private UpdateRunStatus with(Condition... conditions) {
    UpdateRunStatus last = object.status();
    Map<String, Condition> byType = new LinkedHashMap<>();
    Stream.concat(last.conditions().stream(), Stream.of(conditions))
        .forEach(it -> byType.put(it.type(), it));
    return new UpdateRunStatus(
        stamped(List.copyOf(byType.values())),
        last.resourceSnapshotIndexUsed(),
        last.policyObservedClusterCount(),
        last.stagedUpdateStrategySnapshot(),
        last.stagesStatus(),
        last.deletionStageStatus());
  }

  private List<Condition> stamped(List<Condition> conditions) {
    return conditions.stream()
        .map(
            it ->
                Conditions.stamp(
                    it.atGeneration(object.metadata().generation()),
                    object.status().conditions(),
                    now))
        .toList();
  }
}
