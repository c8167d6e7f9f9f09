package dev.lull.agent.chart;

import static dev.lull.agent.chart.Helm.CHART;
import static dev.lull.agent.chart.Helm.NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import dev.lull.agent.testing.Cli;
import dev.lull.model.Json;
import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Programs;
import dev.lull.testkit.Reply;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Installs the chart on a real API server. Each test takes over the CRDs that the last one left.
 */
@Tag("long")
class ChartIT {
  static final Duration PATIENCE = Duration.ofSeconds(90);

  private static final String PLACEMENTS = "/apis/fleet.lull.dev/v1/clusterresourceplacements/";
  private static final String SECRETS = "/api/v1/namespaces/" + NAMESPACE + "/secrets";

  @TempDir static Path folder;
  private static TestCluster hub;
  private static TestCluster member;
  private static Admin admin;
  private static Helm helm;

  @BeforeAll
  static void startClusters() {
    List<TestCluster> clusters =
        TestCluster.startAll(List.of(TestCluster.named("hub"), TestCluster.named("member")));
    hub = clusters.get(0);
    member = clusters.get(1);
    admin = hub.admin();
    helm = new Helm(folder, hub.kubeconfig().file());
  }

  @AfterEach
  void uninstall() {
    helm.uninstall();
  }

  @AfterAll
  static void stopClusters() {
    hub.close();
    member.close();
  }

  @ParameterizedTest(name = "on {0}, with a DaemonSet: {1}")
  @CsvSource({"fabric8, false", "official, true"})
  void theAgentDoesItsWholeJobAndUninstallingKeepsIt(String backend, boolean daemonSet)
      throws Exception {
    String shop = admin.newNamespace();
    helm.install(
        CHART,
        "controllers={fleet,discovery,identity},backend=%s,identity.namespaces={%s},"
                .formatted(backend, shop)
            + "config.log-format=json,config.status-interval=100ms,config.request-timeout=1m,"
            + "identity.daemonSet.enabled="
            + daemonSet);
    AuditLog audit = hub.audit().mark();

    try (Closer running = Closer.create()) {
      List<ChartPod> pods = new ArrayList<>();
      for (JsonNode template : installedPods()) {
        ChartPod pod = new ChartPod(hub, template, Files.createTempDirectory(folder, "pod"));
        running.register(pod::close);
        pods.add(pod);
      }
      pods.forEach(ChartPod::awaitProbes);
      ChartPod replica = pods.get(0);

      placesAndWithdraws(shop);
      servesAToken(pods.get(daemonSet ? 1 : 0), shop);
      await()
          .atMost(PATIENCE)
          .untilAsserted(() -> assertThat(replica.get("http", "/apis")).contains("fleet.lull.dev"));
      exportsWhatTheAlertsRead(replica.get("http", "/metrics"));
      assertThat(replica.log())
          .map(line -> Json.object(line).path("message").asString())
          .anyMatch(message -> message.contains("on the " + backend + " backend"));
    }
    assertThat(audit.requests()).noneMatch(request -> request.code() == 403);

    List<ObjectNode> state = admin.list(SECRETS + "?fieldSelector=type=fleet.lull.dev/state");
    helm.uninstall();
    assertThat(admin.find(admin.path("apps/v1", "Deployment", NAMESPACE, "lull"))).isEmpty();
    assertThat(admin.list(SECRETS)).containsAll(state).hasSizeGreaterThan(state.size());
    assertThat(state).isNotEmpty();
    assertThat(admin.get(PLACEMENTS + shop).at("/metadata").has("deletionTimestamp")).isFalse();
    assertThat(member.admin().find(configMap(shop))).isPresent();
  }

  @Test
  void anUpgradeReplacesTheCrds() throws IOException {
    Path other = folder.resolve("other chart");
    try (Stream<Path> files = Files.walk(CHART)) {
      for (Path file : files.toList()) {
        Files.copy(file, other.resolve(CHART.relativize(file)));
      }
    }
    Path crds = other.resolve("files/crds.yaml");
    Files.writeString(crds, Files.readString(crds).replace("- crp\n", "- former\n"));
    String crd =
        "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/"
            + "clusterresourceplacements.fleet.lull.dev";

    helm.install(other, "");
    assertThat(Manifests.strings(admin.get(crd).at("/spec/names/shortNames"))).contains("former");
    helm.run("upgrade", "lull", CHART.toString()).output();
    assertThat(Manifests.strings(admin.get(crd).at("/spec/names/shortNames"))).contains("crp");
  }

