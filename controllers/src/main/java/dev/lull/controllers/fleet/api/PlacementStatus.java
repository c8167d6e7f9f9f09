package dev.lull.controllers.fleet.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.Condition;
import java.util.List;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * How far a placement has come. Lists are capped so that it fits etcd; {@link Totals} has their
 * full lengths.
 *
 * @param revision the number of the newest revision
 * @param history the latest revisions, oldest first
 * @param decisions why each member was picked or refused
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PlacementStatus(
    long observedGeneration,
    List<Condition> conditions,
    long revision,
    RolloutStatus rollout,
    List<RolloutStatus.Entry> history,
    Totals totals,
    List<ObjectId> selectedResources,
    List<Skipped> skippedResources,
    List<SelectorProblem> selectorProblems,
    @JsonDeserialize(contentConverter = Interning.OfDecisions.class) List<Decision> decisions,
    List<MemberPlacementStatus> placementStatuses) {
  public PlacementStatus {
    conditions = Defaults.list(conditions);
    rollout = Defaults.record(rollout, RolloutStatus.class);
    history = Defaults.list(history);
    totals = Defaults.record(totals, Totals.class);
    selectedResources = Defaults.list(selectedResources);
    skippedResources = Defaults.list(skippedResources);
    selectorProblems = Defaults.list(selectorProblems);
    decisions = Defaults.list(decisions);
    placementStatuses = Defaults.list(placementStatuses);
  }

  /**
   * Counts over everything, listed or not. Printer columns show them.
   *
   * @param picked members that the scheduler picked
   * @param refused members that it refused
   * @param holding members that hold a revision: the full length of {@code placementStatuses}
   * @param updated picked members that are assigned the newest revision
   * @param ready picked members on which their revision is applied and available
   */
  public record Totals(
      int selectedResources, int picked, int refused, int holding, int updated, int ready) {}

  /** A selected object that is not placed, and why. */
  public record Skipped(ObjectId object, String message) {}
}
