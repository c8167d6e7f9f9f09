package dev.lull.controllers.fleet.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.Condition;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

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
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record MemberPlacementStatus(
    String clusterName,
    long revision,
    @Nullable Instant assignedAt,
    @JsonDeserialize(contentConverter = Interning.OfConditions.class) List<Condition> conditions,
    List<Failed> failedPlacements,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int failedTotal,
    List<Differing> driftedPlacements,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int driftedTotal,
    List<Differing> diffedPlacements,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int diffedTotal,
    List<Failed> skippedPlacements,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int skippedTotal) {
  public MemberPlacementStatus {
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
        skippedTotal);
  }

  /** An object that failed, and why. */
  public record Failed(ObjectId object, String reason, String message) {}

  /** An object that differs, with the first of its {@code total} differences. */
  public record Differing(ObjectId object, List<Difference> differences, int total) {
    public Differing {
      differences = Defaults.list(differences);
    }
  }
}
