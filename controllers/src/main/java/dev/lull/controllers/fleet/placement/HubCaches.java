package dev.lull.controllers.fleet.placement;

import dev.lull.Cache;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.mirror.StatusMirror;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.overridestatus.PlacedContents;
import dev.lull.controllers.fleet.source.ChangeDetector;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.controllers.fleet.sync.OtherPlacements;
import dev.lull.controllers.fleet.sync.WorkOrder;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** What all placements of one kind read, beside their own state. */
record HubCaches(
    FleetSettings settings,
    Dispatcher dispatcher,
    ChangeDetector detector,
    Claims claims,
    PlacedContents contents,
    StatusMirror mirror,
    MemberList members,
    ControlCaches controls,
    Cache<RawObject> placements,
    Cache<RawObject> secrets) {

  /** Whether what is absent from the caches that a decision rests on is certainly absent. */
  boolean isCurrent() {
    return members.isCurrent() && controls.isCurrent() && secrets.freshness().isCurrent();
  }

  /** A test, for any thread, of whether a placement's spec is still this one. */
  BooleanSupplier isUnchanged(RawObject placement) {
    Key key = placement.key();
    String version = specVersion(placement);
    return () ->
        placements.freshness().isCurrent()
            && placements.get(key).map(HubCaches::specVersion).filter(version::equals).isPresent();
  }

  static String specVersion(RawObject placement) {
    return placement.uid() + "/" + placement.generation() + "/" + placement.terminating();
  }

  /**
   * Hands the members their work. The record that it follows from must have been stored.
   *
   * @param specIsCurrent whether the placement still is as it was read
   */
  void publish(Key key, Store store, List<MemberState> states, BooleanSupplier specIsCurrent) {
    BooleanSupplier recordIsCurrent = store.recordVersion();
    dispatcher.publish(
        key,
        new WorkOrder(
            states.stream().collect(Collectors.toMap(MemberState::name, MemberState::work)),
            () -> recordIsCurrent.getAsBoolean() && specIsCurrent.getAsBoolean(),
            OtherPlacements.of(store::othersDependOn, (member, id) -> claims.on(member, id, key)),
            store.markKey()));
  }
}
