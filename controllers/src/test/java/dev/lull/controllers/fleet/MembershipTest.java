package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static dev.lull.controllers.fleet.Waiting.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Leaks;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Members join, are refused, change their credentials and leave. */
class MembershipTest extends FleetScenario {
  @Test
  void statusHasTheVersionTheIdentityAndWhatTheNodesAddUpTo() {
    north.apply("Node", namespace, "");
    String node = north.path("Node", namespace);
    try {
      north
          .admin()
          .patchStatus(node, "{capacity: {cpu: 4, memory: 1Ki}, allocatable: {cpu: 3500m}}");
      eventually(
          () ->
              assertThat(testbed.statusOf("north").properties())
                  .containsEntry("kubernetes-fleet.io/node-count", "1")
                  .containsEntry("resources.kubernetes-fleet.io/total-memory", "1024")
                  .containsEntry("resources.kubernetes-fleet.io/allocatable-cpu", "3.5"));
      MemberStatus status = testbed.statusOf("north");
      assertThat(status.kubernetesVersion()).startsWith("v1.");
      assertThat(status.clusterId())
          .isEqualTo(north.text("Namespace", "kube-system", "/metadata/uid"));

      AuditLog log = hub.mark();
      north.admin().patchStatus(node, "conditions: [{type: Ready, status: 'True'}]");
      awaitRest();
      log.assertNoWrites();
    } finally {
      north.admin().delete(node);
    }
  }

  @Test
  void anUnusableKubeconfigIsRefusedByNameBeforeAnythingIsSent() {
    Relay relay = relayTo(north);
    String kubeconfig = relay.kubeconfig().text();

    testbed.join("unsafe", kubeconfig.replace("token:", "tokenFile:"));
    testbed.awaitMember("unsafe", "InsecureKubeconfig", "user.tokenFile");
    testbed.putKubeconfig("unsafe", "not: [a kubeconfig");
    testbed.awaitMember("unsafe", "BadKubeconfig", "YAML");
    system.delete("Secret", "unsafe");
    testbed.awaitMember("unsafe", "BadKubeconfig", "lull-system/unsafe does not exist");

    assertThat(relay.calls()).isEmpty();
  }

  @Test
  @Tag("long")
  void aProxyIsUsedOnlyForTheMemberAndTheServerThatTheHubListsItFor() {
    Relay proxy = relayTo(north);
    String server = north.cluster().url().toString();
    String login = proxy.proxyUrl().toString().replace("://", "://me:hunter2@");
    String kubeconfig =
        north
            .cluster()
            .kubeconfig()
            .text()
            .replace("server:", "proxy-url: " + login + "\n    server:");
    String route = proxy.proxyUrl() + " " + server;
    system.apply(
        "ConfigMap", "lull-proxies", "data: {west: '%1$s', north: '%1$s/other'}".formatted(route));
    try {
      testbed.putKubeconfig("north", kubeconfig);
      testbed.awaitMember("north", "InsecureKubeconfig", "lull-proxies");
      assertThat(proxy.calls()).isEmpty();

      system.patch("ConfigMap", "lull-proxies", "data: {north: '" + route + "'}");
      testbed.awaitMember("north", "Connected", "");
      assertThat(proxy.calls()).isNotEmpty();
      assertRestartWritesNothing();

      proxy.refuse();
      testbed.awaitMember("north", "Unreachable", "");
      assertThat(testbed.statusOf("north").toString()).doesNotContain("hunter2");
      proxy.heal();
    } finally {
      system.delete("ConfigMap", "lull-proxies");
    }
    testbed.awaitMember("north", "InsecureKubeconfig", "lull-proxies");
    patiently().until(() -> proxy.connections() == 0);
  }

  @Test
  void theHubADoubleAndAnotherClusterAreRefusedWithTheReason() {
    hub.putConfig("config", "1");
    place(ON_EAST, "ConfigMap").awaitReady();
    AuditLog log = north.mark();

    testbed.join("itself", hub.cluster().kubeconfig().text());
    testbed.join("double", west.cluster().kubeconfig().text());
    testbed.leave("north");
    testbed.putKubeconfig("east", north.cluster().kubeconfig().text());

    testbed.awaitMember("itself", "IsHub", "hub itself");
    testbed.awaitMember("double", "AlreadyJoined", "as west");
    testbed.awaitMember("east", "ClusterChanged", "delete this MemberCluster");
    testbed.leave("west");
    testbed.awaitMember("double", "Connected", "");
    log.assertNoWrites();
    testbed.join(east);
  }

  @Test
  void aRotatedSecretRebuildsTheClientAndRewritesNothing() {
    hub.putConfig("config", "1");
    Relay old = intercept(east);
    place(ON_EAST, "ConfigMap").awaitReady();
    awaitRest();
    List<AuditLog> logs = markAll();

    testbed.join(east);
    patiently().until(() -> old.connections() == 0);
    patiently()
        .until(
            () ->
                logs.get(1).openWatches().stream()
                    .anyMatch(watch -> watch.resource().equals("configmaps")));
    awaitRest();

    logs.forEach(AuditLog::assertNoWrites);
    east.delete("ConfigMap", "config");
    east.awaitConfig("config", "1");
  }

  @Test
  @Tag("long")
  void aMemberThatComesAndGoesTakesItsWatchesThreadsAndMetricsAlongAndLeavesItsObjects() {
    testbed.leave("north");
    testbed.awaitSeen("MemberCluster");
    hub.putConfig("config", "1");
    place("", "ConfigMap").awaitReady();
    List<Relay> relays = List.of(relayTo(north), relayTo(north));
    awaitRest();
    Leaks leaks = Leaks.snapshot();
    AuditLog log = north.mark();

    for (int round = 0; round < 50; round++) {
      testbed.join("flighty", relays.get(0).kubeconfig().text());
      testbed.putKubeconfig("flighty", relays.get(1).kubeconfig().text());
      if (round % 16 == 1) {
        testbed.awaitMember("flighty", "Connected", "");
        north.delete("ConfigMap", "config");
        north.awaitConfig("config", "1");
        assertThat(metersOf("flighty")).isNotEmpty();
        assertThat(leaks.newThreads()).anyMatch(thread -> thread.contains("flighty"));
      }
      testbed.leave("flighty");
    }

    eventually(
        () -> {
          assertThat(metersOf("flighty")).isEmpty();
          assertThat(leaks.newThreads()).noneMatch(thread -> thread.contains("flighty"));
          assertThat(relays).allMatch(relay -> relay.connections() == 0);
          assertThat(log.openWatches()).isEmpty();
        });

    assertThat(north.text("ConfigMap", "config", Side.ORIGIN)).isEqualTo("created");
  }

  private List<String> metersOf(String member) {
    return testbed.agent().meters.getMeters().stream()
        .map(meter -> meter.getId().toString())
        .filter(id -> id.contains(member))
        .toList();
  }

  @Test
  @Tag("long")
  void afterAStartTheStoredConditionsStandUntilTheConnectDeadline() {
    hub.putConfig("config", "1");
    Relay relay = intercept(east);
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    awaitRest();
    stop();
    Rule silence = relay.on(Match.any()).inject(Fault.hang());
    AuditLog log = hub.mark();

    restart();
    patiently().until(() -> silence.hits() > 0);
    testbed.agent().awaitIdle();
    log.assertNoWrites();

    restart(settings -> settings.connectDeadline = Duration.ofMillis(300));
    testbed.awaitMember("east", "Unreachable", "does not answer");
    placed.awaitMember(east, "Unreachable", "");
  }
}
