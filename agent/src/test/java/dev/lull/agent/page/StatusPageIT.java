package dev.lull.agent.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.agent.run.Agent;
import dev.lull.agent.testing.AgentProcess;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The jar's page, over a real hub. */
class StatusPageIT {
  @AutoClose private static TestCluster hub;

  @BeforeAll
  static void startHub() {
    hub = TestCluster.named("page").start();
    Agent.crds().forEach(crd -> hub.admin().apply(crd.toString()));
    hub.admin()
        .apply(
            """
            {apiVersion: v1, kind: Namespace, metadata: {name: lull-system}}
            ---
            apiVersion: fleet.lull.dev/v1
            kind: MemberCluster
            metadata: {name: east}
            spec: {kubeconfigSecret: {name: mislaid}}
            ---
            apiVersion: fleet.lull.dev/v1
            kind: ClusterResourcePlacement
            metadata: {name: shop}
            spec:
              resourceSelectors: [{group: "", version: v1, kind: Namespace, name: shop}]
            """);
  }

  @Test
  @Tag("long")
  void leaderAndStandbyShowTheSameFleetFromTheirControllersCaches() {
    AuditLog sinceStart = hub.audit().mark();
    try (Relay relay = Relay.http(hub);
        AgentProcess leader = run(hub.kubeconfig(), "--backend", "official")) {
      PageClient page = new PageClient(leader.url());
      awaitOverview(
          page,
          overview -> {
            assertThat(overview.at("/replica/leading").asBoolean()).isTrue();
            assertThat(overview.at("/fleet/grid/members/0/cause").asString("")).contains("mislaid");
            assertThat(page.get("/page/details?placement=shop").body()).contains("NotFound");
            assertThat(overview.at("/figures/requests/parts").toString()).contains("GET", "PATCH");
            assertThat(overview.at("/figures/writesSent/total").asInt()).isPositive();
            assertThat(overview.at("/figures/cached/total").asInt()).isPositive();
          });
      assertThat(page.get("/metrics").body())
          .as("the meters behind the figures that may well be zero")
          .contains("workqueue_depth{", "lull_writes_skipped_total{");
      assertThat(page.get("/metrics").body())
          .contains(
              "lull_member_ready{member=\"east\"} 0", "lull_placement_ready{placement=\"shop\"} 0");

      Rule slowList = relay.on(Match.list("memberclusters")).inject(Fault.hang());
      try (AgentProcess standby = run(relay.kubeconfig(), "--backend", "fabric8")) {
        PageClient standbyPage = new PageClient(standby.url());
        JsonNode unlisted = standbyPage.json("/page/overview");
        assertThat(unlisted.at("/fleet/state").asString()).isEqualTo("waiting");
        assertThat(unlisted.at("/replica/leading").asBoolean()).isFalse();

        slowList.close();
        awaitOverview(
            standbyPage,
            overview ->
                assertThat(overview.path("fleet"))
                    .isEqualTo(page.json("/page/overview").path("fleet")));
        AuditLog members = sinceStart.where(each -> each.resource().equals("memberclusters"));
        await()
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(() -> assertThat(members.openWatches()).as("one each").hasSize(2));

        // Only a standby has nothing of its own left to ask for, once it is ready.
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> standbyPage.get("/readyz").status() == 200);
        long before = fleetRequests(relay);
        for (int i = 0; i < 10; i++) {
          standbyPage.json("/page/overview");
          standbyPage.json("/page/details?placement=shop&member=east");
          assertThat(
                  standbyPage
                      .json("/page/diff?placement=shop&from=0&to=99")
                      .path("failure")
                      .asString())
              .contains("no stored revision 99");
        }
        assertThat(fleetRequests(relay)).isPositive().isEqualTo(before);

        hub.admin().apply("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");
        awaitOverview(
            standbyPage,
            overview -> {
              long newest =
                  standbyPage.json("/page/details?placement=shop").at("/row/revision").asLong();
              assertThat(standbyPage.get("/page/diff?placement=shop&from=0&to=" + newest).body())
                  .contains("Added", "Namespace");
            });

        relay.refuse();
        awaitOverview(
            standbyPage,
            overview -> {
              assertThat(overview.at("/fleet/doubt").asString()).isNotEmpty();
              assertThat(overview.at("/fleet/grid/placements")).hasSize(1);
            });
      }
    }
  }

  @Test
  void withoutTheFleetControllersItAsksForNoFleetKind() {
    AuditLog log = hub.audit().mark();
    try (AgentProcess agent = run(hub.kubeconfig(), "--controllers", "discovery")) {
      awaitOverview(
          new PageClient(agent.url()),
          overview -> {
            assertThat(overview.at("/fleet/state").asString()).isEqualTo("off");
            assertThat(overview.at("/figures/cached/total").asInt()).isPositive();
          });
      assertThat(log.lists()).isNotEmpty().noneMatch(each -> each.group().equals("fleet.lull.dev"));
    }
  }

  private static long fleetRequests(Relay relay) {
    return relay.calls().stream()
        .filter(call -> call.path().contains("/fleet.lull.dev/v1/") && !call.isWatch())
        .count();
  }

  private static AgentProcess run(Kubeconfig kubeconfig, String flag, String value) {
    return AgentProcess.start(
        Map.of("LULL_REQUEST_TIMEOUT", "1m"),
        "run",
        "--kubeconfig",
        kubeconfig.file(),
        "--http",
        "127.0.0.1:0",
        flag,
        value);
  }

  private static void awaitOverview(PageClient page, Consumer<JsonNode> assertions) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertions.accept(page.json("/page/overview")));
  }
}
