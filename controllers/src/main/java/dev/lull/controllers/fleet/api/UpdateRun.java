package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import dev.lull.model.Metadata;

/** A ClusterStagedUpdateRun or a StagedUpdateRun: one release of an External placement. */
public record UpdateRun(Metadata metadata, Spec spec, UpdateRunStatus status) {
  /** The namespaced kind's name. */
  public static final String KIND = "StagedUpdateRun";

  public UpdateRun {
    status = Defaults.record(status, UpdateRunStatus.class);
  }

  /** Whether it has succeeded or failed for good. */
  public boolean isOver() {
    return status.condition("Succeeded").isPresent();
  }

  /**
   * What to release, and how.
   *
   * @param resourceSnapshotIndex counts revisions from 0; empty for the latest
   */
  public record Spec(
      String placementName,
      String resourceSnapshotIndex,
      String stagedRolloutStrategyName,
      State state) {
    public Spec {
      resourceSnapshotIndex = Defaults.text(resourceSnapshotIndex);
      state = requireNonNullElse(state, State.Initialize);
    }
  }

  /** What the user wants of it. */
  public enum State {
    Initialize,
    Run,
    Stop
  }
}
