package dev.lull.controllers.fleet.api;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Places objects of its own namespace. */
@ApiKind(group = FleetApi.GROUP, version = FleetApi.VERSION)
public record ResourcePlacement(
    Metadata metadata,
    @JsonDeserialize(converter = Interning.OfSpecs.class) PlacementSpec spec,
    PlacementStatus status)
    implements Placement {
  public ResourcePlacement {
    status = Defaults.record(status, PlacementStatus.class);
  }
}
