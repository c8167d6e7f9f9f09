package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import java.time.Duration;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Replicas that divide the placements and the members. */
class ShardTest extends FleetScenario {
  private static final Consumer<Agent.Settings> SHARDS =
      settings -> {
        settings.replicas = 3;
        settings.connectDeadline = Duration.ofSeconds(3);
      };

  private List<Placed> placeEach(int count, String spec) {
    placeNamespace("").awaitReady();
    IntStream.range(0, count).forEach(number -> hub.putConfig("c" + number, "one"));
    return IntStream.range(0, count)
        .mapToObj(
            number ->
                placement(
                    "ResourcePlacement",
                    "p" + number,
                    selector("ConfigMap", "name: c" + number),
                    spec))
        .toList();
  }

  private static boolean serves(Agent replica, Side member) {
    return replica.meters.getMeters().stream()
        .anyMatch(meter -> member.name().equals(meter.getId().getTag("cluster")));
  }

  private static long decided(Agent replica, List<Placed> placements) {
    return placements.stream()
        .filter(
            it ->
                replica.manager.explain(it.key()).stream()
                    .anyMatch(
                        each ->
                            each.loop().equals("fleet-placements") && !each.reconciles().isEmpty()))
        .count();
  }

  private List<String> reportBatches() {
    return system.list("Secret").stream()
        .map(secret -> secret.at("/metadata/name").asString())
        .filter(name -> name.startsWith("lull-reports-"))
        .toList();
  }

  private void awaitDivided() {
    eventually(
        () -> {
          List<ObjectNode> leases =
              system
                  .admin()
                  .list("/apis/coordination.k8s.io/v1/namespaces/" + Agent.NAMESPACE + "/leases");
          assertThat(
                  leases.stream()
                      .map(
                          lease ->
                              lease.at("/metadata/annotations/shard.lull.dev~1slots").asString(""))
                      .map(slots -> BitSet.valueOf(Base64.getDecoder().decode(slots)).cardinality())
                      .filter(count -> count > 0))
              .hasSize(testbed.replicas().size())
              .satisfies(
                  counts -> assertThat(counts.stream().mapToInt(it -> it).sum()).isEqualTo(1_024));
          members.forEach(
              member ->
                  assertThat(testbed.replicas()).filteredOn(it -> serves(it, member)).hasSize(1));
          assertThat(testbed.replicas())
              .allMatch(it -> members.stream().anyMatch(member -> serves(it, member)));
        });
  }

  @Test
  void replicasDivideTheWorkAndAHandOverWritesNothing() {
    restart(SHARDS);
    awaitDivided();
    List<Placed> all = placeEach(12, "");
    all.forEach(Placed::awaitReady);
    assertThat(testbed.replicas().stream().mapToLong(it -> decided(it, all)).sum()).isEqualTo(12);
    assertQuiet();
    List<AuditLog> logs = markAll();

    testbed.stop(
        testbed.replicas().stream().filter(it -> serves(it, east)).findFirst().orElseThrow());
    awaitDivided();
    awaitRest();

    logs.forEach(AuditLog::assertNoWrites);
    reportBatches().forEach(name -> system.delete("Secret", name));
    eventually(() -> assertThat(reportBatches()).hasSize(2));
    IntStream.range(0, 12).forEach(number -> hub.putConfig("c" + number, "two"));
    IntStream.range(0, 12)
        .forEach(number -> members.forEach(it -> it.awaitConfig("c" + number, "two")));
    all.forEach(Placed::deleteAndWait);
    members.forEach(member -> assertThat(member.list("ConfigMap")).isEmpty());
  }

  @Test
  @Tag("long")
  void reportsSurviveARestartUnwrittenAndGoWithTheirMembersOrWithSharding() {
    restart(SHARDS);
    awaitDivided();
    hub.putConfig("config", "one");
    place("", "ConfigMap").awaitReady();
    awaitRest();

    List<AuditLog> logs = markAll();
    restart(SHARDS);
    awaitDivided();
    awaitRest();
    logs.forEach(AuditLog::assertNoWrites);
    List<String> earlier = reportBatches();
    assertThat(earlier).isNotEmpty();

    hub.putConfig("config", "two");
    members.forEach(member -> member.awaitConfig("config", "two"));
    eventually(() -> assertThat(reportBatches()).hasSize(3).doesNotContainAnyElementsOf(earlier));

    testbed.leave(east.name());
    eventually(() -> assertThat(reportBatches()).hasSize(2));
    restart();
    eventually(() -> assertThat(reportBatches()).isEmpty());
  }

  @Test
  @Tag("long")
  void theReportsOfAMemberThatLosesItsWorkerAreTakenBack() {
    restart(SHARDS);
    awaitDivided();
    hub.putConfig("config", "one");
    Placed placed = place("", "ConfigMap").awaitReady();
    eventually(() -> assertThat(reportBatches()).hasSize(3));

    system.delete("Secret", east.name());

    eventually(() -> assertThat(reportBatches()).hasSize(2));
    testbed.join(east);
    eventually(() -> assertThat(reportBatches()).hasSize(3));
    placed.awaitReady();
  }

