package dev.lull.agent.view;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.model.Freshness;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Shares the informers that the fleet controllers run anyway, on a standby too. */
public final class FleetCaches implements Supplier<FleetSnapshot> {
  private final List<Cache<RawObject>> caches;

  /** The hub must be that of the manager that runs those controllers. */
  public FleetCaches(Cluster hub) {
    caches =
        Stream.of(MemberCluster.class, ClusterResourcePlacement.class, ResourcePlacement.class)
            .map(type -> hub.watch("fleet-view", Source.of(type), Listener.NONE).raw())
            .toList();
  }

  @Override
  public FleetSnapshot get() {
    String doubt =
        caches.stream()
            .map(Cache::freshness)
            .filter(freshness -> !freshness.isCurrent())
            .map(Freshness::reason)
            .findFirst()
            .orElse("");
    try {
      return new FleetSnapshot.Seen(
          caches.stream().flatMap(cache -> cache.all().stream()).toList(), doubt);
    } catch (IllegalStateException neverListed) {
      return new FleetSnapshot.Waiting(doubt);
    }
  }
}
