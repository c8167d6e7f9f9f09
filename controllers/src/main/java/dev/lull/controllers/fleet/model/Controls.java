package dev.lull.controllers.fleet.model;

import dev.lull.controllers.fleet.api.ClusterResourcePlacementDisruptionBudget;
import dev.lull.controllers.fleet.api.ClusterResourcePlacementEviction;
import dev.lull.controllers.fleet.api.UpdateRun;
import dev.lull.controllers.fleet.api.UpdateStage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The objects on the hub with which users steer one placement.
 *
 * @param strategies those that the placement or one of its runs names, by name
 * @param approved the {@link StagedRun.Approval#id}s that users have given
 */
public record Controls(
    Map<String, List<UpdateStage>> strategies,
    List<UpdateRun> runs,
    Set<String> approved,
    List<ClusterResourcePlacementEviction> evictions,
    Optional<ClusterResourcePlacementDisruptionBudget.Spec> disruptionBudget) {

  /** No such object. */
  public static final Controls NONE =
      new Controls(Map.of(), List.of(), Set.of(), List.of(), Optional.empty());
}