  @Test
  @Tag("long")
  void aRolloutGoesOnWithoutAMemberThatFellSilentBeforeItsFirstWrite() {
    restart(SHARDS);
    Relay relay = intercept(east);
    awaitDivided();
    hub.putConfig("config", "one");
    place("strategy: {rollingUpdate: {maxUnavailable: 1, unreachableGraceSeconds: 2}}", "ConfigMap")
        .awaitReady();
    Rule unanswered = relay.on(Match.write("configmaps")).inject(Fault.hang());

    hub.putConfig("config", "two");
    eventually(() -> assertThat(unanswered.hits()).isPositive());
    relay.refuse();

    north.awaitConfig("config", "two");
    west.awaitConfig("config", "two");
  }

  @Test
  @Tag("long")
  void aRolloutGetsPastARevisionThatOnlyTheMembersReplicasHadRead() {
    Relay relay = relayTo(hub);
    restart(relay.kubeconfig(), SHARDS);
    awaitDivided();
    hub.putConfig("config", "one");
    Placed placed = place("", "ConfigMap", "Deployment").awaitReady();
    hub.apply("Deployment", "web", workload("web:1", 1));
    placed.awaitCondition("Applied", "RollingOut", "it waits for member east");
    Agent decider =
        testbed.replicas().stream()
            .filter(
                it ->
                    it.manager.explain(placed.key()).stream()
                        .anyMatch(
                            each ->
                                each.loop().equals("fleet-cluster-placements")
                                    && !each.reconciles().isEmpty()))
            .findFirst()
            .orElseThrow();

    try (Rule noRepair =
        relay
            .on(Match.write("secrets").and(Match.path(".*/lull-[0-9a-f]+-[0-9a-f]+-0")))
            .inject(Fault.status(500))) {
      placed.storedSecrets().stream()
          .filter(secret -> !secret.equals(placed.recordSecret()))
          .forEach(secret -> system.delete("Secret", secret));
      testbed.stop(decider);
    }

    placed.awaitCondition("Ready", "RevisionUnreadable", "is missing");
    List.of(east, north, west).forEach(member -> member.makeAvailable("Deployment", "web"));
    placed.awaitReady();
  }

  @Test
  @Tag("long")
  void oneBudgetHoldsOverPushedAndPullingMembersThroughHandOvers() {
    restart(SHARDS);
    testbed.pull(west, hub.cluster().kubeconfig());
    hub.apply("Deployment", "web", workload("good", 1));
    Placed placed = place("", "Deployment");
    members.forEach(member -> member.makeAvailable("Deployment", "web"));
    placed.awaitReady();

    hub.apply("Deployment", "web", workload("bad", 1));
    east.awaitText("Deployment", "web", Side.IMAGE, "bad");
    List<AuditLog> others =
        List.of(north.mark(), west.mark().where(it -> !it.uri().contains(Agent.NAMESPACE)));
    Agent.Settings settings = new Agent.Settings();
    SHARDS.accept(settings);
    for (Agent replica : testbed.replicas()) {
      testbed.stop(replica);
      testbed.addShard(hub.cluster().kubeconfig(), settings);
      placed.awaitCondition("Applied", "RollingOut", "it waits for member east: Deployment");
    }
    awaitRest();
    others.forEach(AuditLog::assertNoWrites);

    for (Side member : List.of(east, north, west)) {
      member.awaitText("Deployment", "web", Side.IMAGE, "bad");
      member.makeAvailable("Deployment", "web");
    }
    placed.awaitReady();
  }

  @Test
  @Tag("long")
  void anObjectMovesInPlaceBetweenPlacementsOfAnyReplicas() {
    restart(SHARDS.andThen(settings -> settings.settle = Duration.ofSeconds(1)));
    placeNamespace("").awaitReady();
    hub.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: moved, labels: {by: p0}}}");
    for (int number = 0; number < 4; number++) {
      hub.putConfig("c" + number, "one");
      // A giver that is not paced settles well before its taker.
      placement(
              "ResourcePlacement",
              "p" + number,
              selector("ConfigMap", "name: c" + number)
                  + ", "
                  + selector(
                      "ConfigMap", "labelSelector: {matchLabels: {by: p%s}}".formatted(number)),
              number % 2 == 0 ? "strategy: {" + UNPACED + "}" : "")
          .awaitReady();
    }
    List<AuditLog> logs =
        members.stream()
            .map(member -> member.mark().where(it -> it.verb().equals("delete")))
            .toList();

    for (int number = 1; number < 4; number++) {
      String taker = "p" + number;
      hub.patch("ConfigMap", "moved", "metadata: {labels: {by: " + taker + "}}");
      members.forEach(
          member ->
              member.awaitText(
                  "ConfigMap",
                  "moved",
                  Side.OWNER,
                  "ResourcePlacement " + namespace + "/" + taker));
    }

    logs.forEach(AuditLog::assertNoWrites);
  }
}
