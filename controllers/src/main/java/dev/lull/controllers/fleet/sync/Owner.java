package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Key;

/** A placement of one hub, as marks name it. */
record Owner(String hub, Key placement, String id) {
  Owner(String hub, Key placement) {
    this(hub, placement, StateSecrets.placementId(placement));
  }

  boolean owns(Marks marks) {
    return marks.hub().equals(hub) && marks.placement().equals(id);
  }

  /** The one namespace that it may read and write; empty for a cluster placement. */
  String confinedTo() {
    return placement.namespace();
  }
}
