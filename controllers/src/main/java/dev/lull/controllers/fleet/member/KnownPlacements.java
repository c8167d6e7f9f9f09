package dev.lull.controllers.fleet.member;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Change;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Says which marks belong to a placement. Its caches are large and not declared, so a shard
 * connects to the members that it takes over while they catch up.
 */
final class KnownPlacements {
  private static final String BY_MARK = "mark";

  private final List<Cache<RawObject>> caches;
  private final Set<Class<?>> listed = ConcurrentHashMap.newKeySet();

  /**
   * Starts watching.
   *
   * @param onCreated hears of each new placement
   * @param onListed hears when {@link #mayExist} can first be false
   */
  KnownPlacements(Cluster hub, Consumer<Change> onCreated, Runnable onListed) {
    caches =
        Stream.of(ClusterResourcePlacement.class, ResourcePlacement.class)
            .map(type -> watch(hub, type, onCreated, onListed))
            .toList();
  }

  private Cache<RawObject> watch(
      Cluster hub, Class<? extends Placement> type, Consumer<Change> onCreated, Runnable onListed) {
    Source<RawObject> source =
        Source.of(Source.of(type).kind())
            .indexedBy(BY_MARK, placement -> List.of(StateSecrets.placementId(placement.key())));
    Cache<RawObject> cache = hub.watch("fleet-marks", source, Listener.NONE);
    return hub.watch(
        "fleet-marks",
        source,
        new Listener() {
          @Override
          public void changed(Change change) {
            if (change.before() == null) {
              onCreated.accept(change);
            }
          }

          @Override
          public void recheck() {
            if (cache.freshness().isCurrent() && listed.add(type)) {
              onListed.run();
            }
          }
        });
  }

  /** False only if no placement has this mark. */
  boolean mayExist(String mark) {
    return listed.size() < caches.size()
        || caches.stream().anyMatch(cache -> !cache.byIndex(BY_MARK, mark).isEmpty());
  }
}
