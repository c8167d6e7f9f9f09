package dev.lull.controllers.fleet.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.node.ObjectNode;

/**
 * How far a placement has come on one member. Each list is capped, and has its full length beside
 * it unless that is 0.
 *
 * @param revision the number of the revision that the member holds
 * @param assignedAt when what it is to hold last changed
 * @param failedPlacements objects that could not be applied, or are not available
 * @param driftedPlacements Lull's objects that were changed on the member
 * @param diffedPlacements objects that are not Lull's and differ from the hub's
 * @param skippedPlacements hooks that are not due, and what this assignment left in place of
 *     deleting it
 * @param workloads those that are not available come first
 * @param backReportedStatuses only if the placement mirrors status to {@code WorkAPI}
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record MemberPlacementStatus(
    @JsonDeserialize(converter = Interning.OfNames.class) String clusterName,
    long revision,
    @JsonDeserialize(converter = Interning.OfTimes.class) @Nullable Instant assignedAt,
    @JsonDeserialize(contentConverter = Interning.OfConditions.class) List<Condition> conditions,
    List<Failed> failedPlacements,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int failedTotal,
    List<Differing> driftedPlacements,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int driftedTotal,
    List<Differing> diffedPlacements,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int diffedTotal,
    List<Failed> skippedPlacements,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int skippedTotal,
    List<WorkloadStatus> workloads,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int workloadTotal,
    List<BackReported> backReportedStatuses,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int backReportedTotal) {
  public MemberPlacementStatus {
    workloads = Defaults.list(workloads);
    backReportedStatuses = Defaults.list(backReportedStatuses);
    conditions = Defaults.list(conditions);
    failedPlacements = Defaults.list(failedPlacements);
    driftedPlacements = Defaults.list(driftedPlacements);
    diffedPlacements = Defaults.list(diffedPlacements);
    skippedPlacements = Defaults.list(skippedPlacements);
  }

  /** A copy with these conditions. */
  public MemberPlacementStatus with(List<Condition> others) {
    return new MemberPlacementStatus(
        clusterName,
        revision,
        assignedAt,
        others,
        failedPlacements,
        failedTotal,
        driftedPlacements,
        driftedTotal,
        diffedPlacements,
        diffedTotal,
        skippedPlacements,
        skippedTotal,
        workloads,
        workloadTotal,
        backReportedStatuses,
        backReportedTotal);
  }

  /** A copy with these of its workloads and back-reported statuses, and the same totals. */
  public MemberPlacementStatus listing(
      List<WorkloadStatus> someWorkloads, List<BackReported> someStatuses) {
    return new MemberPlacementStatus(
        clusterName,
        revision,
        assignedAt,
        conditions,
        failedPlacements,
        failedTotal,
        driftedPlacements,
        driftedTotal,
        diffedPlacements,
        diffedTotal,
        skippedPlacements,
        skippedTotal,
        someWorkloads,
        workloadTotal,
        someStatuses,
        backReportedTotal);
  }

  /** A copy without what changes whenever a Pod starts or stops. */
  public MemberPlacementStatus withoutObservations() {
    return new MemberPlacementStatus(
        clusterName,
        revision,
        assignedAt,
        conditions,
        failedPlacements,
        failedTotal,
        driftedPlacements,
        driftedTotal,
        diffedPlacements,
        diffedTotal,
        skippedPlacements,
        skippedTotal,
        List.of(),
        0,
        List.of(),
        0);
  }

  /** An object's status, as the member has it. */
  public record BackReported(ObjectId object, ObjectNode observedStatus) {}

  /** An object that failed, and why. */
  public record Failed(ObjectId object, String reason, String message) {
    private static final Set<String> NO_FAULT =
        Set.of(
            "NotAvailableYet",
            "Pending",
            "Removing",
            "HandingOver",
            "Suspended",
            "Differs",
            "Drifted",
            "NotTakenOver");

    /** Whether the reason is a fault, and not a wait, a person's choice or a difference. */
    public static boolean isFault(String reason) {
      return !NO_FAULT.contains(reason);
    }
  }

  /** An object that differs, with the first of its {@code total} differences. */
  public record Differing(ObjectId object, List<Difference> differences, int total) {
    public Differing {
      differences = Defaults.list(differences);
    }
  }
}
