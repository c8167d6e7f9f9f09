package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a placement's release stands.
 *
 * @param revision the one that members are being given; 0 if there is none yet
 * @param previousRevision the one that an undo would bring back; 0 if it would do nothing
 * @param editPending whether an edit on the hub waits for more before it becomes a revision
 * @param command what moves things on; empty if nothing needs doing
 * @param undone null unless members get an earlier revision in place of the hub's content
 * @param run the name of the update run; empty if the placement names a strategy, or has no stages
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record RolloutStatus(
    Phase phase,
    long revision,
    long previousRevision,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean editPending,
    String command,
    @Nullable Undone undone,
    String run,
    List<StageSummary> stages) {
  /** How many revisions a status lists. */
  public static final int LONGEST_HISTORY = 20;

  public RolloutStatus {
    phase = requireNonNullElse(phase, Phase.Progressing);
    command = Defaults.text(command);
    run = Defaults.text(run);
    stages = Defaults.list(stages);
  }

  /** What a release is doing. */
  public enum Phase {
    Progressing,
    /** A stage's timed wait runs. */
    Waiting,
    AwaitingApproval,
    /** The placement is External, and no run is at work. */
    AwaitingRun,
    Paused,
    /** A change looks like an accident, and waits to be confirmed. */
    Held,
    /** The progress deadline has passed, or the stages cannot be used. */
    Failed,
    /** Every picked member has the revision, applied and available. */
    Complete
  }

  /**
   * An undo that stands.
   *
   * @param revision the one that has the hub's content
   * @param automatic whether the progress deadline caused it
   */
  public record Undone(long revision, boolean automatic) {}

  /**
   * One stage.
   *
   * @param clusters the first of its {@code total} members, in order
   * @param updated how many have proved the revision
   * @param approvalRequest the name of the request that waits; empty if none does
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record StageSummary(
      String name,
      StagePhase phase,
      List<String> clusters,
      int total,
      int updated,
      @Nullable Instant waitUntil,
      String approvalRequest) {
    public StageSummary {
      clusters = Defaults.list(clusters);
      approvalRequest = Defaults.text(approvalRequest);
    }
  }

  /** What a stage is doing. */
  public enum StagePhase {
    Pending,
    AwaitingApproval,
    Updating,
    Waiting,
    Complete
  }

  /**
   * One stored revision.
   *
   * @param created null if an older release of Lull made it
   * @param copyOf the revision that an undo copied; 0 if the content came from the hub
   * @param released whether it was proved and went to every member
   */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  public record Entry(long revision, @Nullable Instant created, long copyOf, boolean released) {}
}
