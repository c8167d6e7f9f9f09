package dev.lull.controllers.fleet.api;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import org.jspecify.annotations.Nullable;

/** Limits the evictions and drains of the ClusterResourcePlacement that has the same name. */
@ApiKind(group = FleetApi.GROUP, version = FleetApi.VERSION)
public record ClusterResourcePlacementDisruptionBudget(Metadata metadata, Spec spec) {
  /** At most one of the two is set. */
  public record Spec(
      @Nullable CountOrPercent maxUnavailable, @Nullable CountOrPercent minAvailable) {}
}
