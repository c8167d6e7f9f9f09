package dev.lull.controllers.fleet.api;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;

/** Asks, once, that a placement leave a member. */
@ApiKind(group = FleetApi.GROUP, version = FleetApi.VERSION)
public record ClusterResourcePlacementEviction(
    Metadata metadata, Spec spec, ConditionStatus status) {
  public ClusterResourcePlacementEviction {
    status = Defaults.record(status, ConditionStatus.class);
  }

  /** Whether it has been carried out or refused. */
  public boolean isOver() {
    return status.condition("Valid").filter(valid -> !valid.holds()).isPresent()
        || status.condition("Executed").filter(it -> !it.status().equals("Unknown")).isPresent();
  }

  /** Which placement, and which member. */
  public record Spec(String placementName, String clusterName) {}
}
