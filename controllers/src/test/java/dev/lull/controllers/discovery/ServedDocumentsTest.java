package dev.lull.controllers.discovery;

import static dev.lull.controllers.discovery.Hub.ON_CHANGE;
import static dev.lull.controllers.discovery.Hub.SOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.lull.Health;
import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.testkit.Admin;
import dev.lull.testkit.Relay;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the controller serves, against what kube-apiserver serves. */
class ServedDocumentsTest {
  private final TestCluster cluster = Hub.cluster();
  private final Admin admin = cluster.admin();

  @WithBackend
  void theDocumentsEqualTheHubsAndKubectlAgrees(String backend) throws Exception {
    try (ExtensionServer legacy = ExtensionServer.legacy(admin);
        ExtensionServer aggregated = ExtensionServer.aggregated(admin);
        Hub hub = new Hub(backend, cluster, ON_CHANGE)) {
      legacy.register("mixed.test/v1alpha1", "Ant", 100, 20);
      legacy.register("mixed.test/v1", "Bee", 17850, 10);
      aggregated.register("mixed.test/v2beta1", "Cat", 100, 10);
      aggregated.register("mixed.test/first", "Dog", 100, 10);
      aggregated.register("tied.test/v1", "Eel", 1000, 10);
      aggregated.register("top.test/v1", "Fox", 20000, 10);
      admin.apply(Hub.crd("crd.test", "v1", "v2", "v1beta1"));

      hub.awaitShown("tied.test/v1", "Current [eels]");
      SOON.untilAsserted(
          () -> {
            assertThat(hub.get("/apis", DiscoveryFormat.V2).body()).doesNotContain("Stale");
            assertSame(hub, "/apis", DiscoveryFormat.V2);
            assertSame(hub, "/apis", DiscoveryFormat.LEGACY);
          });
      assertSame(hub, "/api", DiscoveryFormat.V2);
      for (String path :
          List.of("/api/v1", "/apis/apps/v1", "/apis/mixed.test", "/apis/mixed.test/v1")) {
        assertSame(hub, path, DiscoveryFormat.LEGACY);
      }

      String expected = cluster.kubectl("api-resources", "-o", "wide");
      assertThat(expected).contains("pods", "bees", "eels", "gadgets");
      assertThat(kubectlAgainst(hub, UnaryOperator.identity())).isEqualTo(expected);
      assertThat(kubectlAgainst(hub, accept -> "application/json")).isEqualTo(expected);
    } finally {
      admin.delete(Hub.crdPath("crd.test"));
      SOON.until(() -> admin.find(Hub.crdPath("crd.test")).isEmpty());
    }
  }

  @WithBackend
  void aHubThatIsUnknownOrCutOffIsNeverServedAsEmpty(String backend) {
    try (Relay relay = Relay.tcp(cluster)) {
      relay.refuse();
      Manager.Builder builder =
          Hub.builder(backend, relay.kubeconfig())
              .timing(Timing.RECONNECT_MIN, Duration.ofMillis(20))
              .timing(Timing.RECONNECT_MAX, Duration.ofMillis(100));
      try (Hub hub = new Hub(builder, ON_CHANGE)) {
        assertThat(hub.get("/apis", DiscoveryFormat.V2).status()).isEqualTo(503);
        assertThat(hub.discovery.serve("/apiserver", "", "")).isEmpty();
        relay.heal();
        hub.awaitShown("batch/v1", "Current [cronjobs, jobs]");

        relay.refuse();
        hub.manager.cluster().refreshApis();
        assertThat(hub.shown("batch/v1")).isEqualTo("Stale [cronjobs, jobs]");
      }
    }
  }

  @WithBackend
  void aStandbyServesWithOnlyTheDeclaredRights(String backend) throws Exception {
    String namespace = admin.newNamespace();
    admin.apply(
        namespace,
        """
        apiVersion: coordination.k8s.io/v1
        kind: Lease
        metadata: {name: lull}
        spec: {holderIdentity: another, leaseDurationSeconds: 3600}
        """);
    Manager.Builder builder =
        Hub.builder(backend, cluster.kubeconfig(namespace, "lull"))
            .leaderElection(namespace, "lull");
    List<RbacRule> rules =
        Manager.builder()
            .leaderElection(namespace, "lull")
            .add(new MergedDiscovery(ON_CHANGE).controller())
            .rbacRules();
    assertThat(rules)
        .filteredOn(rule -> rule.namespace().isEmpty())
        .allSatisfy(rule -> assertThat(rule.verbs()).isSubsetOf("get", "list", "watch"));
    RbacRule.manifests(namespace, Key.of(namespace, "lull"), rules).forEach(admin::apply);
    try (ExtensionServer server = ExtensionServer.aggregated(admin);
        Hub hub = new Hub(builder, ON_CHANGE)) {
      server.register("a.test/v1", "Ant");

      hub.awaitShown("a.test/v1", "Current [ants]");
      SOON.until(hub.manager::health, new Health(true, false, List.of())::equals);
    }
  }

  private void assertSame(Hub hub, String path, DiscoveryFormat format) {
    JsonNode real = admin.request("GET", path, Map.of("Accept", format.contentType()), "").json();
    assertThat(comparable(Json.object(hub.get(path, format).body())).toPrettyString())
        .as(path)
        .isEqualTo(comparable(real).toPrettyString());
  }

  /**
   * Sorts fields, and drops what has no meaning: null and empty values, and the two fields of
   * legacy documents that aggregated discovery does not have or that kube-apiserver omits at times.
   */
  static JsonNode comparable(JsonNode node) {
    if (node.isArray()) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(node.valueStream().map(ServedDocumentsTest::comparable).toList());
    } else if (!node.isObject()) {
      return node;
    }
    ObjectNode kept = Json.object();
    for (String field : new TreeSet<>(node.propertyNames())) {
      JsonNode value = comparable(node.get(field));
      boolean empty = value.isNull() || (value.isContainer() && value.isEmpty());
      if (!empty && !field.equals("storageVersionHash") && !field.equals("apiVersion")) {
        kept.set(field, value);
      }
    }
    return kept;
  }

  private String kubectlAgainst(Hub hub, UnaryOperator<String> accepted) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            DiscoveryReply reply =
                hub.discovery
                    .serve(
                        exchange.getRequestURI().getPath(),
                        accepted.apply(ExtensionServer.header(exchange, "Accept")),
                        ExtensionServer.header(exchange, "If-None-Match"))
                    .orElseThrow();
            reply.headers().forEach(exchange.getResponseHeaders()::set);
            ExtensionServer.send(
                exchange, reply.status(), reply.headers().get("Content-Type"), reply.body());
          }
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort();
      return cluster.kubectl("--server=" + url, "api-resources", "-o", "wide");
    } finally {
      server.stop(0);
    }
  }
}
