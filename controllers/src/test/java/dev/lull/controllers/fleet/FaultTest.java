package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static dev.lull.controllers.fleet.Waiting.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.model.Json;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The hub, a member or the agent fails, and nothing is lost. */
class FaultTest extends FleetScenario {
  @Test
  @Tag("long")
  void aHubListThatStallsAndIsThenForbiddenDeletesNothing() {
    hub.putConfig("config", "1");
    hub.apply("Secret", "secret", "stringData: {value: a}");
    Placed placed = place(ON_EAST, "ConfigMap", "Secret").awaitReady();
    Relay relay = relayTo(hub);
    AuditLog log = east.mark().where(request -> request.resource().equals("configmaps"));

    Rule stall = relay.on(Match.list("configmaps")).inject(Fault.hang());
    restart(relay.kubeconfig(), settings -> settings.connectDeadline = Duration.ofMillis(500));
    placed.awaitCondition("Ready", "HubUnreadable", "ConfigMap: no list has been answered");
    stall.close();
    placed.awaitReady();

    relay.on(Match.resource("configmaps")).inject(Fault.status(403, "no access"));
    restart(relay.kubeconfig(), settings -> settings.connectDeadline = Duration.ofMillis(500));
    placed.awaitCondition("Ready", "HubUnreadable", "ConfigMap: no access");
    hub.delete("ConfigMap", "config");
    hub.delete("Secret", "secret");
    east.awaitAbsent("Secret", "secret");
    log.assertNoWrites();

    relay.heal();
    east.awaitAbsent("ConfigMap", "config");
  }

  @Test
  void aGroupWhoseDiscoveryFailsDeletesNothing() {
    hub.apply("Deployment", "web", workload("web:1", 1));
    Placed placed = place(ON_EAST);
    east.makeAvailable("Deployment", "web");
    placed.awaitReady();
    Relay relay = relayTo(hub);
    relay.on(Match.path("/apis")).inject(Fault.rewrite(FaultTest::withStaleApps));
    relay.on(Match.path("/apis/apps/.*")).inject(Fault.status(503));
    AuditLog log = east.mark();

    restart(relay.kubeconfig(), settings -> {});

    placed.awaitCondition("Ready", "HubUnreadable", "Deployment");
    awaitRest();
    log.assertNoWrites();
  }

  private static String withStaleApps(String discovery) {
    if (discovery.isEmpty()) {
      return discovery;
    }
    ObjectNode document = Json.object(discovery);
    for (JsonNode group : document.path("items")) {
      if (group.at("/metadata/name").asString().equals("apps")) {
        group.withObject("/versions/0").put("freshness", "Stale").remove("resources");
      }
    }
    return document.toString();
  }

  @Test
  void aMemberThatIsCutOffKeepsItsPickAndCatchesUp() {
    Relay relay = intercept(west);
    hub.putConfig("config", "1");
    hub.putConfig("dropped", "1");
    Placed placed =
        place("policy: {placementType: PickN, numberOfClusters: 1}", "ConfigMap").awaitReady();
    placed.awaitPicks("west");
    List<AuditLog> others = List.of(east.mark(), north.mark());

    relay.refuse();
    testbed.awaitMember("west", "Unreachable", "");
    placed.awaitCondition("Ready", "Unreachable", "member west");
    hub.putConfig("config", "2");
    hub.delete("ConfigMap", "dropped");
    restart();
    placed.await(status -> assertThat(status.totals().selectedResources()).isEqualTo(2));
    placed.awaitPicks("west");

    relay.heal();
    placed.awaitReady();
    assertThat(west.config("config")).isEqualTo("2");
    assertThat(west.has("ConfigMap", "dropped")).isFalse();
    others.forEach(AuditLog::assertNoWrites);
  }

  @Test
  @Tag("long")
  void aMemberThatHangsHoldsUpNoOther() {
    Rule hang = intercept(east).on(Match.write("configmaps")).inject(Fault.hang());
    placement(
            "ClusterResourcePlacement",
            namespace,
            selector("Namespace", "name: $NS, selectionScope: NamespaceOnly"),
            "")
        .awaitReady();

    // More placements than a controller or a member has workers.
    List<String> names = IntStream.range(0, 6).mapToObj(number -> "config-" + number).toList();
    for (String name : names) {
      hub.putConfig(name, "1");
      placement(
          "ResourcePlacement",
          name,
          selector("ConfigMap", "name: " + name),
          ON_EAST_AND_WEST + ", " + applying(""));
    }
    patiently().until(() -> hang.hits() >= 4);
    names.forEach(name -> hub.putConfig(name, "2"));

    names.forEach(name -> west.awaitConfig(name, "2"));
    assertThat(hang.hits()).as("no request has timed out yet").isEqualTo(4);
    hang.close();
    names.forEach(name -> east.awaitConfig(name, "2"));
  }

  @Test
  void aDeadMemberBlocksADeletionByNameUntilItsMemberClusterIsDeleted() {
    Relay relay = intercept(west);
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST_AND_WEST, "ConfigMap").awaitReady();
    relay.refuse();
    testbed.awaitMember("west", "Unreachable", "");

    placed.delete();
    placed.awaitCondition("Ready", "DeletionBlocked", "member west");
    placed.awaitCondition("Ready", "DeletionBlocked", "delete its MemberCluster");
    east.awaitAbsent("ConfigMap", "config");

    testbed.leave("west");
    hub.awaitAbsent(placed.kind(), placed.name());
    assertThat(west.config("config")).isEqualTo("1");
    eventually(() -> assertThat(placed.storedSecrets()).isEmpty());
  }

  @Test
  @Tag("long")
  void anAgentThatIsKilledAfterEveryWriteStillConvergesAndLeaksNothing() {
    testbed.resetMembers(List.of(east));
    Relay toHub = relayTo(hub);
    Relay toEast = intercept(east);
    awaitRest();
    stop();
    AtomicInteger writes = new AtomicInteger();
    for (Relay relay : List.of(toHub, toEast)) {
      relay.on(Match.write().and(call -> writes.incrementAndGet() > 1)).inject(Fault.status(503));
    }
    Consumer<BooleanSupplier> crashUntil =
        done -> {
          for (int life = 0; !done.getAsBoolean(); life++) {
            assertThat(life).isLessThan(20);
            writes.set(0);
            restart(toHub.kubeconfig(), settings -> {});
            patiently().until(() -> writes.get() > 1 || done.getAsBoolean());
            stop();
          }
        };

    hub.apply("Secret", "secret", "");
    Placed placed = place(ON_EAST, "Secret");
    crashUntil.accept(() -> east.has("Secret", "secret"));
    hub.putConfig("config", "1");
    place(ON_EAST, "ConfigMap");
    crashUntil.accept(() -> east.has("ConfigMap", "config"));
    placed.delete();
    crashUntil.accept(() -> !hub.has(placed.kind(), placed.name()));

    assertThat(east.list("Secret")).isEmpty();
    assertThat(east.list("ConfigMap")).isEmpty();
    east.awaitReleased("Namespace", namespace);
    assertThat(placed.storedSecrets()).isEmpty();
  }
}
