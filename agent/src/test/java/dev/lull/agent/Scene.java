package dev.lull.agent;

import static org.awaitility.Awaitility.await;

import dev.lull.agent.testing.AgentProcess;
import dev.lull.agent.testing.Cli;
import dev.lull.model.Json;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;

/**
 * The clusters that the agent's tests share, with a namespace of the agent's for one test class.
 */
final class Scene implements AutoCloseable {
  static final String FLEET = "/apis/fleet.lull.dev/v1/";

  private static final List<TestCluster> CLUSTERS =
      TestCluster.startAll(
          List.of(
              TestCluster.named("hub"),
              TestCluster.named("east"),
              TestCluster.named("west").flags("--service-account-max-token-expiration=24h")));

  static final TestCluster HUB = CLUSTERS.get(0);
  static final TestCluster EAST = CLUSTERS.get(1);

  /** Like a managed cluster, it issues only short-lived tokens. */
  static final TestCluster WEST = CLUSTERS.get(2);

  static {
    HUB.admin().apply(Cli.with().run("crds").output());
  }

  final String backend;
  final String namespace = HUB.admin().newNamespace();

  /** Commands with an administrator's rights on the hub. */
  final Cli lull;

  Scene(String backend) {
    this.backend = backend;
    this.lull =
        Cli.with("--kubeconfig", HUB.kubeconfig().file(), "--backend", backend)
            .variables(Map.of("LULL_NAMESPACE", namespace));
  }

  static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofMinutes(2))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .pollInSameThread();
  }

  static JsonNode json(String text) {
    return Json.MAPPER.readTree(text);
  }

  /** Credentials that have the roles which {@code rbac} prints, and no others. */
  Kubeconfig leastRights(String controllers) {
    Cli rbac = Cli.with("-n", namespace, "--service-account", namespace);
    HUB.admin().apply(rbac.run("rbac", "--controllers", controllers).output());
    return HUB.kubeconfig(namespace, namespace);
  }

  /** Starts the jar's {@code run}, with short intervals unless the flags say otherwise. */
  AgentProcess agent(Kubeconfig credentials, Object... flags) {
    return AgentProcess.start(
        Map.of(
            "KUBECONFIG", credentials.file().toString(),
            "LULL_BACKEND", backend,
            "LULL_NAMESPACE", namespace,
            "LULL_HTTP", "127.0.0.1:0",
            "LULL_STATUS_INTERVAL", "50ms",
            "LULL_LEASE_RETRY", "250ms",
            "LULL_LEASE_RENEW_DEADLINE", "9m",
            "LULL_LEASE_DURATION", "10m"),
        Stream.concat(Stream.of("run"), Stream.of(flags)).toArray());
  }

  /** A placement of the hub's namespace of the same name, on every member. */
  static String placement(String name) {
    return """
        apiVersion: fleet.lull.dev/v1
        kind: ClusterResourcePlacement
        metadata: {name: %1$s}
        spec:
          resourceSelectors:
          - {group: "", version: v1, kind: Namespace, name: %1$s}
        """
        .formatted(name);
  }

  /** A new namespace on the hub that holds one ConfigMap; returns its name. */
  static String application() {
    String name = HUB.admin().newNamespace();
    HUB.admin()
        .apply(
            name, "{apiVersion: v1, kind: ConfigMap, metadata: {name: page}, data: {text: open}}");
    return name;
  }

  static String page(String application) {
    return "/api/v1/namespaces/" + application + "/configmaps/page";
  }

  /** Places a new application, and waits until every member has it. */
  String place() {
    String name = application();
    HUB.admin().apply(placement(name));
    awaitReady(name);
    return name;
  }

  void awaitReady(String placement) {
    HUB.kubectl("wait", "--for=condition=Ready", "--timeout=100s", "crp/" + placement);
  }

  /** Empties the hub of placements and members. No agent may be running. */
  @Override
  public void close() {
    for (String plural : List.of("clusterresourceplacements", "memberclusters")) {
      for (JsonNode object : HUB.admin().list(FLEET + plural)) {
        String path = FLEET + plural + "/" + object.at("/metadata/name").asString();
        HUB.admin().delete(path);
        HUB.admin()
            .find(path)
            .ifPresent(held -> HUB.admin().patch(path, "metadata: {finalizers: null}"));
      }
    }
  }
}
