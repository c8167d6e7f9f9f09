package dev.lull.controllers.fleet.api;

import dev.lull.model.Condition;
import dev.lull.model.Metadata;

/** A ClusterApprovalRequest or an ApprovalRequest. The agent makes it, and a user approves it. */
public record ApprovalRequest(Metadata metadata, Spec spec, ConditionStatus status) {
  /** The namespaced kind's name. */
  public static final String KIND = "ApprovalRequest";

  /** The annotation that names its placement. */
  public static final String PLACEMENT = FleetApi.GROUP + "/placement";

  /** The annotation that ties it to one approval of one release, whatever its name. */
  public static final String APPROVAL = FleetApi.GROUP + "/approval";

  public ApprovalRequest {
    status = Defaults.record(status, ConditionStatus.class);
  }

  /** The name of its placement; empty if the agent did not make it. */
  public String placement() {
    return metadata.annotations().getOrDefault(PLACEMENT, "");
  }

  /** Which approval it asks for. */
  public String approval() {
    return metadata.annotations().getOrDefault(APPROVAL, "");
  }

  /** Whether a user has approved it. */
  public boolean isApproved() {
    return status.condition("Approved").filter(Condition::holds).isPresent();
  }

  /** What it is about, for people. */
  public record Spec(String parentStageRollout, String targetStage) {}
}