  @Test
  void itsPodsAreRestrictedAndThePolicyRefusesPodsAndStartedJobsInTemplatesOnly() {
    String restricted = labelledNamespace("pod-security.kubernetes.io/enforce: restricted");
    String template = labelledNamespace("fleet.lull.dev/template: 'true'");
    helm.install(
        CHART,
        "crds.install=false,podPolicy.enabled=true,controllers={identity},"
            + "identity.namespaces={default},identity.daemonSet.enabled=true");

    assertThat(installedPods()).hasSize(2);
    for (JsonNode pod : installedPods()) {
      await()
          .atMost(PATIENCE)
          .until(() -> tryPod(template, pod).body().contains("run on member clusters only"));
      assertThat(tryPod(template, pod).code()).isEqualTo(403);
      assertThat(tryPod(restricted, pod).code()).isEqualTo(201);
      assertThat(pod.at("/spec/containers/0/securityContext/readOnlyRootFilesystem").asBoolean())
          .isTrue();
    }
    String cronJob = "{apiVersion: batch/v1, kind: CronJob, name: nightly, uid: u, controller: %s}";
    assertThat(tryJob(template, cronJob.formatted(true))).isEqualTo(403);
    assertThat(tryJob(template, cronJob.formatted(false))).isEqualTo(201);
    assertThat(tryJob(template, "")).isEqualTo(201);
    assertThat(tryJob(restricted, cronJob.formatted(true))).isEqualTo(201);
  }

  /** The oldest release that the chart accepts has FlowSchemas only as v1beta2. */
  @ParameterizedTest
  @ValueSource(strings = {"1.25.3", Programs.DEFAULT_VERSION})
  void onlyItsFlowSchemaTakesRenewalsOutOfTheAgentsQueue(String version) {
    try (TestCluster fair =
        TestCluster.named("fair")
            .version(version)
            .flags("--enable-priority-and-fairness=true")
            .start()) {
      Helm there = new Helm(folder, fair.kubeconfig().file());
      String leases = "/apis/coordination.k8s.io/v1/namespaces/" + NAMESPACE + "/leases";

      there.install(CHART, "crds.install=false,flowSchema.enabled=false");
      awaitLevel(fair, "PUT", leases + "/lull", "workload-low");

      there.run("upgrade", "lull", CHART.toString(), "--set", "crds.install=false").output();
      awaitLevel(fair, "PUT", leases + "/lull", "leader-election");
      awaitLevel(fair, "GET", leases + "/lull", "leader-election");
      awaitLevel(fair, "POST", leases, "leader-election");
      awaitLevel(fair, "GET", leases, "workload-low");
      awaitLevel(fair, "POST", SECRETS, "workload-low");

      there.run("upgrade", "lull", CHART.toString(), "--reuse-values", "--set=shard=true").output();
      awaitLevel(fair, "GET", leases, "leader-election");
    }
  }

