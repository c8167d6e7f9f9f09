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
import dev.lull.controllers.fleet.credential.Validity;
import dev.lull.controllers.fleet.model.MemberScope;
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
import java.util.ArrayList;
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

  private final FleetSettings settings;
  private final Dispatcher dispatcher;
  private final Map<String, MemberConnection> connections = new ConcurrentHashMap<>();

  /** Which member serves each cluster. Status says so too, but only once it is written. */
  private final Map<String, String> claims = new ConcurrentHashMap<>();

  private @Nullable Caches caches;
  private @Nullable Loop loop;
  private @Nullable ProxyRoutes proxies;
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
                .indexedBy(
                    BY_SECRET,
                    member ->
                        member.spec().pulls()
                            ? List.of()
                            : List.of(requireNonNull(member.spec().kubeconfigSecret()).name()))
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
    declaration.needs(
        RbacRule.of("", "configmaps", "list", "watch")
            .inNamespace(settings.namespace())
            .named(ProxyRoutes.NAME));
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
    proxies =
        new ProxyRoutes(hub, settings.namespace(), name -> wake(name, "the proxies have changed"));
  }

  @Override
  public void stop() {
    connections.values().forEach(MemberConnection::deleteToken);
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
      status = e.isDecided() ? Optional.of(member.status().with(e.condition())) : Optional.empty();
    }
    status.ifPresent(next -> report(member, next, context));
    return wake.outcome(now);
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    close(key.name());
    requireNonNull(proxies).forget(key.name());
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
    MemberCluster.SecretReference reference = MemberAccess.referenceOf(member);
    Optional<RawObject> secret =
        requireNonNull(caches).secrets().get(Key.of(settings.namespace(), reference.name()));
    MemberAccess access;
    try {
      access =
          MemberAccess.of(
              member, secret, settings, route -> requireNonNull(proxies).check(name, route));
    } catch (RefusedException e) {
      close(name);
      throw e;
    }
    MemberConnection connection = connections.get(name);
    if (connection == null || !connection.follow(member.metadata(), access)) {
      close(name);
      connection =
          MemberConnection.open(
              hub, member.metadata(), access, () -> wake(name, "the member changed"));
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
      return unanswered(stored, connection, now, deadline, wake);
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
    MemberScope scope = connection.access().scope();
    String limits = scope.isLimited() ? StatusText.abbreviate(scope.describe()) : "";
    List<Condition> conditions = new ArrayList<>();
    conditions.add(Condition.of("Ready", true, "Connected", limits));
    connection.renewal().ifPresent(conditions::add);
    return Optional.of(
        new MemberStatus(
            conditions,
            connection.version().orElse(stored.kubernetesVersion()),
            clusterId.get(),
            connection.properties().orElse(stored.properties()),
            unsure ? stored.orphans() : orphans.stream().limit(MOST_ORPHANS_LISTED).toList(),
            unsure ? stored.orphanTotal() : orphans.size()));
  }

  private Optional<MemberStatus> unanswered(
      MemberStatus stored,
      MemberConnection connection,
      Instant now,
      Instant deadline,
      WakeTime wake) {
    Freshness freshness = connection.freshness();
    boolean young = now.isBefore(deadline);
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
    Optional<Validity> validity =
        connection.access().joined().map(joined -> joined.credential().validity());
    if (validity.filter(token -> token.hasExpired(now)).isPresent()) {
      String message =
          "Its token expired at %s; run lull join again. %s"
              .formatted(validity.get().expires(), cause);
      return Optional.of(
          stored.with(
              Condition.of("Ready", false, "TokenExpired", StatusText.abbreviate(message))));
    }
    validity.map(Validity::expires).filter(now::isBefore).ifPresent(wake::at);
    String message =
        validity.isPresent() && cause.contains("Unauthorized")
            ? "The member refuses its token; run lull join again. " + cause
            : cause;
    return Optional.of(
        stored.with(Condition.of("Ready", false, "Unreachable", StatusText.abbreviate(message))));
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
    MemberStatus stored = member.status();
    List<Condition> conditions =
        next.conditions().stream()
            .map(
                each ->
                    each.status().isEmpty()
                        ? each
                        : each.atGeneration(member.metadata().generation()))
            .toList();
    if (!context.status(next.with(conditions))) {
      return;
    }
    for (Condition condition : conditions) {
      String reason = condition.reason();
      if (reason.isEmpty()
          || stored.conditions().stream().anyMatch(last -> last.reason().equals(reason))) {
        continue;
      }
      if (condition.holds()) {
        context.event(reason, "Connected to Kubernetes " + next.kubernetesVersion());
      } else {
        context.warning(reason, condition.message());
      }
    }
    if (next.orphanTotal() > stored.orphanTotal()) {
      context.warning("Orphans", "Objects bear the marks of a placement that does not exist");
    }
  }
}
