package dev.lull.controllers.fleet.api;

import dev.lull.model.Key;
import dev.lull.model.Metadata;

/**
 * Says which hub objects go to which members. The two kinds differ only in what they may select.
 */
public sealed interface Placement permits ClusterResourcePlacement, ResourcePlacement {
  /** The namespace is empty for a ClusterResourcePlacement. */
  Metadata metadata();

  PlacementSpec spec();

  PlacementStatus status();

  /** Its namespace and name. */
  default Key key() {
    return Key.of(metadata().namespace(), metadata().name());
  }

  /** The value of its annotation {@link FleetApi#CONFIRM}; empty if it has none. */
  default String confirmation() {
    return metadata().annotations().getOrDefault(FleetApi.CONFIRM, "").strip();
  }

  /** The kind as a manifest spells it. */
  default String kind() {
    return getClass().getSimpleName();
  }
}
