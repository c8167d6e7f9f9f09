package dev.lull.reliability.chaos;

import static com.google.common.base.Preconditions.checkState;
import static dev.lull.reliability.oracle.World.HUB;
import static dev.lull.reliability.oracle.World.MEMBERS;

import com.google.common.collect.Maps;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.oracle.World;
import dev.lull.reliability.stage.Agent;
import dev.lull.reliability.stage.Release;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Relay;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The agents at work on the stage, with a relay on every way from one cluster to another. */
final class Fleet implements AutoCloseable {
  private static final int LEASE_SECONDS = Integer.getInteger("chaos.lease", 5);
  static final Duration LEASE = Duration.ofSeconds(LEASE_SECONDS);

  /** Longer than the 4 s for which an edit waits for more. */
  private static final Duration ROLLOUT_BEGINS = Duration.ofSeconds(6);

  private static final List<String> FLAGS =
      List.of(
          "--lease-duration=" + LEASE_SECONDS + "s",
          "--lease-renew-deadline=" + LEASE_SECONDS * 900 + "ms",
          "--lease-retry=" + LEASE_SECONDS * 100 + "ms",
          "--request-timeout=30s",
          "--connect-deadline=5s");

  private final Stage stage = Stage.shared();
  private final Layout layout;
  private final Map<String, Relay> toMembers = new HashMap<>();
  private final List<Replica> replicas = new ArrayList<>();
  private final Map<String, Replica> memberAgents = new HashMap<>();
  private final Kubelet kubelet = new Kubelet(stage);
  private Release release;
  private Kubeconfig account;
  private boolean outdated;
  private int added;
  private int struck;

  private Fleet(Layout layout, Release release, boolean sharded) {
    this.layout = layout;
    this.release = release;
    stage.clear();
    account = stage.install(release, sharded);
    MEMBERS.forEach(member -> toMembers.put(member, Relay.tcp(stage.cluster(member))));
  }

  static Fleet start(Layout layout, Release release) {
    Fleet fleet = new Fleet(layout, release, layout.sharded());
    fleet.addReplicas();
    fleet.startPulling();
    return fleet;
  }

  /** One agent of the last release, which can neither shard nor be pulled from. */
  static Fleet startBeforeUpgrade(Layout layout) {
    Fleet fleet = new Fleet(layout, Release.previous(), false);
    fleet.outdated = true;
    fleet.addReplica(List.of());
    return fleet;
  }

  /**
   * As the chart does it: CRDs and roles first, and the new replicas start before the old stops.
   */
  void upgrade() {
    release = Release.CURRENT;
    outdated = false;
    account = stage.install(release, layout.sharded());
    addReplicas();
    Stage.patiently("the new replicas have started")
        .failFast(this::supervise)
        .until(() -> replicas.stream().allMatch(Replica::hasStarted));
    retireReplica();
  }

  /** Joins the members that are to pull, or switches them, and starts their agents. */
  void startPulling() {
    for (String member : layout.pulling()) {
      Relay toHub = Relay.tcp(stage.cluster(HUB));
      Kubeconfig own = stage.joinPulling(member, toHub.url(), layout.backend());
      toMembers.remove(member).close();
      memberAgents.put(
          member, new Replica(member, toHub, own, launch(List.of("--controllers=member"))));
    }
  }

  private Agent.Launch launch(List<String> more) {
    List<String> flags = Stream.concat(FLAGS.stream(), more.stream()).toList();
    return new Agent.Launch(release, layout.backend(), "-Xmx256m", flags);
  }

  /** Whether it runs a release that has bundles and stages. */
  boolean isUpToDate() {
    return !outdated;
  }

  Kubelet kubelet() {
    return kubelet;
  }

  Stage stage() {
    return stage;
  }

  Layout layout() {
    return layout;
  }

  /** Gives the hub its MemberCluster, and the kubeconfig of a pushed member. */
  void join(String member) {
    if (toMembers.containsKey(member)) {
      stage.storeKubeconfig(member, kubeconfig(member).text());
    }
    enrol(member);
  }

  /** Makes its MemberCluster, or resets it. */
  void enrol(String member) {
    if (toMembers.containsKey(member)) {
      stage.enrol(member);
    } else {
      stage.enrolPulling(member);
    }
  }

  Kubeconfig kubeconfig(String cluster) {
    return toMembers.containsKey(cluster)
        ? toMembers.get(cluster).kubeconfig()
        : stage.cluster(cluster).kubeconfig();
  }

  /** Stores a kubeconfig with the token of another ServiceAccount. */
  void rotate(String member, String user) {
    TestCluster cluster = stage.cluster(member);
    cluster
        .admin()
        .apply(
            """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRoleBinding
            metadata: {name: fleet}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
            subjects: [{kind: Group, name: "system:serviceaccounts:default"}]
            """);
    String token = cluster.kubeconfig("default", user).token();
    stage.storeKubeconfig(member, kubeconfig(member).withToken(token).text());
  }

  void supervise() {
    agents().forEach(Replica::supervise);
  }

  private List<Replica> agents() {
    return Stream.concat(replicas.stream(), memberAgents.values().stream()).toList();
  }

