package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.AuditLog;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The largest placement and the oldest Kubernetes that Lull is said to handle. */
@Tag("long")
class AtTheLimitsTest extends FleetScenario {
  @Test
  void fiveThousandObjectsOf32MiBAreStoredPlacedAndEditedCheaply() {
    Random random = new Random(1);
    for (int number = 0; number < 5_000; number++) {
      byte[] noise = new byte[5_100];
      random.nextBytes(noise);
      hub.putConfig("config-" + number, Base64.getEncoder().encodeToString(noise));
    }
    Placed placed = place(ON_EAST, "ConfigMap");
    patiently()
        .atMost(Duration.ofMinutes(20))
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> placed.status().totals().ready() == 1);
    assertThat(placed.status().totals().selectedResources()).isEqualTo(5_001);
    assertThat(east.list("ConfigMap")).hasSize(5_000);
    assertRestartWritesNothing();
    AuditLog stored = hub.mark().where(request -> request.resource().equals("secrets"));
    AuditLog sent = east.mark();

    hub.putConfig("config-77", "edited");
    east.awaitConfig("config-77", "edited");
    awaitRest();

    assertThat(sent.writes()).hasSize(1);
    assertThat(stored.writes())
        .as("one chunk, and the record of the wave and of its proof")
        .hasSize(3);
    placed.delete();
    patiently()
        .atMost(Duration.ofMinutes(20))
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> !hub.has(placed.kind(), placed.name()));
    assertThat(east.list("ConfigMap")).isEmpty();
    hub.delete("ConfigMap", "");
  }

  @Test
  void aServerWithoutAggregatedDiscoveryWorksAsHubAndAsMember() {
    try (TestCluster oldHub = TestCluster.named("old-hub").version("1.25.3").start();
        TestCluster oldMember = TestCluster.named("old-member").version("1.25.3").start()) {
      Testbed old = new Testbed(oldHub);
      Side source = new Side("hub", oldHub, namespace);
      List<Side> targets = List.of(new Side("old", oldMember, namespace), east);
      targets.forEach(old::join);
      source.createNamespace();
      source.apply("Deployment", "web", workload("web:1", 1));
      source.apply("Service", "web", "spec: {ports: [{port: 80}]}");
      source.apply(
          "ClusterResourcePlacement",
          namespace,
          "spec: {resourceSelectors: [" + selectors() + "]}");
      Placed placed = new Placed(source, "ClusterResourcePlacement", namespace);
      try {
        old.start(backend, oldHub.kubeconfig(), settings -> {});
        targets.forEach(member -> member.makeAvailable("Deployment", "web"));
        placed.awaitReady();
        assertThat(old.statusOf("old").kubernetesVersion()).startsWith("v1.25");

        defineWidgets(source, "v1");
        source.apply("Widget", "late", "");
        placed.awaitCondition("Ready", "NotServed", "Widget");
        targets.forEach(member -> defineWidgets(member, "v1"));
        source.patch(placed.kind(), placed.name(), "spec: {strategy: {" + UNPACED + "}}");
        targets.forEach(member -> member.awaitPresent("Widget", "late"));
        placed.awaitReady();
        old.agent().awaitRest();

        List<AuditLog> logs = List.of(source.mark(), targets.get(0).mark(), east.mark());
        old.start(backend, oldHub.kubeconfig(), settings -> {});
        old.agent().awaitRest();
        logs.forEach(AuditLog::assertNoWrites);

        placed.deleteAndWait();
        assertThat(targets).noneMatch(member -> member.has("Deployment", "web"));
      } finally {
        old.stop();
      }
    }
  }
}
