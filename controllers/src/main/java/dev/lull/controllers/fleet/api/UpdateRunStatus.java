package dev.lull.controllers.fleet.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far an update run has come.
 *
 * @param resourceSnapshotIndexUsed empty until it is initialized
 * @param stagedUpdateStrategySnapshot the stages as they were then
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record UpdateRunStatus(
    List<Condition> conditions,
    String resourceSnapshotIndexUsed,
    int policyObservedClusterCount,
    UpdateStrategy.@Nullable Spec stagedUpdateStrategySnapshot,
    List<StageStatus> stagesStatus,
    @Nullable StageStatus deletionStageStatus) {
  public UpdateRunStatus {
    conditions = Defaults.list(conditions);
    resourceSnapshotIndexUsed = Defaults.text(resourceSnapshotIndexUsed);
    stagesStatus = Defaults.list(stagesStatus);
  }

  /** Its condition of this type. */
  public Optional<Condition> condition(String type) {
    return conditions.stream().filter(each -> each.type().equals(type)).findFirst();
  }

  /** One stage of the run. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record StageStatus(
      String stageName,
      List<ClusterStatus> clusters,
      List<TaskStatus> beforeStageTaskStatus,
      List<TaskStatus> afterStageTaskStatus,
      @Nullable Instant startTime,
      @Nullable Instant endTime,
      List<Condition> conditions) {
    public StageStatus {
      clusters = Defaults.list(clusters);
      beforeStageTaskStatus = Defaults.list(beforeStageTaskStatus);
      afterStageTaskStatus = Defaults.list(afterStageTaskStatus);
      conditions = Defaults.list(conditions);
    }
  }

  /** One member of a stage. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record ClusterStatus(String clusterName, List<Condition> conditions) {
    public ClusterStatus {
      conditions = Defaults.list(conditions);
    }
  }

  /** One task of a stage. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record TaskStatus(
      UpdateStage.TaskType type, String approvalRequestName, List<Condition> conditions) {
    public TaskStatus {
      approvalRequestName = Defaults.text(approvalRequestName);
      conditions = Defaults.list(conditions);
    }
  }
}