  /**
   * Makes an edit, and waits for a member's Deployment to change, but not long: another outage may
   * be in the way.
   */
  List<Step> setToWork(Step edit) {
    AtomicReference<Map<Address, JsonNode>> before = new AtomicReference<>();
    Runnable begin =
        () -> {
          before.set(deploymentSpecs());
          edit.action().run();
        };
    Runnable await =
        () -> {
          try {
            Stage.patiently("a rollout")
                .atMost(ROLLOUT_BEGINS)
                .until(() -> !deploymentSpecs().equals(before.get()));
          } catch (ConditionTimeoutException e) {
            throw new IllegalStateException("none did", e);
          }
        };
    return List.of(
        new Step(edit.kind(), edit.detail(), begin),
        new Step("wait", "for a rollout to begin", await));
  }

  private Map<Address, JsonNode> deploymentSpecs() {
    World deployments =
        stage.journal().now(it -> it.kind().equals("Deployment") && MEMBERS.contains(it.cluster()));
    return Maps.transformValues(deployments.objects(), deployment -> deployment.path("spec"));
  }

  void killReplica() {
    victim().kill();
  }

  void replaceKilled() {
    replicas.forEach(Replica::replaceIfKilled);
  }

  void pauseReplica() {
    victim().pause();
  }

  /** Waits until another replica has its work, which may need the outages that remain to end. */
  void resumeDeposed() {
    for (Replica replica : replicas) {
      if (replica.isPaused()) {
        try {
          Stage.patiently("another replica has taken over")
              .atMost(LEASE.multipliedBy(3))
              .until(() -> leases().stream().noneMatch(replica::holds));
        } catch (ConditionTimeoutException e) {
          throw new IllegalStateException("its Lease ran out, but no other replica took it", e);
        } finally {
          replica.resume();
        }
      }
    }
  }

  void starveReplica() {
    victim().starve();
  }

  void feedStarved() {
    replicas.forEach(Replica::feedIfStarved);
  }

  /** Until {@link #replaceKilled}. */
  void stopReplicas() {
    replicas.forEach(Replica::stop);
  }

  private void addReplicas() {
    for (int i = 0; i < layout.replicas(); i++) {
      addReplica();
    }
  }

  void addReplica() {
    addReplica(List.of("--shard=" + layout.sharded()));
  }

  private void addReplica(List<String> flags) {
    Relay toHub = Relay.tcp(stage.cluster(HUB));
    String name = "chaos" + ++added;
    replicas.add(new Replica(name, toHub, account.withServer(toHub.url()), launch(flags)));
  }

  /** Stops the oldest replica that runs, for good. */
  void retireReplica() {
    try (Replica oldest =
        replicas.stream().filter(Replica::isRunning).findFirst().orElse(replicas.get(0))) {
      replicas.remove(oldest);
      if (oldest.isRunning()) {
        oldest.stop();
      }
    }
  }

  /** The agent of a member that pulls. */
  Replica agentOf(String member) {
    return memberAgents.get(member);
  }

  /** Waits until a member is not Ready, but not long: another outage may be in the way. */
  void reconnectOnceMissed(String member) {
    Address address = new Address(HUB, "MemberCluster", "", member);
    try {
      Stage.patiently(member + " is missed")
          .atMost(Duration.ofSeconds(10))
          .until(() -> stage.journal().find(address).filter(World::isReady).isEmpty());
    } catch (ConditionTimeoutException e) {
      throw new IllegalStateException("it is back before the hub has missed it", e);
    } finally {
      heal(member);
    }
  }

  /** The way between the hub and a member, in either direction, or one replica's way to the hub. */
  Relay wayTo(String cluster) {
    if (cluster.equals(HUB)) {
      return victim().toHub;
    }
    return toMembers.containsKey(cluster) ? toMembers.get(cluster) : agentOf(cluster).toHub;
  }

  void heal(String cluster) {
    if (cluster.equals(HUB)) {
      replicas.forEach(replica -> replica.toHub.heal());
    } else {
      wayTo(cluster).heal();
    }
  }

  /** The leader, or each shard in turn. If none of them runs, the replica that is next. */
  private Replica victim() {
    supervise();
    List<Replica> running = replicas.stream().filter(Replica::isRunning).toList();
    checkState(!running.isEmpty(), "no replica runs");
    List<Replica> working =
        running.stream().filter(replica -> leases().stream().anyMatch(replica::holds)).toList();
    return working.isEmpty() ? running.get(0) : working.get(struck++ % working.size());
  }

  /** The leader's Lease, or those of the shards. */
  private Collection<ObjectNode> leases() {
    return stage
        .journal()
        .now(
            address ->
                address.cluster().equals(HUB)
                    && address.kind().equals("Lease")
                    && address.namespace().equals(Stage.SYSTEM)
                    && address.name().matches(layout.sharded() ? "lull-.+" : "lull"))
        .objects()
        .values();
  }

  /**
   * Whether every agent is past its start, and the leader or each shard has renewed its Lease since
   * this time.
   */
  boolean isLedSince(Instant time) {
    Collection<ObjectNode> leases = leases();
    return agents().stream().allMatch(Replica::hasStarted)
        && leases.size() == (layout.sharded() ? replicas.size() : 1)
        && leases.stream()
            .allMatch(lease -> Instant.parse(lease.at("/spec/renewTime").asString()).isAfter(time));
  }

  @Override
  public void close() {
    kubelet.close();
    agents().forEach(Replica::close);
    toMembers.values().forEach(Relay::close);
  }
}
