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
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.delivery.Courier;
import dev.lull.controllers.fleet.delivery.Dispatch;
import dev.lull.controllers.fleet.delivery.Messages;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.watch.Alarm;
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

/** Keeps one link to each MemberCluster, and reports how it stands. */
public final class MemberController implements Controller<MemberCluster> {
  private static final String BY_SECRET = "secret";
  private static final String BY_MARK = "mark";
  private static final String HAS_ORPHANS = "has-orphans";
  private static final int MOST_ORPHANS_LISTED = 20;
  private static final Condition CONNECTED = Condition.of("Ready", true, "Connected", "");

  private final FleetSettings settings;
  private final Dispatch dispatch;
  private final Map<String, Link> links = new ConcurrentHashMap<>();

  /** Which member serves each cluster. Status says so too, but only once it is written. */
  private final Map<String, String> claims = new ConcurrentHashMap<>();

  private @Nullable Caches caches;
  private @Nullable Loop loop;
  private Supplier<String> hubId = () -> "";

  /** Hands the members that it connects to this dispatch. */
  public MemberController(FleetSettings settings, Dispatch dispatch) {
    this.settings = settings;
    this.dispatch = dispatch;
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
            declaration.reads(Link.KUBE_SYSTEM),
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
    Alarm alarm = new Alarm();
    Optional<MemberStatus> status;
    try {
      status = observe(member, link(member, context.cluster()), alarm);
    } catch (RefusedException e) {
      Link link = links.get(name);
      if (link != null && !link.acceptedId().isEmpty()) {
        close(name);
      }
      status = Optional.of(member.status().with(e.condition()));
    }
    status.ifPresent(next -> report(member, next, context));
    return alarm.outcome();
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    close(key.name());
    // One of them may have been refused as this member's double.
    links.keySet().forEach(name -> wake(name, "another member has left"));
    return Outcome.done();
  }

  private void wake(String member, String cause) {
    requireNonNull(loop).trigger(Key.of(member), cause);
  }

  /** The link for the member's kubeconfig as it is now. An earlier one has ended by then. */
  private Link link(MemberCluster member, Cluster hub) throws RefusedException {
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
    Link link = links.get(name);
    if (link == null || !link.isFor(member.metadata(), kubeconfig)) {
      close(name);
      link = new Link(hub, member.metadata(), kubeconfig, () -> wake(name, "the member changed"));
      links.put(name, link);
    }
    return link;
  }

  private void close(String name) {
    Link link = links.remove(name);
    if (link != null) {
      link.close(dispatch);
    }
    claims.values().remove(name);
  }

  /** The status to store; empty while the stored one stands. */
  private Optional<MemberStatus> observe(MemberCluster member, Link link, Alarm alarm)
      throws RefusedException {
    MemberStatus stored = member.status();
    Instant deadline = link.opened().plus(settings.intervals().connectDeadline());
    boolean young = Instant.now().isBefore(deadline);
    Optional<String> clusterId = link.clusterId();
    if (clusterId.isEmpty()) {
      return unanswered(stored, link, young, deadline, alarm);
    }
    accept(member, clusterId.get());
    Courier courier = link.serve(clusterId.get(), hubId.get(), settings, dispatch);
    if (young && link.isSettling()) {
      alarm.at(deadline);
      return Optional.empty();
    }
    List<ObjectId> orphans = courier.orphans(this::placementExists);
    // At first, the kinds that the missing ones are of may just not be watched yet.
    boolean unsure = young && !link.hasFoundAll(orphans.size(), stored.orphanTotal());
    if (unsure) {
      alarm.at(deadline);
    }
    return Optional.of(
        new MemberStatus(
            List.of(CONNECTED),
            link.version().orElse(stored.kubernetesVersion()),
            clusterId.get(),
            link.properties().orElse(stored.properties()),
            unsure ? stored.orphans() : orphans.stream().limit(MOST_ORPHANS_LISTED).toList(),
            unsure ? stored.orphanTotal() : orphans.size()));
  }

  private Optional<MemberStatus> unanswered(
      MemberStatus stored, Link link, boolean young, Instant deadline, Alarm alarm) {
    Freshness freshness = link.freshness();
    boolean starting = young && link.acceptedId().isEmpty();
    boolean stands =
        switch (freshness.state()) {
          case SYNCING -> starting;
          case CATCHING_UP -> true;
          default -> starting && stored.ready();
        };
    if (stands) {
      if (young) {
        alarm.at(deadline);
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
        stored.with(Condition.of("Ready", false, "Unreachable", Messages.shorten(cause))));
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
    Link link = links.get(name);
    return link == null ? "" : link.acceptedId();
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
