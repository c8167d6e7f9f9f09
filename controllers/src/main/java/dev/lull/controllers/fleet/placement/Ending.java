package dev.lull.controllers.fleet.placement;

import com.google.common.base.Ascii;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;

/** Finds what the deletion of one placement means for its objects. */
final class Ending {
  /**
   * Replicas that asked at different times must come to agree, or the members would report on other
   * work than the placement waits for.
   */
  private static final Duration ASK_AGAIN = Duration.ofMinutes(2);

  private String uid = "";
  private Instant due = Instant.EPOCH;
  private boolean withItsContainer;

  /** A placement that goes only because its CRD or its namespace does leaves its objects. */
  Work.Goal goal(Cluster hub, RawObject object, PlacementSpec spec, WakeTime wake) {
    if (spec.strategy().deleteStrategy().propagationPolicy() == Strategy.Propagation.Abandon) {
      return Work.Goal.ABANDON;
    }
    Instant now = hub.clock().instant();
    if (!uid.equals(object.uid()) || !(withItsContainer || now.isBefore(due))) {
      Kind definition = Kind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition");
      String name = Ascii.toLowerCase(object.kind().name()) + "s." + object.kind().group();
      withItsContainer =
          isGoing(hub, definition, name)
              || (!object.namespace().isEmpty()
                  && isGoing(hub, HubId.NAMESPACE, object.namespace()));
      uid = object.uid();
      due = now.plus(ASK_AGAIN);
    }
    if (withItsContainer) {
      return Work.Goal.ABANDON;
    }
    wake.at(due);
    return Work.Goal.REMOVE;
  }

  /** A cache might lag, so it asks the server. */
  private static boolean isGoing(Cluster hub, Kind kind, String name) {
    return hub.getLive(kind, Key.of(name)).map(RawObject::terminating).orElse(true);
  }
}
