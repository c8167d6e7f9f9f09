package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Listener;
import dev.lull.Loop;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Replicas that divide the keys among themselves. */
abstract class ShardContract extends Scenario {
  private static final int KEYS = 24;

  /** Who last reconciled each key, unless it has released it since. */
  private final Map<String, String> owners = new ConcurrentHashMap<>();

  private final List<String> overlaps = new CopyOnWriteArrayList<>();

  @Test
  void keysMoveOnAJoinAndALeaveWithNoWriteRepeated() throws Exception {
    IntStream.range(0, KEYS).forEach(i -> putWidget("w" + i));
    Step onAnotherThread =
        (widget, context) ->
            CompletableFuture.runAsync(
                    () ->
                        context
                            .cluster()
                            .status(widget, Widget.Status.noting("of " + widget.size())))
                .join();
    // So long that only a release can explain a hand-over.
    UnaryOperator<Manager.Builder> patient =
        builder ->
            withDerivedRights(
                builder
                    .timing(Timing.LEASE_DURATION, Duration.ofHours(1))
                    .timing(Timing.LEASE_RENEW_DEADLINE, PATIENCE));
    Manager first = ready(patient.apply(replica("first", server.kubeconfig(), onAnotherThread)));
    eventually().until(() -> audit.writes().size() == KEYS);

    Manager second = ready(patient.apply(replica("second", server.kubeconfig(), onAnotherThread)));
    eventually().until(() -> owners.containsValue("second"));
    second.awaitIdle(PATIENCE);
    IntStream.range(0, KEYS).forEach(i -> putWidget("w" + i, "{size: 2}"));
    eventually().until(() -> audit.writes().size() == 2 * KEYS);
    assertThat(owners).hasSize(KEYS).containsValues("first", "second");
    assertThat(overlaps).isEmpty();
    assertThat(first.health().leading()).isNotEqualTo(second.health().leading());

    first.close();
    eventually().until(() -> !owners.containsValue("first") && second.health().leading());
    second.awaitIdle(PATIENCE);
    assertThat(audit.writes()).hasSize(2 * KEYS).allMatch(write -> write.code() == 200);
  }

  @Test
  void aReplicaThatCannotRenewLosesItsKeysAndItsLateWrite() throws Exception {
    putWidget("a");
    Relay relay = httpRelay();
    CountDownLatch resume = new CountDownLatch(1);
    CompletableFuture<Boolean> lateWrite = new CompletableFuture<>();
    Step paused =
        (widget, context) -> {
          resume.await();
          try {
            lateWrite.complete(context.status(Json.object().put("foreign", "late")));
          } catch (ApiException refused) {
            lateWrite.completeExceptionally(refused);
          }
        };
    ready(replica("paused", relay.kubeconfig(), paused));
    eventually().until(() -> owners.containsKey("a"));

    Rule hung = relay.on(Match.write("leases")).inject(Fault.hang());
    Manager other =
        ready(
            replica(
                "other",
                server.kubeconfig(),
                (widget, context) -> context.status(Widget.Status.noting("other"))));
    eventually().until(() -> statusOf("a").has("note") && leases() == 1);
    hung.close();
    eventually().until(() -> leases() == 2);
    other.close();
    eventually().until(() -> leases() == 1);
    resume.countDown();

    // Holding the key again does not revive a reconcile that decided under the old grant.
    assertThatThrownBy(lateWrite::get).hasMessageContaining("Another shard");
    eventually().until(() -> statusOf("a").has("foreign"));
  }

  @Test
  void aShardIsReleasedAlthoughItsLastRenewalLandsLate() throws Exception {
    Relay relay = httpRelay();
    Manager manager =
        ready(
            replica("only", relay.kubeconfig(), (widget, context) -> {})
                .meters(meters)
                .timing(Timing.LEASE_RETRY, Duration.ofMinutes(30))
                .timing(Timing.LEASE_RENEW_DEADLINE, Duration.ofHours(1))
                .timing(Timing.LEASE_DURATION, Duration.ofHours(2)));
    eventually().until(() -> share(meters) == 1);
    Rule conflict = relay.on(Match.write("leases")).times(1).inject(Fault.status(409));

    manager.close();

    assertThat(conflict.hits()).isEqualTo(1);
    assertThat(claimants()).isZero();
  }