  /** The server names the priority level even in its refusal of an empty body. */
  private static void awaitLevel(TestCluster cluster, String method, String path, String level) {
    String uid =
        cluster.kubectl("get", "prioritylevelconfiguration", level, "-o=jsonpath={.metadata.uid}");
    Map<String, String> asAgent =
        Map.of("Authorization", "Bearer " + cluster.kubeconfig(NAMESPACE, "lull").token());
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(cluster.admin().request(method, path, asAgent, "").headers())
                    .containsEntry("X-Kubernetes-PF-PriorityLevel-UID", uid));
  }

  private static int tryJob(String namespace, String owner) {
    String job =
        """
        metadata: {name: trial, ownerReferences: [%s]}
        spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
        """;
    return admin
        .request(
            "POST",
            "/apis/batch/v1/namespaces/" + namespace + "/jobs?dryRun=All",
            Map.of("Content-Type", "application/yaml"),
            job.formatted(owner))
        .code();
  }

  private static void placesAndWithdraws(String shop) {
    Cli.with("--kubeconfig", hub.kubeconfig().file(), "--namespace", NAMESPACE)
        .variables(Map.of("LULL_REQUEST_TIMEOUT", "1m"))
        .run("join", "east", "--member-kubeconfig", member.kubeconfig().file())
        .output();
    String brief = admin.newNamespace();
    for (String namespace : List.of(shop, brief)) {
      admin.apply(
          namespace,
          """
          {apiVersion: v1, kind: ConfigMap, metadata: {name: menu}, data: {soup: leek}}
          ---
          apiVersion: fleet.lull.dev/v1
          kind: ClusterResourcePlacement
          metadata: {name: %1$s}
          spec:
            resourceSelectors: [{group: "", version: v1, kind: Namespace, name: %1$s}]
          """
              .formatted(namespace));
    }
    for (String namespace : List.of(shop, brief)) {
      await().atMost(PATIENCE).until(() -> member.admin().find(configMap(namespace)).isPresent());
    }

    admin.patch(configMap(shop), "data: {soup: pea}");
    admin.delete(PLACEMENTS + brief);
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              assertThat(member.admin().get(configMap(shop)).at("/data/soup").asString())
                  .isEqualTo("pea");
              assertThat(admin.get(PLACEMENTS + shop).at("/status/conditions"))
                  .anyMatch(
                      condition ->
                          condition.path("type").asString().equals("Ready")
                              && condition.path("status").asString().equals("True"));
              assertThat(admin.find(PLACEMENTS + brief)).isEmpty();
            });
    assertThat(member.admin().find(configMap(brief))).isEmpty();
  }

  private static void servesAToken(ChartPod server, String shop) throws Exception {
    admin.apply(
        shop,
        """
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: till, annotations: {identity.lull.dev/audiences: bank}}
        ---
        apiVersion: identity.lull.dev/v1
        kind: Identity
        metadata: {name: till}
        spec: {serviceAccountName: till, audiences: [bank]}
        ---
        apiVersion: identity.lull.dev/v1
        kind: IdentityBinding
        metadata: {name: till}
        spec: {identity: till, podSelector: {matchLabels: {app: till}}}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: till, labels: {app: till}}
        spec: {nodeName: %s, containers: [{name: till, image: till}]}
        """
            .formatted(ChartPod.NODE));
    String pod = admin.path("v1", "Pod", shop, "till");
    admin.patchStatus(pod, "{phase: Running, podIP: 127.0.0.1, podIPs: [{ip: 127.0.0.1}]}");
    String assigned = "/apis/identity.lull.dev/v1/namespaces/" + shop + "/assignedidentities";
    await().atMost(PATIENCE).until(() -> !admin.list(assigned).isEmpty());
    await().atMost(PATIENCE).untilAsserted(() -> server.get("tokens", "/v1/token?audience=bank"));

    JsonNode token = Json.object(server.get("tokens", "/v1/token?audience=bank"));
    ObjectNode review =
        admin.create(
            "/apis/authentication.k8s.io/v1/tokenreviews",
            "spec: {audiences: [bank], token: %s}".formatted(token.path("access_token")));
    assertThat(review.at("/status/user/username").asString())
        .isEqualTo("system:serviceaccount:" + shop + ":till");

    admin.patchStatus(pod, "phase: Succeeded");
    await().atMost(PATIENCE).until(() -> admin.list(assigned).isEmpty());
  }

  /** Prometheus adds the labels job and namespace. The rest must be the agent's. */
  private static void exportsWhatTheAlertsRead(String metrics) {
    List<JsonNode> rules =
        helm.render("crds.install=false,alerts.enabled=true")
            .get("PrometheusRule", "lull")
            .at("/spec/groups")
            .valueStream()
            .flatMap(group -> group.path("rules").valueStream())
            .toList();
    assertThat(rules)
        .extracting(rule -> rule.path("alert").asString())
        .contains("LullHotLoop", "LullDrift");
    for (JsonNode rule : rules) {
      String query = rule.path("expr").asString();
      List<String> names = matches("(\\w+)\\{", query);
      assertThat(names).as(query).hasSize(1);
      String series = names.get(0) + "\\{.*";
      assertThat(metrics).containsPattern("\n" + series);
      for (String label : matches("(?:, |by \\()(\\w+)", query)) {
        if (!label.equals("namespace")) {
          assertThat(metrics).containsPattern("\n" + series + "\\b" + label + "=");
        }
      }
    }
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1)).toList();
  }

  /** The Deployment's Pod template, then the DaemonSet's. */
  private static List<JsonNode> installedPods() {
    return Stream.of("deployments", "daemonsets")
        .flatMap(kind -> admin.list("/apis/apps/v1/namespaces/" + NAMESPACE + "/" + kind).stream())
        .map(workload -> workload.at("/spec/template"))
        .toList();
  }

  private static String labelledNamespace(String label) {
    String name = admin.newNamespace();
    admin.patch("/api/v1/namespaces/" + name, "metadata: {labels: {" + label + "}}");
    return name;
  }

  private static Reply tryPod(String namespace, JsonNode template) {
    ObjectNode pod = (ObjectNode) template.deepCopy();
    pod.withObjectProperty("metadata").put("name", "trial");
    return admin.request(
        "POST",
        "/api/v1/namespaces/" + namespace + "/pods?dryRun=All",
        Map.of("Content-Type", "application/json"),
        pod.toString());
  }

  private static String configMap(String namespace) {
    return admin.path("v1", "ConfigMap", namespace, "menu");
  }
}
