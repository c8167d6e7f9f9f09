package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Key;

/**
 * A placement of one hub, as marks name it.
 *
 * @param markKey of its {@link Fingerprint}s; empty if it has none
 */
record Owner(String hub, Key placement, String id, String markKey) {
  Owner(String hub, Key placement) {
    this(hub, placement, StateSecrets.placementId(placement), "");
  }

  Owner with(String key) {
    return new Owner(hub, placement, id, key);
  }

  boolean owns(Marks marks) {
    return marks.hub().equals(hub) && marks.placement().equals(id);
  }

  /** The one namespace that it may read and write; empty for a cluster placement. */
  String confinedTo() {
    return placement.namespace();
  }

  @Override
  public String toString() {
    return placement.toString();
  }
}
