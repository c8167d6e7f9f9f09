package dev.lull.controllers.fleet.placement;

import dev.lull.Cache;
import dev.lull.controllers.fleet.api.ClusterResourceOverride;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.ResourceOverride;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.delivery.Dispatch;
import dev.lull.controllers.fleet.hub.ChangeDetector;
import dev.lull.controllers.fleet.store.Content;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** What all placements of one kind read, beside their own state. */
record Surroundings(
    FleetSettings settings,
    Dispatch dispatch,
    ChangeDetector detector,
    Roster roster,
    Cache<RawObject> placements,
    Cache<RawObject> secrets,
    Cache<ClusterResourceOverride> clusterOverrides,
    Cache<ResourceOverride> namespacedOverrides) {

  /** Whether what is absent from the caches that a decision rests on is certainly absent. */
  boolean isCurrent() {
    return roster.isCurrent() && secrets.freshness().isCurrent();
  }

  /** The overrides that may bear on objects in these namespaces. */
  List<OverridePolicy> overrides(Set<String> namespaces) {
    // Decoded one by one, so that an unreadable override fails here. A typed list leaves it out.
    List<OverridePolicy> overrides = new ArrayList<>();
    clusterOverrides
        .raw()
        .all()
        .forEach(raw -> overrides.add(raw.as(ClusterResourceOverride.class)));
    namespaces.stream()
        .flatMap(namespace -> namespacedOverrides.raw().inNamespace(namespace).stream())
        .forEach(raw -> overrides.add(raw.as(ResourceOverride.class)));
    return overrides;
  }

  Optional<String> excess(Content content) {
    return content.excess(settings.limits());
  }

  /** A test, for any thread, of whether a placement's spec is still this one. */
  BooleanSupplier isUnchanged(RawObject placement) {
    Key key = placement.key();
    String state = state(placement);
    return () ->
        placements.freshness().isCurrent()
            && placements.get(key).map(Surroundings::state).filter(state::equals).isPresent();
  }

  private static String state(RawObject placement) {
    return placement.uid() + "/" + placement.generation() + "/" + placement.terminating();
  }
}
