package dev.lull.controllers.fleet.member;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Declared;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourcePlacement;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.model.Condition;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps one connection to each MemberCluster, and reports how it stands. */
public final class MemberController implements Controller<MemberCluster> {
  private static final String BY_SECRET = "secret";
  private static final String BY_MARK = "mark";
  private static final String HAS_ORPHANS = "has-orphans";
  private static final int MOST_ORPHANS_LISTED = 20;
  private static final Condition CONNECTED = Condition.of("Ready", true, "Connected", "");

  private final FleetSettings settings;
  private final Dispatcher dispatcher;
  private final Map<String, MemberConnection> connections = new ConcurrentHashMap<>();

  /** Which member serves each cluster. Status says so too, but only once it is written. */
  private final Map<String, String> claims = new ConcurrentHashMap<>();

  private @Nullable Caches caches;
  private @Nullable Loop loop;
  private Supplier<String> hubId = () -> "";

  /** Hands the members that it connects to this dispatcher. */
  public MemberController(FleetSettings settings, Dispatcher dispatcher) {
    this.settings = settings;
    this.dispatcher = dispatcher;
  }

  private record Caches(
      Cache<MemberCluster> members,
      Cache<RawObject> secrets,
      Cache<RawObject> hubIdentity,
      List<Cache<RawObject>> placements) {}

  @Override
  public void declare(Declaration<MemberCluster> declaration) {
    declaration.name("fleet-members");
    Declared<MemberCluster> members =
        declaration.reconciles(
            Source.of(MemberCluster.class)
                .indexedBy(BY_SECRET, member -> List.of(member.spec().kubeconfigSecret().name()))
                .indexedBy(
                    HAS_ORPHANS,
                    member -> List.of(String.valueOf(member.status().orphanTotal() > 0))));
    Declared<RawObject> secrets =
        declaration
            .watches(
                StateSecrets.source(settings.namespace()),
                secret -> keys(members.raw().byIndex(BY_SECRET, secret.name())))
            .writable();
    declaration.needs(RbacRule.of("", "namespaces", "get"));
    declaration.needs(RbacRule.of("", "secrets", "get").inNamespace(settings.namespace()));
    // A placement that returns has its objects back.
    Function<Class<? extends Placement>, Cache<RawObject>> placements =
        type ->
            declaration
                .watches(
                    byMark(type), placement -> keys(members.raw().byIndex(HAS_ORPHANS, "true")))
                .filter(change -> change.before() == null);
    caches =
        new Caches(
            members,
            secrets,
            declaration.reads(MemberConnection.KUBE_SYSTEM),
            List.of(
                placements.apply(ClusterResourcePlacement.class),
                placements.apply(ResourcePlacement.class)));
  }

  private static Source<RawObject> byMark(Class<? extends Placement> type) {
    return Source.of(Source.of(type).kind())
        .indexedBy(BY_MARK, placement -> List.of(StateSecrets.placementId(placement.key())));
  }

  private static List<Key> keys(List<RawObject> objects) {
    return objects.stream().map(RawObject::key).toList();
  }

  @Override
  public void start(Cluster hub, Loop ownLoop) {
    loop = ownLoop;
    hubId = Suppliers.memoize(() -> HubId.establish(hub, settings));
  }

  @Override
  public Outcome reconcile(MemberCluster member, Context<MemberCluster> context) {
    String name = member.metadata().name();
    if (context.object().terminating()) {
      return gone(context.key(), context.cluster());
    }
    Instant now = context.cluster().clock().instant();
    WakeTime wake = new WakeTime();
    Optional<MemberStatus> status;
    try {
      status = observe(member, connection(member, context.cluster()), now, wake);
    } catch (RefusedException e) {
      MemberConnection connection = connections.get(name);
      if (connection != null && !connection.acceptedId().isEmpty()) {
        close(name);
      }
      status = Optional.of(member.status().with(e.condition()));
    }
    status.ifPresent(next -> report(member, next, context));
    return wake.outcome(now);
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    close(key.name());
    // One of them may have been refused as this member's double.
    connections.keySet().forEach(name -> wake(name, "another member has left"));
    return Outcome.done();
  }

  private void wake(String member, String cause) {
    requireNonNull(loop).trigger(Key.of(member), cause);
  }

  /** The connection for the member's kubeconfig as it is now. An earlier one has ended by then. */
  private MemberConnection connection(MemberCluster member, Cluster hub) throws RefusedException {
    String name = member.metadata().name();
    MemberCluster.SecretReference reference = member.spec().kubeconfigSecret();
    Optional<RawObject> secret =
        requireNonNull(caches).secrets().get(Key.of(settings.namespace(), reference.name()));
    String kubeconfig;
    try {
      kubeconfig = KubeconfigAllowList.rebuild(secret, reference, settings);
    } catch (RefusedException e) {
      close(name);
      throw e;
    }
    MemberConnection connection = connections.get(name);
    if (connection == null || !connection.isFor(member.metadata(), kubeconfig)) {
      close(name);
      connection =
          new MemberConnection(
              hub, member.metadata(), kubeconfig, () -> wake(name, "the member changed"));
      connections.put(name, connection);
    }
    return connection;
  }

