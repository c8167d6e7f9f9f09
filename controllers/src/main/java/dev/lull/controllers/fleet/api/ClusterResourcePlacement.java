package dev.lull.controllers.fleet.api;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;

/** Places cluster-scoped objects, and namespaces with what is inside them. */
@ApiKind(group = FleetApi.GROUP, version = FleetApi.VERSION)
public record ClusterResourcePlacement(
    Metadata metadata, PlacementSpec spec, PlacementStatus status) implements Placement {
  public ClusterResourcePlacement {
    status = Defaults.record(status, PlacementStatus.class);
  }
}
