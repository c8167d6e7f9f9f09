package dev.lull.controllers.fleet.placement;

import com.google.common.base.Ascii;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.rollout.Decider;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import org.jspecify.annotations.Nullable;

/** What is kept in memory between the reconciles of one placement. None of it is the only copy. */
final class PlacementState {
  final Store store;
  final Decider decider;
  final StatusWriter status;

  /** The placement's UID once its deletion has found every member clear. */
  String clearedUid = "";

  private @Nullable Placement placement;
  private String endingUid = "";
  private boolean endsWithItsContainer;

  PlacementState(Store store, FleetSettings settings) {
    this.store = store;
    this.decider = new Decider(settings.limits());
    this.status = new StatusWriter(settings.intervals().status());
  }

  /** Each member's report causes a reconcile, so what has not changed is not decoded again. */
  Placement decode(RawObject object, Class<? extends Placement> type) {
    if (placement == null
        || !placement.metadata().resourceVersion().equals(object.resourceVersion())) {
      placement = object.as(type);
    }
    return placement;
  }

  /**
   * Whether a placement is being deleted only because its CRD or its namespace is. A cache might
   * lag, so it asks the server.
   */
  boolean endsWithItsContainer(Cluster hub, RawObject object) {
    if (!endingUid.equals(object.uid())) {
      Kind definition = Kind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition");
      String name = Ascii.toLowerCase(object.kind().name()) + "s." + object.kind().group();
      endsWithItsContainer =
          isGoing(hub, definition, name)
              || (!object.namespace().isEmpty()
                  && isGoing(hub, HubId.NAMESPACE, object.namespace()));
      endingUid = object.uid();
    }
    return endsWithItsContainer;
  }

  private static boolean isGoing(Cluster hub, Kind kind, String name) {
    return hub.getLive(kind, Key.of(name)).map(RawObject::terminating).orElse(true);
  }
}
