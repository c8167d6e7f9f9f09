package dev.lull.controllers.fleet.placement;

import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.rollout.Decider;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.model.RawObject;
import org.jspecify.annotations.Nullable;

/** What is kept in memory between the reconciles of one placement. None of it is the only copy. */
final class PlacementState {
  final Store store;
  final Decider decider;
  final StatusWriter status;
  final Ending ending = new Ending();

  /** The placement's UID once its deletion has found every member clear. */
  String clearedUid = "";

  private @Nullable Placement placement;

  PlacementState(Store store, FleetSettings settings) {
    this.store = store;
    this.decider = new Decider(settings.limits());
    this.status = new StatusWriter(settings.intervals().status());
  }

  boolean hasSeenPlacement() {
    return placement != null;
  }

  /** Each member's report causes a reconcile, so what has not changed is not decoded again. */
  Placement decode(RawObject object, Class<? extends Placement> type) {
    if (placement == null
        || !placement.metadata().resourceVersion().equals(object.resourceVersion())) {
      placement = object.as(type);
    }
    return placement;
  }
}
