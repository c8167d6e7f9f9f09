package dev.lull.controllers.fleet.api;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;

/** Places objects of its own namespace. */
@ApiKind(group = FleetApi.GROUP, version = FleetApi.VERSION)
public record ResourcePlacement(Metadata metadata, PlacementSpec spec, PlacementStatus status)
    implements Placement {
  public ResourcePlacement {
    status = Defaults.record(status, PlacementStatus.class);
  }
}
