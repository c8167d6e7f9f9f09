package dev.lull.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Manager;
import dev.lull.crd.Crd;
import dev.lull.internal.codec.Models;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import dev.lull.server.Operator;
import dev.lull.server.Webhook;
import dev.lull.testkit.Admin;
import dev.lull.testkit.Reply;
import dev.lull.testkit.TestCluster;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.kubernetes.client.custom.IntOrString;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1Probe;
import io.kubernetes.client.openapi.models.V1TCPSocketAction;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Installs generated manifests with kubectl, and uses them. */
class ApiServerTest {
  private static final String QUEUES = "/apis/example.com/v1/namespaces/default/queues";
  private static final List<String> LOOKALIKES =
      List.of(
          "y",
          "No",
          "on",
          "null",
          "~",
          "",
          "0755",
          "1e3",
          "0x1F",
          "1_000",
          "1:30",
          ".5",
          "2026-01-01",
          "a: b",
          "#",
          " x",
          "é\n😀",
          "<<");

  private static TestCluster cluster;
  private static Admin admin;

  @BeforeAll
  static void install(@TempDir Path folder) throws IOException {
    Project project =
        new Project(
            folder,
            Queue.class,
            Everything.class,
            CrdsTest.Note.class,
            CrdsTest.SameNote.class,
            GeneratorTest.Elected.class);
    Map<String, String> env =
        IntStream.range(0, LOOKALIKES.size())
            .boxed()
            .collect(Collectors.toMap("V%02d"::formatted, LOOKALIKES::get));
    project.with(Json.MAPPER.writeValueAsString(Map.of("env", env))).generate();
    cluster = TestCluster.shared("plugin");
    admin = cluster.admin();
    cluster.kubectl("apply", "-f", folder.resolve("install.yaml").toString());
    for (String plural : List.of("queues", "everythings", "notes")) {
      await().until(() -> send("GET", "/apis/example.com/v1/" + plural, "").code() == 200);
    }
  }

