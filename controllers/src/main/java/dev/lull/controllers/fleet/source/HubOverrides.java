package dev.lull.controllers.fleet.source;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourceOverride;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.ResourceOverride;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The hub's overrides, of both kinds. */
final class HubOverrides {
  private static final String OWNER = "fleet-overrides";

  private final Cache<ClusterResourceOverride> ofCluster;
  private final Cache<ResourceOverride> namespaced;
  private final List<Watch> watches;
  private final List<OverridePolicy> assumed;

  /**
   * Starts watching them.
   *
   * @param assumed stand in for those of the same names, or are added
   */
  HubOverrides(Cluster hub, List<OverridePolicy> assumed, Listener listener) {
    this.assumed = assumed;
    ofCluster = hub.watch(OWNER, Source.of(ClusterResourceOverride.class), listener);
    namespaced = hub.watch(OWNER, Source.of(ResourceOverride.class), listener);
    watches =
        List.of(new Watch(ofCluster.raw(), hub.clock()), new Watch(namespaced.raw(), hub.clock()));
  }

  /** Until when a cache is still worth waiting for. */
  Optional<Instant> awaitedUntil(Duration patience) {
    return watches.stream().flatMap(watch -> watch.awaitedUntil(patience).stream()).findFirst();
  }

  /** Why an override that is not found may exist all the same. */
  Optional<String> trouble() {
    return watches.stream()
        .filter(watch -> !watch.isCurrent())
        .findFirst()
        .map(watch -> "Overrides: " + watch.trouble());
  }

  /** Those that may bear on objects in these namespaces. */
  List<OverridePolicy> in(Set<String> namespaces) {
    // Decoded one by one, so that an unreadable override fails here. A typed list leaves it out.
    List<OverridePolicy> all = new ArrayList<>();
    ofCluster.raw().all().forEach(raw -> all.add(raw.as(ClusterResourceOverride.class)));
    namespaces.stream()
        .flatMap(namespace -> namespaced.raw().inNamespace(namespace).stream())
        .forEach(raw -> all.add(raw.as(ResourceOverride.class)));
    all.addAll(assumed);
    Map<Key, OverridePolicy> byKey = new HashMap<>();
    all.forEach(
        each -> byKey.put(Key.of(each.metadata().namespace(), each.metadata().name()), each));
    return List.copyOf(byKey.values());
  }
}