  private void close(String name) {
    MemberConnection connection = connections.remove(name);
    if (connection != null) {
      connection.close(dispatcher);
    }
    claims.values().remove(name);
  }

  /** The status to store; empty while the stored one stands. */
  private Optional<MemberStatus> observe(
      MemberCluster member, MemberConnection connection, Instant now, WakeTime wake)
      throws RefusedException {
    MemberStatus stored = member.status();
    Instant deadline = connection.opened().plus(settings.intervals().connectDeadline());
    boolean young = now.isBefore(deadline);
    Optional<String> clusterId = connection.clusterId();
    if (clusterId.isEmpty()) {
      return unanswered(stored, connection, young, deadline, wake);
    }
    accept(member, clusterId.get());
    MemberWorker worker = connection.serve(clusterId.get(), hubId.get(), settings, dispatcher);
    if (young && connection.isSettling()) {
      wake.at(deadline);
      return Optional.empty();
    }
    List<ObjectId> orphans = worker.orphans(this::placementExists);
    // At first, the kinds that the missing ones are of may just not be watched yet.
    boolean unsure = young && !connection.hasFoundAll(orphans.size(), stored.orphanTotal());
    if (unsure) {
      wake.at(deadline);
    }
    return Optional.of(
        new MemberStatus(
            List.of(CONNECTED),
            connection.version().orElse(stored.kubernetesVersion()),
            clusterId.get(),
            connection.properties().orElse(stored.properties()),
            unsure ? stored.orphans() : orphans.stream().limit(MOST_ORPHANS_LISTED).toList(),
            unsure ? stored.orphanTotal() : orphans.size()));
  }

  private Optional<MemberStatus> unanswered(
      MemberStatus stored,
      MemberConnection connection,
      boolean young,
      Instant deadline,
      WakeTime wake) {
    Freshness freshness = connection.freshness();
    boolean starting = young && connection.acceptedId().isEmpty();
    boolean stands =
        switch (freshness.state()) {
          case SYNCING -> starting;
          case CATCHING_UP -> true;
          default -> starting && stored.ready();
        };
    if (stands) {
      if (young) {
        wake.at(deadline);
      }
      return Optional.empty();
    }
    String cause =
        switch (freshness.state()) {
          case SYNCING -> "The member does not answer";
          case CURRENT -> "The member has no namespace kube-system";
          default -> freshness.reason();
        };
    return Optional.of(
        stored.with(Condition.of("Ready", false, "Unreachable", StatusText.abbreviate(cause))));
  }

  private void accept(MemberCluster member, String clusterId) throws RefusedException {
    String name = member.metadata().name();
    Caches hub = requireNonNull(caches);
    if (clusterId.equals(claimOf(name))) {
      return;
    }
    if (hub.hubIdentity().all().stream().anyMatch(own -> own.uid().equals(clusterId))) {
      throw new RefusedException("IsHub", "The kubeconfig leads to the hub itself");
    }
    String joined =
        member.status().clusterId().isEmpty() ? claimOf(name) : member.status().clusterId();
    if (!joined.isEmpty() && !joined.equals(clusterId)) {
      throw new RefusedException(
          "ClusterChanged",
          "The kubeconfig now leads to the cluster %s, not to %s; to join that one, delete this MemberCluster and make it again"
              .formatted(clusterId, joined));
    }
    String holder =
        hub.members().all().stream()
            .filter(other -> joined.isEmpty() && other.status().clusterId().equals(clusterId))
            .map(other -> other.metadata().name())
            .findFirst()
            .orElseGet(() -> claims.computeIfAbsent(clusterId, unclaimed -> name));
    if (!holder.equals(name)) {
      throw new RefusedException("AlreadyJoined", "The cluster is already joined as " + holder);
    }
  }

  private String claimOf(String name) {
    MemberConnection connection = connections.get(name);
    return connection == null ? "" : connection.acceptedId();
  }

  private boolean placementExists(String mark) {
    return requireNonNull(caches).placements().stream()
        .anyMatch(cache -> !cache.byIndex(BY_MARK, mark).isEmpty());
  }

  private static void report(
      MemberCluster member, MemberStatus next, Context<MemberCluster> context) {
    Condition ready = next.conditions().get(0).atGeneration(member.metadata().generation());
    if (!context.status(next.with(ready))) {
      return;
    }
    MemberStatus stored = member.status();
    if (stored.conditions().stream().noneMatch(last -> last.reason().equals(ready.reason()))) {
      if (ready.holds()) {
        context.event(ready.reason(), "Connected to Kubernetes " + next.kubernetesVersion());
      } else {
        context.warning(ready.reason(), ready.message());
      }
    }
    if (next.orphanTotal() > stored.orphanTotal()) {
      context.warning("Orphans", "Objects bear the marks of a placement that does not exist");
    }
  }
}