  @Test
  void whatChangedAfterAShardStoppedWorkingGoesFirstAtTheTakeOver() throws Exception {
    IntStream.range(0, KEYS).forEach(i -> putWidget("w" + i));
    Relay relay = httpRelay();
    List<String> order = new CopyOnWriteArrayList<>();
    ready(replica("cut off", relay.kubeconfig(), (widget, context) -> {}));
    Manager survivor =
        ready(
            replica(
                    "survivor",
                    server.kubeconfig(),
                    (widget, context) -> order.add(context.key().name()))
                .workers(1));
    eventually()
        .until(() -> owners.size() == KEYS && owners.containsValue("survivor") && claimants() == 2);
    survivor.awaitIdle(PATIENCE);
    List<String> others =
        owners.keySet().stream().filter(name -> !order.contains(name)).sorted().toList();
    List<String> edited = List.of(others.get(others.size() / 2), others.get(0));
    order.clear();

    relay.on(Match.path(".*")).inject(Fault.hang());
    edited.forEach(name -> putWidget(name, "{size: 3}"));

    eventually().until(() -> order.containsAll(others));
    assertThat(order).startsWith(edited.get(1), edited.get(0));
  }

  @Test
  void aLoopsKeysAndAConnectedClusterAreDividedToo() throws Exception {
    Multiset<String> done = ConcurrentHashMultiset.create();
    List<Manager> replicas = new ArrayList<>();
    for (String name : List.of("first", "second")) {
      replicas.add(
          ready(
              builder()
                  .sharding(namespace, "group")
                  .identity(name)
                  .timing(Timing.LEASE_RETRY, Duration.ofMillis(100))));
    }
    eventually().until(() -> claimants() == 2);
    for (Manager replica : replicas) {
      Loop.Task noting =
          key -> {
            done.add(key.name());
            return Outcome.done();
          };
      Loop loop = replica.cluster().loop("keys", 1, noting);
      IntStream.range(0, KEYS).forEach(i -> loop.trigger(Key.of("k" + i), "a test"));
      replica
          .cluster()
          .connect("east", server.kubeconfig().access())
          .loop("whole", 1, noting)
          .trigger(Key.of("east"), "a test");
    }
    eventually().until(() -> done.elementSet().size() == KEYS + 1);
    for (Manager replica : replicas) {
      replica.awaitIdle(PATIENCE);
    }
    assertThat(done).hasSize(KEYS + 1);

    replicas.get(0).close();

    // The survivor now does what it had left to the other.
    eventually().until(() -> done.size() > KEYS + 1);
  }

  @Test
  void onlyAConnectedClusterThatChangesHandsIsListedAgain() throws Exception {
    Function<MeterRegistry, Manager.Builder> replica =
        registry ->
            builder()
                .meters(registry)
                .sharding(namespace, "group")
                .timing(Timing.LEASE_RETRY, Duration.ofMillis(100));
    MeterRegistry others = new SimpleMeterRegistry();
    Manager survivor = ready(replica.apply(meters));
    Manager leaving = ready(replica.apply(others));
    eventually().until(() -> share(others) > 0 && share(others) + share(meters) == 1);
    Map<Manager, String> heldName = new ConcurrentHashMap<>();
    for (Manager each : List.of(survivor, leaving)) {
      Loop.Task noting =
          key -> {
            heldName.putIfAbsent(each, key.name());
            return Outcome.done();
          };
      Loop loop = each.cluster().loop("names", 1, noting);
      IntStream.range(0, KEYS).forEach(i -> loop.trigger(Key.of("c" + i + "x"), "a test"));
    }
    eventually().until(() -> heldName.size() == 2);
    Set<String> served = ConcurrentHashMap.newKeySet();
    for (String name : heldName.values()) {
      Cluster cluster = survivor.cluster().connect(name, server.kubeconfig().access());
      Cache<ConfigMap> cache = cluster.watch("test", configMaps.named(name), Listener.NONE);
      eventually().until(() -> cache.freshness().isCurrent());
      Loop.Task serving =
          key -> {
            served.add(name);
            return Outcome.done();
          };
      cluster.loop("whole", 1, serving).trigger(Key.of(name), "a test");
    }
    AuditLog afterwards = audit.mark();

    leaving.close();

    eventually().until(() -> served.size() == 2);
    survivor.awaitIdle(PATIENCE);
    assertThat(afterwards.lists())
        .singleElement()
        .satisfies(list -> assertThat(list.uri()).contains(heldName.get(leaving)));
  }

  @Test
  void shardsAndALeaderWaitForEachOtherAndForNoLeaseThatOnlyHasTheirLabel() throws Exception {
    putWidget("a");
    admin.apply(
        namespace,
        """
        apiVersion: coordination.k8s.io/v1
        kind: Lease
        metadata: {name: other, labels: {shard.lull.dev/group: group}}
        spec: {holderIdentity: other, leaseDurationSeconds: 86400}
        """);
    Function<String, Manager.Builder> replica =
        name -> replica(name, server.kubeconfig(), (widget, context) -> {});
    Manager leader = ready(replica.apply("leader").leaderElection(namespace, "group"));
    eventually().until(() -> owners.containsKey("a"));

    Manager shard = ready(replica.apply("shard"));
    assertThat(shard.health().problems()).singleElement().asString().contains("does not shard");
    assertThat(owners).containsEntry("a", "leader");
    leader.close();
    eventually().until(() -> owners.containsValue("shard"));

    Manager next = ready(replica.apply("next").leaderElection(namespace, "group"));
    assertThat(next.health().leading()).isFalse();
    assertThat(next.health().problems()).singleElement().asString().contains("shards hold it");
  }

