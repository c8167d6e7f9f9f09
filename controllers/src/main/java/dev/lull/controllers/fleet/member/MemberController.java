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
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.remote.BatchWriter;
import dev.lull.controllers.fleet.remote.RemoteObjects;
import dev.lull.controllers.fleet.remote.RemoteReports;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.model.Change;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves each MemberCluster in its mode, and reports how it stands. */
public final class MemberController implements Controller<MemberCluster> {
  private static final String BY_SECRET = "secret";

  private static final String HAS_ORPHANS = "has-orphans";
  private static final String IS_DOUBLE = "is-double";

  private final FleetSettings settings;
  private final Dispatcher dispatcher;
  private final RemoteReports reports;
  private final boolean sharded;

  private @Nullable Caches caches;
  private @Nullable Parts parts;
  private @Nullable PushedMembers pushed;
  private @Nullable PullingMembers pulling;

  /**
   * Hands the members that it serves to this dispatcher.
   *
   * @param sharded whether other replicas need the reports of pushed members
   */
  public MemberController(
      FleetSettings settings, Dispatcher dispatcher, RemoteReports reports, boolean sharded) {
    this.settings = settings;
    this.dispatcher = dispatcher;
    this.reports = reports;
    this.sharded = sharded;
  }

  private record Caches(
      Cache<MemberCluster> members,
      Cache<RawObject> secrets,
      Cache<RawObject> leases,
      Cache<RawObject> hubIdentity) {}

  /** What serving a member takes, in either mode. */
  record Parts(
      Cluster hub,
      Loop loop,
      FleetSettings settings,
      boolean sharded,
      Supplier<String> hubId,
      Cache<RawObject> secrets,
      Predicate<String> placementExists,
      ClusterClaims claims,
      Dispatcher dispatcher,
      RemoteObjects objects,
      RemoteReports reports,
      BatchWriter batches) {
    void wake(String member, String cause) {
      loop.trigger(Key.of(member), cause);
    }
  }

  @Override
  public void declare(Declaration<MemberCluster> declaration) {
    declaration.name("fleet-members");
    Declared<MemberCluster> members =
        declaration.reconciles(
            Source.of(MemberCluster.class)
                .indexedBy(
                    BY_SECRET,
                    member ->
                        Stream.ofNullable(member.spec().kubeconfigSecret())
                            .map(MemberCluster.SecretReference::name)
                            .toList())
                .indexedBy(ClusterClaims.BY_CLUSTER, member -> List.of(member.status().clusterId()))
                .indexedBy(IS_DOUBLE, member -> List.of(String.valueOf(isDouble(member))))
                .indexedBy(
                    HAS_ORPHANS,
                    member -> List.of(String.valueOf(member.status().orphanTotal() > 0))));
    // A member may be refused as another's double, or accepted once that has left.
    declaration
        .watches(
            Source.of(Source.of(MemberCluster.class).kind()),
            member -> rivals(members.raw(), member))
        .filter(
            change ->
                change.after() == null
                    || (change.before() != null
                        && !clusterOf(change.before()).equals(clusterOf(change.object()))));
    Declared<RawObject> secrets =
        declaration
            .watches(
                StateSecrets.source(settings.namespace()),
                secret ->
                    Stream.concat(
                            keys(members.raw().byIndex(BY_SECRET, secret.name())).stream(),
                            owner(secret).stream())
                        .toList())
            .filter(MemberController::isNoReport)
            .writable();
    Declared<RawObject> leases =
        declaration
            .watches(RemoteReports.leasesIn(settings.namespace()), MemberController::owner)
            .filter(MemberController::comesOrGoes)
            .writable();
    declaration.balanceShards();
    declaration.needs(RbacRule.of("", "namespaces", "get"));
    declaration.needs(RbacRule.of("", "secrets", "get").inNamespace(settings.namespace()));
    declaration.needs(
        RbacRule.of("", "configmaps", "list", "watch")
            .inNamespace(settings.namespace())
            .named(ProxyRoutes.NAME));
    Stream.of("clusterresourceplacements", "resourceplacements")
        .forEach(
            resource -> declaration.needs(RbacRule.of(FleetApi.GROUP, resource, "list", "watch")));
    caches = new Caches(members, secrets, leases, declaration.reads(ServedMember.KUBE_SYSTEM));
  }

  private static boolean isDouble(MemberCluster member) {
    return member.status().conditions().stream()
        .anyMatch(it -> it.reason().equals("AlreadyJoined"));
  }