  @Test
  void defaultsApplyInsideAnAbsentSpec() {
    assertThat(admin.create(QUEUES, queue("bare")).get("spec"))
        .isEqualTo(Yaml.read("{replicas: 1, storageClass: standard}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {replicas: 10} | less than or equal to 9
          {topics: [A]} | should match
          {storageClass: fast} | cannot be changed
          """)
  void boundsPatternsAndRulesReject(String spec, String message) {
    admin.apply(queue("guarded"));

    Reply reply = send("PATCH", QUEUES + "/guarded", Yaml.read("spec: " + spec).toString());
    assertThat(reply.code()).isEqualTo(422);
    assertThat(reply.body()).contains(message);
  }

  @Test
  void theControllerRunsOnItsRightsAndKubectlScalesAndShowsTheKind() throws InterruptedException {
    admin.create(QUEUES, queue("scaled"));
    cluster.kubectl("scale", "qu/scaled", "--replicas=3");
    try (Manager manager =
        GeneratorTest.Elected.manager()
            .backend("official")
            .access(cluster.kubeconfig("brokers", "queues").access())
            .start()) {
      manager.awaitIdle(Duration.ofMinutes(1));
    }

    assertThat(admin.get(QUEUES + "/scaled/scale").at("/status/replicas").asInt()).isEqualTo(3);
    assertThat(cluster.kubectl("get", "qu", "scaled"))
        .containsPattern("NAME +REPLICAS +READY +AGE\\s+scaled +3 +True +\\d+");
  }

  @Crd
  @ApiKind(group = "example.com", version = "v1")
  record Hooked(Metadata metadata) {
    static Operator operator() {
      return Operator.named("hooks").add(Webhook.mutating(Hooked.class, hooked -> hooked));
    }
  }

  @Test
  void oneApplyInstallsAnOperatorWithItsWebhook(@TempDir Path folder) throws IOException {
    new Project(folder, Hooked.class).generate();

    assertThat(cluster.kubectl("apply", "-f", folder.resolve("install.yaml").toString()))
        .contains("deployment.apps/hooks created", "mutatingwebhookconfiguration");
  }

  @Test
  void aDeprecatedVersionWarns() {
    assertThat(send("GET", "/apis/example.com/v1/notes", "").headers().toString())
        .contains("Use v2");
  }

  @Test
  void thePodIsRestrictedAndItsStringsStayStrings() {
    JsonNode pod =
        admin.get("/apis/apps/v1/namespaces/brokers/deployments/queues").at("/spec/template/spec");
    assertThat(pod.at("/containers/0/env"))
        .filteredOn(it -> it.get("name").asString().matches("V\\d+"))
        .map(it -> it.path("value").asString(""))
        .isEqualTo(LOOKALIKES);

    admin.patch(
        "/api/v1/namespaces/brokers",
        "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
    ObjectNode object = Json.object("{\"metadata\": {\"name\": \"trial\"}}").set("spec", pod);
    String path = "/api/v1/namespaces/brokers/pods?dryRun=All";
    ObjectNode unrestricted = object.deepCopy();
    unrestricted.withObjectProperty("spec").remove("securityContext");
    await().until(() -> send("POST", path, unrestricted.toString()).code() == 403);
    assertThat(send("POST", path, object.toString()).code()).isEqualTo(201);
  }

  @Test
  void theServerKeepsAllThatTheMapperWritesAndRefusesWhatItCouldNotRead() {
    ObjectNode written = Models.manifest(new Everything(Metadata.named("all"), everything(), null));
    String path = "/apis/example.com/v1/everythings";

    assertThat(admin.create(path, written.toString()).get("spec"))
        .isEqualTo(Json.object(written.toString()).get("spec"));
    for (String spec :
        List.of(
            "{count: 3000000000}",
            "{every: 5m}",
            "{memory: lots}",
            "{address: nowhere}",
            "{window: {min: 4}}",
            "{tags: [a, a]}",
            "{host: null}")) {
      assertThat(send("PATCH", path + "/all", Yaml.read("spec: " + spec).toString()).code())
          .as(spec)
          .isEqualTo(422);
    }
    JsonNode numeric = admin.patch(path + "/all", "spec: {memory: 2, pod: null, sidecar: null}");
    assertThat(Json.MAPPER.treeToValue(numeric, Everything.class).spec().memory()).isEqualTo("2");
  }

  private static Everything.Spec everything() {
    Everything.Port port = new Everything.Port("web", "TCP", 80);
    ObjectNode tree = Json.object("{\"a\": [1, {\"b\": true}]}");
    return new Everything.Spec(
        "push",
        null,
        null,
        1,
        true,
        Long.MAX_VALUE,
        2,
        new BigDecimal("1.25"),
        Optional.of("note"),
        OptionalInt.of(3),
        Instant.parse("2026-01-02T03:04:05.678Z"),
        LocalDateTime.parse("2026-01-02T03:04:05"),
        Duration.ofSeconds(3661),
        new UUID(1, 2),
        new byte[] {1, 2},
        Everything.Answer.YES,
        new Everything.Host("example.com"),
        Map.of("a", List.of(1)),
        new Everything.Box<>("text"),
        new Everything.Box<>(port),
        List.of(port),
        Set.of("a"),
        Set.of(port),
        tree.get("a"),
        tree,
        new Everything.Open("known", Map.of("other", tree)),
        tree.at("/a/0"),
        "512Mi",
        "127.0.0.1",
        new Everything.Login("me"),
        new Everything.Window(1, 2),
        LabelSelector.having("a"),
        Metadata.named("inner").withLabels(Map.of("a", "b")),
        new PodTemplateSpecBuilder()
            .withNewMetadata()
            .addToLabels("a", "b")
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withName("main")
            .withNewResources()
            .addToLimits("cpu", new Quantity("100m"))
            .endResources()
            .endContainer()
            .endSpec()
            .build(),
        new V1Container()
            .name("side")
            .livenessProbe(
                new V1Probe().tcpSocket(new V1TCPSocketAction().port(new IntOrString(80)))));
  }

  private static String queue(String name) {
    return "{apiVersion: example.com/v1, kind: Queue, metadata: {name: " + name + "}}";
  }

  private static Reply send(String method, String path, String body) {
    String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
    return admin.request(method, path, Map.of("Content-Type", type), body);
  }
}