  @Test
  void keysWithNoObjectAreTakenOverAndNoReconcileActsForEveryReplica() throws Exception {
    admin.apply(namespace, "{apiVersion: v1, kind: ConfigMap, metadata: {name: mapped}}");
    Set<String> gone = ConcurrentHashMap.newKeySet();
    CompletableFuture<Manager> manager = new CompletableFuture<>();
    Controller<Widget> controller =
        new Controller<>() {
          @Override
          public void declare(Declaration<Widget> declaration) {
            declaration.watches(ConfigMap.class, map -> List.of(key(map.metadata().name())));
          }

          @Override
          public void start(Cluster cluster, Loop loop) {
            loop.trigger(key("triggered"), "a test");
          }

          @Override
          public Outcome reconcile(Widget widget, Context<Widget> context) {
            try (Cluster east = context.cluster().connect("east", server.kubeconfig().access())) {
              assertThatThrownBy(() -> east.run(this)).hasMessageContaining("every replica");
            }
            assertThatThrownBy(() -> manager.join().namespaces(List.of()))
                .hasMessageContaining("readOnly()");
            context.status(Widget.Status.noting("refused"));
            return Outcome.done();
          }

          @Override
          public Outcome gone(Key key, Cluster cluster) {
            gone.add(key.name());
            return Outcome.done();
          }
        };
    manager.complete(
        ready(
            builder().sharding(namespace, "group").namespaces(List.of(namespace)).add(controller)));

    putWidget("a");

    eventually()
        .until(() -> gone.equals(Set.of("mapped", "triggered")) && statusOf("a").has("note"));
  }

  @Test
  void aBrokenNamespaceKeepsNoOtherFromBeingTakenOver() throws Exception {
    String broken = admin.newNamespace();
    IntStream.range(0, KEYS).forEach(i -> putWidget("w" + i));
    Relay relay = httpRelay();
    Function<String, Manager.Builder> replica =
        name -> {
          Controller<Widget> noting =
              new Controller<>() {
                @Override
                public Outcome reconcile(Widget widget, Context<Widget> context) {
                  owners.put(context.key().name(), name);
                  return Outcome.done();
                }
              };
          return builder(name.equals("survivor") ? relay.kubeconfig() : server.kubeconfig())
              .sharding(namespace, "group")
              .timing(Timing.LEASE_RETRY, Duration.ofMillis(100))
              .namespaces(List.of(namespace, broken))
              .add(noting);
        };
    ready(replica.apply("survivor"));
    Manager leaving = ready(replica.apply("leaving"));
    eventually().until(() -> owners.size() == KEYS && owners.containsValue("leaving"));

    relay.on(Match.path(".*/" + broken + "/.*")).inject(Fault.status(403));
    leaving.close();

    eventually().until(() -> !owners.containsValue("leaving"));
  }

  private Manager.Builder replica(String name, Kubeconfig kubeconfig, Step step) {
    return builder(kubeconfig)
        .sharding(namespace, "group")
        .timing(Timing.LEASE_RETRY, Duration.ofMillis(100))
        .timing(Timing.LEASE_RENEW_DEADLINE, Duration.ofMillis(1900))
        .timing(Timing.LEASE_DURATION, Duration.ofSeconds(2))
        .add(
            new Controller<Widget>() {
              @Override
              public void declare(Declaration<Widget> declaration) {
                declaration.reconciles(widgets);
              }

              @Override
              public Outcome reconcile(Widget widget, Context<Widget> context) throws Exception {
                String before = owners.put(context.key().name(), name);
                if (before != null && !before.equals(name) && widget.size() == 2) {
                  overlaps.add(context.key().name());
                }
                step.run(widget, context);
                return Outcome.done();
              }

              @Override
              public void released(Key key) {
                owners.remove(key.name(), name);
              }
            });
  }

  private static double share(MeterRegistry registry) {
    return registry.get("lull_shard_share").gauge().value();
  }

  private List<ObjectNode> shardLeases() {
    return admin.list("/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases").stream()
        .filter(lease -> lease.at("/metadata/labels").has("shard.lull.dev/group"))
        .toList();
  }

  private int leases() {
    return shardLeases().size();
  }

  private long claimants() {
    return shardLeases().stream()
        .filter(
            lease ->
                !lease.at("/metadata/annotations/shard.lull.dev~1slots").asString("").isEmpty())
        .count();
  }
}
