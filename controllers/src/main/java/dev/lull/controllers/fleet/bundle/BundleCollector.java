package dev.lull.controllers.fleet.bundle;

import static java.util.Objects.requireNonNull;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.store.BundleSecrets;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Deletes the Secrets of bundles that their placement does not name, and never will. */
public final class BundleCollector implements Controller<RawObject> {
  /** It must far exceed {@link BundleWriter#LONGEST_ATTEMPT} too, since two clocks are compared. */
  static final Duration GRACE = StateSecrets.RESTORE_GRACE;

  private static final Kind PLACEMENT = Source.of(ClusterResourcePlacement.class).kind();

  private final FleetSettings settings;

  /** The bundle that each placement was last seen to name. */
  private final Map<Key, String> named = new ConcurrentHashMap<>();

  private @Nullable Cache<RawObject> secrets;

  /** Collects in the agent's namespace. */
  public BundleCollector(FleetSettings settings) {
    this.settings = settings;
  }

  @Override
  public void declare(Declaration<RawObject> declaration) {
    declaration.name("fleet-bundles");
    declaration.reconciles(Source.of(PLACEMENT));
    declaration.withoutStatus();
    declaration.workers(1);
    secrets =
        declaration
            .watches(
                BundleSecrets.source(settings.namespace())
                    .indexedBy(
                        BundleSecrets.BY_PLACEMENT,
                        secret -> BundleSecrets.placementOf(secret).stream().toList()),
                secret -> BundleSecrets.placementOf(secret).map(Key::of).stream().toList())
            .writable();
  }

  @Override
  public Outcome reconcile(RawObject placement, Context<RawObject> context) {
    String id = bundleOf(placement);
    named.put(context.key(), id);
    return collect(context.key(), placement.terminating() ? "" : id, context.cluster());
  }

  @Override
  public Outcome gone(Key placement, Cluster hub) {
    Outcome outcome = collect(placement, "", hub);
    named.remove(placement);
    return outcome;
  }

  private static String bundleOf(RawObject placement) {
    return placement.tree().at("/spec/bundle/id").asString("");
  }

  private Outcome collect(Key key, String inUse, Cluster hub) {
    Cache<RawObject> cache = requireNonNull(secrets);
    List<RawObject> others =
        cache.byIndex(BundleSecrets.BY_PLACEMENT, key.name()).stream()
            .filter(secret -> !BundleSecrets.idOf(secret).orElseThrow().equals(inUse))
            .toList();
    if (others.isEmpty()) {
      return Outcome.done();
    }
    // The cached placement may be older than these Secrets.
    Optional<RawObject> live = hub.getLive(PLACEMENT, key);
    boolean recorded = cache.get(BundleSecrets.recordOf(settings.namespace(), key)).isPresent();
    Instant now = hub.clock().instant();
    boolean waiting = false;
    for (RawObject secret : others) {
      String id = BundleSecrets.idOf(secret).orElseThrow();
      Instant created = Instant.parse(secret.tree().at("/metadata/creationTimestamp").asString());
      boolean expired = now.isAfter(created.plus(GRACE));
      boolean garbage;
      if (live.isEmpty()) {
        // A restore from backup may bring the Secrets, the record among them, long before the
        // placement.
        garbage = id.equals(named.get(key)) || (expired && !recorded);
      } else {
        garbage =
            live.get().terminating()
                || (!id.equals(bundleOf(live.get()))
                    && (expired
                        || !BundleSecrets.baseOf(secret).equals(BundleSecrets.version(live))));
      }
      if (garbage) {
        hub.delete(secret);
      }
      waiting |= !garbage;
    }
    return waiting ? Outcome.requeueAfter(GRACE.dividedBy(4)) : Outcome.done();
  }
}