  private static String clusterOf(RawObject member) {
    return member.tree().at("/status/clusterId").asString("");
  }

  private static List<Key> rivals(Cache<RawObject> members, RawObject member) {
    String cluster = clusterOf(member);
    return Stream.concat(
            members.byIndex(IS_DOUBLE, "true").stream(),
            members.byIndex(ClusterClaims.BY_CLUSTER, cluster).stream()
                .filter(any -> !cluster.isEmpty()))
        .map(RawObject::key)
        .filter(key -> !key.equals(member.key()))
        .toList();
  }

  private static List<Key> owner(RawObject object) {
    return RemoteObjects.memberOf(object).map(Key::of).stream().toList();
  }

  /** What a report says comes by way of {@link RemoteReports}. */
  private static boolean isNoReport(Change change) {
    return comesOrGoes(change)
        || RemoteObjects.memberOf(change.object())
            .map(PullNames::report)
            .filter(change.object().name()::equals)
            .isEmpty();
  }

  private static boolean comesOrGoes(Change change) {
    return change.before() == null || change.after() == null || change.object().terminating();
  }

  private static List<Key> keys(List<RawObject> objects) {
    return objects.stream().map(RawObject::key).toList();
  }

  @Override
  public void start(Cluster hub, Loop loop) {
    Caches declared = requireNonNull(caches);
    Cache<RawObject> members = declared.members().raw();
    KnownPlacements placements =
        new KnownPlacements(
            hub,
            // A placement that returns has its objects back.
            change ->
                keys(members.byIndex(HAS_ORPHANS, "true"))
                    .forEach(key -> loop.trigger(key, change)),
            () ->
                keys(members.all())
                    .forEach(key -> loop.triggerInBackground(key, "the placements are known")));
    Parts made =
        new Parts(
            hub,
            loop,
            settings,
            sharded,
            Suppliers.memoize(() -> HubId.establish(hub, settings)),
            declared.secrets(),
            placements::mayExist,
            new ClusterClaims(declared.members(), declared.hubIdentity()),
            dispatcher,
            new RemoteObjects(hub, declared.secrets(), declared.leases(), settings.namespace()),
            reports,
            reports.newWriter(hub));
    parts = made;
    pushed = new PushedMembers(made);
    pulling = new PullingMembers(made);
    reports.listen(name -> made.wake(name, "the member has been heard, or has not"));
    made.batches()
        .members()
        .forEach(
            name -> loop.triggerInBackground(Key.of(name), "the member has reports on the hub"));
  }

  @Override
  public void stop() {
    requireNonNull(pushed).deleteTokens();
  }

  @Override
  public Outcome reconcile(MemberCluster member, Context<MemberCluster> context) {
    if (context.object().terminating()) {
      return gone(context.key(), context.cluster());
    }
    String name = member.metadata().name();
    boolean pulls = member.spec().pulls();
    // The other mode has ended before this one begins, so the two never write at once.
    if (pulls) {
      requireNonNull(pushed).leave(name);
    } else {
      requireNonNull(pulling).leave(name);
    }
    requireNonNull(parts).objects().keep(name, pulls);
    if (pulls || !sharded) {
      parts.batches().clear(name);
    }
    WakeTime wake = new WakeTime();
    Optional<MemberStatus> status;
    try {
      status =
          pulls
              ? requireNonNull(pulling).observe(member, wake)
              : requireNonNull(pushed).observe(member, wake);
    } catch (RefusedException e) {
      status = e.isDecided() ? Optional.of(member.status().with(e.condition())) : Optional.empty();
    }
    if (!status.orElse(member.status()).ready()) {
      // Or they would count again when it returns, however long it has been away.
      parts.batches().clear(name);
    }
    status.ifPresent(next -> report(member, next, context));
    return wake.outcome(context.cluster().clock().instant());
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    released(key);
    requireNonNull(parts).objects().keep(key.name(), /* pulls= */ false);
    parts.batches().clear(key.name());
    return Outcome.done();
  }

  @Override
  public void released(Key key) {
    requireNonNull(pushed).leave(key.name());
    requireNonNull(pulling).leave(key.name());
    // One of them may have been refused for a claim that was only in memory.
    requireNonNull(caches).members().raw().byIndex(IS_DOUBLE, "true").stream()
        .filter(other -> !other.key().equals(key))
        .forEach(other -> requireNonNull(parts).wake(other.name(), "another member has left"));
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
