package dev.lull.controllers.fleet.source;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.controllers.fleet.api.BundleReference;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.Authored;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.store.BundleSecrets;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads placements' bundles from the hub's Secrets, each only once. */
final class HubBundles {
  private static final String OWNER = "fleet-bundles";

  private final Cluster hub;
  private final String namespace;
  private final Exclusions exclusions;
  private final Cache<RawObject> secrets;
  private final Map<Key, Loaded> loaded = new ConcurrentHashMap<>();
  private final Map<Key, Bundle> assumed = new ConcurrentHashMap<>();

  HubBundles(Cluster hub, FleetSettings settings, Listener listener) {
    this.hub = hub;
    this.namespace = settings.namespace();
    this.exclusions = settings.exclusions();
    this.secrets = hub.watch(OWNER, BundleSecrets.source(namespace), listener);
  }

  /**
   * What a bundle gives its placement.
   *
   * @param objects cleaned
   * @param skipped those that are not placed, with the reason
   */
  record Bundle(List<Item> objects, Map<ObjectId, String> skipped) {
    static final Bundle NONE = new Bundle(List.of(), Map.of());

    static Bundle of(List<Item> written, Exclusions exclusions) {
      Map<ObjectId, String> skipped =
          Authored.exclusions(Lists.transform(written, Item::tree), exclusions);
      List<Item> objects =
          written.stream()
              .filter(item -> !skipped.containsKey(item.id()))
              .map(item -> Item.of(Authored.clean(item.tree())))
              .toList();
      return new Bundle(objects, ImmutableMap.copyOf(skipped));
    }
  }

  /** A bundle, and the resource versions of the Secrets that it was read from, by their names. */
  private record Loaded(String id, Map<String, String> versions, Bundle bundle) {}

  /** Only a ClusterResourcePlacement has one. One thread at a time may ask for one placement. */
  Bundle of(Placement placement) throws DamagedStateException {
    Key key = placement.key();
    BundleReference reference = placement.spec().bundle();
    if (reference == null || !key.namespace().isEmpty()) {
      forget(key);
      return Bundle.NONE;
    }
    Bundle given = assumed.get(key);
    if (given != null) {
      return given;
    }
    Loaded last = loaded.get(key);
    if (last != null && last.id().equals(reference.id()) && isUnchanged(last)) {
      return last.bundle();
    }
    loaded.remove(key);
    Map<String, String> versions = new HashMap<>();
    List<Item> items =
        BundleSecrets.read(
            key.name(),
            reference.id(),
            name -> {
              Optional<RawObject> secret = secret(name);
              secret.ifPresent(found -> versions.put(name, found.resourceVersion()));
              return secret;
            });
    Bundle bundle = Bundle.of(items, exclusions);
    loaded.put(key, new Loaded(reference.id(), versions, bundle));
    return bundle;
  }

  /** Reads a bundle from the cache, and keeps nothing. Empty if it cannot be read. */
  Optional<List<ObjectId>> names(Key placement, BundleReference reference) {
    try {
      List<Item> items =
          BundleSecrets.read(
              placement.name(),
              reference.id(),
              name ->
                  secrets.freshness().isCurrent()
                      ? secrets.get(Key.of(namespace, name))
                      : Optional.empty());
      return Optional.of(items.stream().map(Item::id).toList());
    } catch (DamagedStateException e) {
      return Optional.empty();
    }
  }

  private boolean isUnchanged(Loaded last) {
    return last.versions().entrySet().stream()
        .allMatch(
            part ->
                secret(part.getKey())
                    .map(RawObject::resourceVersion)
                    .equals(Optional.of(part.getValue())));
  }

  /** The cache may show the placement's new bundle before it shows that bundle's Secrets. */
  private Optional<RawObject> secret(String name) {
    Key key = Key.of(namespace, name);
    Optional<RawObject> cached =
        secrets.freshness().isCurrent() ? secrets.get(key) : Optional.empty();
    return cached.or(() -> hub.getLive(BundleSecrets.source(namespace).kind(), key));
  }

  /** Gives these objects for a placement, whichever bundle it names. */
  void assume(Key placement, List<Item> written) {
    assumed.put(placement, Bundle.of(written, exclusions));
  }

  void forget(Key placement) {
    loaded.remove(placement);
  }
}
