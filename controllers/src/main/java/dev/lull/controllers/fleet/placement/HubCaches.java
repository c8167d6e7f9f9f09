package dev.lull.controllers.fleet.placement;

import dev.lull.Cache;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.mirror.StatusMirror;
import dev.lull.controllers.fleet.source.ChangeDetector;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.function.BooleanSupplier;

/** What all placements of one kind read, beside their own state. */
record HubCaches(
    FleetSettings settings,
    Dispatcher dispatcher,
    ChangeDetector detector,
    Handout handout,
    StatusMirror mirror,
    MemberList members,
    ControlCaches controls,
    Cache<RawObject> placements,
    Cache<RawObject> secrets) {

  /** Whether what is absent from the caches that a decision rests on is certainly absent. */
  boolean isCurrent() {
    return members.isCurrent() && controls.isCurrent() && secrets.freshness().isCurrent();
  }

  BooleanSupplier isUnchanged(RawObject placement) {
    return isUnchanged(placements, placement);
  }

  /** A test, for any thread, of whether a placement's spec is still this one. */
  static BooleanSupplier isUnchanged(Cache<RawObject> placements, RawObject placement) {
    Key key = placement.key();
    String version = specVersion(placement);
    return () ->
        placements.freshness().isCurrent()
            && placements.get(key).map(HubCaches::specVersion).filter(version::equals).isPresent();
  }

  static String specVersion(RawObject placement) {
    return placement.uid() + "/" + placement.generation() + "/" + placement.terminating();
  }
}
