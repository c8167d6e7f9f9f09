package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.HUB;
import static dev.lull.reliability.oracle.World.MEMBERS;

import com.google.common.collect.Maps;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.oracle.World;
import dev.lull.reliability.stage.Agent;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Relay;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionTimeoutException;

/** The agent's replicas at work on the stage, with a relay on every way that they take. */
final class Fleet implements AutoCloseable {
  private static final Address LEASE = new Address(HUB, "Lease", Stage.SYSTEM, "lull");
  private static final int LEASE_SECONDS = Integer.getInteger("chaos.lease", 3);
  private static final List<String> FLAGS =
      List.of(
          "--lease-duration=" + LEASE_SECONDS + "s",
          "--lease-renew-deadline=" + LEASE_SECONDS * 900 + "ms",
          "--lease-retry=" + LEASE_SECONDS * 100 + "ms",
          "--request-timeout=30s",
          "--connect-deadline=5s");

  private final Stage stage = Stage.shared();
  private final Agent.Launch launch;
  private final Map<String, Relay> toMembers;
  private final List<Replica> replicas;
  private final Kubelet kubelet = new Kubelet(stage);

  private enum State {
    RUNNING,
    PAUSED,
    KILLED
  }

  private final class Replica {
    final String name;
    final Relay toHub = Relay.tcp(stage.cluster(HUB));
    State state;
    Agent agent;

    Replica(String name) {
      this.name = name;
      start();
    }

    void start() {
      agent = new Agent(name, toHub.kubeconfig(), launch);
      state = State.RUNNING;
    }
  }

  Fleet(String backend, String classPath, int size) {
    launch = new Agent.Launch(backend, 256, classPath, FLAGS);
    stage.clear();
    toMembers = Maps.toMap(MEMBERS, member -> Relay.tcp(stage.cluster(member)));
    replicas = IntStream.rangeClosed(1, size).mapToObj(i -> new Replica("chaos" + i)).toList();
  }

  Stage stage() {
    return stage;
  }

  String backend() {
    return launch.backend();
  }

  Kubeconfig kubeconfig(String cluster) {
    return cluster.equals(HUB)
        ? stage.cluster(HUB).kubeconfig()
        : toMembers.get(cluster).kubeconfig();
  }

  /** Stores a kubeconfig with the token of another ServiceAccount. */
  void rotate(String member, String account) {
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
    String token = cluster.kubeconfig("default", account).token();
    stage.storeKubeconfig(member, kubeconfig(member).withToken(token).text());
  }

  /** Starts again a replica that found the hub down as it started. No other may end unasked. */
  void supervise() {
    for (Replica replica : replicas) {
      if (replica.state != State.KILLED && !replica.agent.isAlive()) {
        if (replica.agent.hasStarted()) {
          replica.agent.assertAlive();
        }
        replica.start();
      }
    }
  }

  /** Waits for a member's Deployment to change, but not long: another outage may be in the way. */
  Step awaitWork() {
    return new Step(
        "wait",
        "for a rollout to begin",
        () -> {
          World before = deployments();
          try {
            Stage.patiently("a rollout")
                .atMost(Duration.ofMillis(400L * LEASE_SECONDS))
                .until(() -> !deployments().objects().equals(before.objects()));
          } catch (ConditionTimeoutException e) {
            throw new IllegalStateException("none did", e);
          }
        });
  }

  private World deployments() {
    return stage
        .journal()
        .now(address -> address.kind().equals("Deployment") && MEMBERS.contains(address.cluster()));
  }

  void killLeader() {
    Replica leader = leader();
    leader.agent.close();
    leader.state = State.KILLED;
  }

  void replaceKilled() {
    replicas.stream().filter(replica -> replica.state == State.KILLED).forEach(Replica::start);
  }

  void pauseLeader() {
    Replica leader = leader();
    leader.agent.pause();
    leader.state = State.PAUSED;
  }

  /** Waits until the other replica has the Lease, which may need the outages that remain to end. */
  void resumeDeposed() {
    for (Replica replica : replicas) {
      if (replica.state == State.PAUSED) {
        try {
          Stage.patiently("another replica leads")
              .atMost(Duration.ofSeconds(3L * LEASE_SECONDS))
              .until(() -> !holder().equals(Optional.of(replica)));
        } catch (ConditionTimeoutException e) {
          throw new IllegalStateException("its Lease ran out, but no other replica took it", e);
        } finally {
          replica.agent.resume();
          replica.state = State.RUNNING;
        }
      }
    }
  }

  Relay wayTo(String cluster) {
    return cluster.equals(HUB) ? leader().toHub : toMembers.get(cluster);
  }

  void heal(String cluster) {
    if (cluster.equals(HUB)) {
      replicas.forEach(replica -> replica.toHub.heal());
    } else {
      toMembers.get(cluster).heal();
    }
  }

  /** The Lease's holder if it runs, and else the replica that is next. */
  private Replica leader() {
    supervise();
    return holder()
        .filter(replica -> replica.state == State.RUNNING)
        .or(() -> replicas.stream().filter(replica -> replica.state == State.RUNNING).findFirst())
        .orElseThrow(() -> new IllegalStateException("no replica runs"));
  }

  private Optional<Replica> holder() {
    String identity =
        stage
            .journal()
            .find(LEASE)
            .map(lease -> lease.at("/spec/holderIdentity").asString(""))
            .orElse("");
    return replicas.stream().filter(replica -> identity.startsWith(replica.name + ":")).findFirst();
  }

  /** Whether every replica is past its start, and one has renewed the Lease since this time. */
  boolean isLedSince(Instant time) {
    return replicas.stream().allMatch(replica -> replica.agent.hasStarted())
        && stage
            .journal()
            .find(LEASE)
            .filter(lease -> Instant.parse(lease.at("/spec/renewTime").asString()).isAfter(time))
            .isPresent();
  }

  @Override
  public void close() {
    kubelet.close();
    for (Replica replica : replicas) {
      replica.agent.close();
      replica.toHub.close();
    }
    toMembers.values().forEach(Relay::close);
  }
}
