package dev.lull.controllers.fleet.api;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Places cluster-scoped objects, and namespaces with what is inside them. */
@ApiKind(group = FleetApi.GROUP, version = FleetApi.VERSION)
public record ClusterResourcePlacement(
    Metadata metadata,
    @JsonDeserialize(converter = Interning.OfSpecs.class) PlacementSpec spec,
    PlacementStatus status)
    implements Placement {
  public ClusterResourcePlacement {
    status = Defaults.record(status, PlacementStatus.class);
  }
}
