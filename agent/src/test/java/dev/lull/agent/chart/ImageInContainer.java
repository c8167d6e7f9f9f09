package dev.lull.agent.chart;

import static dev.lull.agent.chart.ChartIT.PATIENCE;
import static dev.lull.agent.chart.Helm.CHART;
import static dev.lull.agent.chart.Helm.NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import dev.lull.agent.testing.Cli;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs the image as the chart and {@code join --pull} describe it. Needs root and runc. */
@Timeout(600)
class ImageInContainer {
  private static final String LEASES =
      "/apis/coordination.k8s.io/v1/namespaces/" + NAMESPACE + "/leases";

  @TempDir static Path folder;
  private static TestCluster hub;
  private static TestCluster pushed;
  private static TestCluster pulling;
  private static Image image;
  private static Helm helm;
  private static Cli lull;

  private final Closer running = Closer.create();

  @BeforeAll
  static void startClusters() throws IOException {
    image = Image.unpack(folder.resolve("image"));
    List<TestCluster> clusters =
        TestCluster.startAll(
            List.of(
                TestCluster.named("hub"), TestCluster.named("east"), TestCluster.named("edge")));
    hub = clusters.get(0);
    pushed = clusters.get(1);
    pulling = clusters.get(2);
    helm = new Helm(folder, hub.kubeconfig().file());
    lull =
        Cli.with("--kubeconfig", hub.kubeconfig().file(), "--namespace", NAMESPACE)
            .variables(Map.of("LULL_REQUEST_TIMEOUT", "1m"));
  }

  @AfterEach
  void uninstall() throws IOException {
    running.close();
    helm.uninstall();
  }

  @AfterAll
  static void stopClusters() {
    List.of(hub, pushed, pulling).forEach(TestCluster::close);
  }

  @Test
  void theDefaultsServeBothKindsOfMemberHandOverAndUpgradeToShards() throws Exception {
    AuditLog audit = hub.audit().mark();
    helm.install(CHART, "");
    List<Container> replicas = replicas();
    lull.run("join", "east", "--member-kubeconfig", pushed.kubeconfig().file()).output();
    lull.run("join", "edge", "--pull", "--member-kubeconfig", pulling.kubeconfig().file()).output();
    Container member =
        ready(pulling, "lull-system", pod(pulling, "Deployment", "lull-system", "lull-member"));
    hub.kubectl("wait", "--for=condition=Ready", "--timeout=90s", "member/edge");
    release("first");

    int leads = holder().startsWith(replicas.get(0).name()) ? 0 : 1;
    Container leader = replicas.get(leads);
    Container standby = replicas.get(1 - leads);
    assertThat(holder()).startsWith(leader.name());
    leader.terminate();
    assertThat(holder()).as("given up, not left to expire").doesNotStartWith(leader.name());
    release("second");
    assertThat(holder()).startsWith(standby.name());

    // A rolling update stops the old Pod only when a new one is ready.
    helm.run("upgrade", "lull", CHART.toString(), "--set", "shard=true,backend=official").output();
    List<Container> shards = replicas();
    standby.terminate();
    release("third");
    assertThat(hub.admin().list(LEASES + "?labelSelector=shard.lull.dev/group=lull")).hasSize(2);
    shards.get(0).terminate();
    release("fourth");

    shards.get(1).terminate();
    member.terminate();
    assertThat(audit.requests()).noneMatch(request -> request.code() == 403);
    assertThat(List.of(leader, standby, shards.get(0), shards.get(1), member))
        .allSatisfy(each -> assertThat(each.log()).doesNotContain("ERROR", "WARNING:"));
  }

  @Test
  void theDaemonSetsPodGetsReady() throws Exception {
    helm.install(
        CHART,
        "controllers={identity},identity.namespaces={default},identity.daemonSet.enabled=true");

    ready(hub, NAMESPACE, pod(hub, "DaemonSet", NAMESPACE, "lull-node")).terminate();
  }

  /** The steps of the Dockerfile in docs/install.md. */
  @Test
  void anArchiveMadeInTheImageServesTheChartsPod() throws Exception {
    Image derived = Image.unpack(folder.resolve("derived"));
    helm.install(CHART, "env[0].name=LULL_JAVA_OPTS,env[0].value=-Xlog:class+load");
    JsonNode pod = pod(hub, "Deployment", NAMESPACE, "lull");
    ObjectNode build = (ObjectNode) pod.deepCopy();
    build.putObject("securityContext").put("runAsUser", 0);
    build
        .withObject("/containers/0")
        .without("securityContext")
        .putArray("args")
        .add("--make-archive");
    running.register(new Container(derived, hub, NAMESPACE, build, folder)).awaitSuccess(120);

    Container replica = running.register(new Container(derived, hub, NAMESPACE, pod, folder));
    replica.awaitReady();
    assertThat(replica.log().lines().filter(line -> line.contains(" dev.lull.agent.Main ")))
        .singleElement()
        .asString()
        .endsWith("source: shared objects file");
  }

  private List<Container> replicas() throws IOException {
    List<Container> replicas = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      replicas.add(ready(hub, NAMESPACE, pod(hub, "Deployment", NAMESPACE, "lull")));
    }
    return replicas;
  }

  /** Starts it, and checks that its JVM has seen the memory limit. */
  private Container ready(TestCluster cluster, String namespace, JsonNode pod) throws IOException {
    Container container = running.register(new Container(image, cluster, namespace, pod, folder));
    container.awaitReady();
    double heap =
        container
            .get("http", "/metrics")
            .lines()
            .filter(line -> line.startsWith("jvm_memory_max_bytes{area=\"heap\""))
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
            .sum();
    assertThat(heap / container.memoryLimit()).isBetween(0.55, 0.61);
    return container;
  }

  /** Applies a bundle with this text, which must reach both members. */
  private static void release(String text) throws IOException {
    String bundle =
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: page, namespace: default}
        data: {text: %s}
        """;
    Path file = Files.writeString(folder.resolve("bundle.yaml"), bundle.formatted(text));
    lull.run("apply", "shop", "-f", file, "--wait").output();
    for (TestCluster member : List.of(pushed, pulling)) {
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(member.admin().find("/api/v1/namespaces/default/configmaps/page"))
                      .map(page -> page.at("/data/text").asString())
                      .contains(text));
    }
  }

  private static String holder() {
    return hub.admin().get(LEASES + "/lull").at("/spec/holderIdentity").asString("");
  }

  private static JsonNode pod(TestCluster cluster, String kind, String namespace, String name) {
    return cluster
        .admin()
        .get(cluster.admin().path("apps/v1", kind, namespace, name))
        .at("/spec/template/spec");
  }
}
