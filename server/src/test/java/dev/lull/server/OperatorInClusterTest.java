package dev.lull.server;

import static dev.lull.server.Yaml.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.access.ClusterAccess;
import dev.lull.model.ApiKind;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Leaks;
import dev.lull.testkit.Reply;
import dev.lull.testkit.TestCluster;
import dev.lull.testkit.contract.SharedOutBackends;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.net.SocketFactory;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ArgumentsSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Every operator here has only its derived rights, and is called by a real API server. */
class OperatorInClusterTest {
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final String CONFIGURATIONS =
      "/apis/admissionregistration.k8s.io/v1/%swebhookconfigurations";

  @ApiKind(version = "v1")
  record ConfigMap(Metadata metadata, Map<String, String> data) {}

  private final TestCluster cluster = TestCluster.shared("server");
  private final Admin admin = cluster.admin();
  private final String own = admin.newNamespace();
  private final String shop = admin.newNamespace();
  private final String validating = CONFIGURATIONS.formatted("validating") + "/" + own;
  private final String secret = "/api/v1/namespaces/" + own + "/secrets/" + own + "-webhook-tls";

  @AfterEach
  void removeWebhooks() {
    admin.delete(CONFIGURATIONS.formatted("validating"));
    admin.delete(CONFIGURATIONS.formatted("mutating"));
  }

  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void mutatesValidatesAndConverts(String backend) throws Exception {
    Operator operator = Sites.operator().namespace(own).manager(b -> b.backend(backend));
    String manifests = manifests(operator, List.of(OperatorTest.crd()));
    String v1 = "/apis/example.com/v1/namespaces/" + shop + "/sites";
    String alpha = v1.replace("/v1/", "/v1alpha1/");

    cluster.admin().apply(manifests);
    ClusterAccess ownRights = cluster.kubeconfig(operator.namespace(), operator.name()).access();
    operator.local().manager(builder -> builder.access(ownRights));
    try (Operator.Running running = operator.start()) {
      running.manager().awaitReady(Duration.ofMinutes(1));
      String web =
          """
          {apiVersion: example.com/v1, kind: Site, metadata: {name: web, labels: {a: b}},
           spec: {hosts: [a, b], theme: dark, note: unknown}}
          """;
      assertThat(admin.create(v1, web).path("spec"))
          .isEqualTo(tree("{hosts: [a, b], replicas: 1, theme: dark, note: unknown}"));
      await().until(() -> admin.get(v1 + "/web").has("status"));

      Reply refused = patch(alpha + "/web", "spec: {size: 11}");
      assertThat(refused.code()).isEqualTo(422);
      assertThat(refused.json().at("/details/causes/0/field").asString())
          .isEqualTo("spec.replicas");
      assertThat(patch(v1 + "/web", "spec: {replicas: 0}").headers().get("Warning"))
          .contains("offline");

      ObjectNode stored = admin.get(v1 + "/web");
      ObjectNode old = admin.get(alpha + "/web");
      assertThat(old.path("spec")).isEqualTo(tree("{host: a, size: 0}"));
      assertThat(old.path("status")).isEqualTo(tree("phase: Published"));
      assertThat(put(alpha + "/web", old).code()).isEqualTo(200);
      assertThat(admin.get(v1 + "/web")).isEqualTo(stored);

      old.withObjectProperty("spec").put("size", 3);
      assertThat(put(alpha + "/web", old).code()).isEqualTo(200);
      ObjectNode edited = admin.get(v1 + "/web");
      assertThat(edited.path("spec"))
          .isEqualTo(tree("{hosts: [a, b], replicas: 3, theme: dark, note: unknown}"));
      assertThat(edited.at("/status/url").asString()).isEqualTo("https://a");
      assertThat(edited.path("metadata").has("annotations")).isFalse();

      admin.apply(
          shop,
          """
          {apiVersion: example.com/v1alpha1, kind: Site, metadata: {name: old}, spec: {host: c, legacy: true}}
          """);
      assertThat(admin.list(alpha))
          .extracting(site -> site.path("spec"))
          .containsExactly(tree("{host: c, size: 1, legacy: true}"), tree("{host: a, size: 3}"));

      // The controller's status makes it a manager in another version.
      await().until(() -> admin.get(v1 + "/old").has("status"));
      admin.apply(
          shop,
          "{apiVersion: example.com/v1alpha1, kind: Site, metadata: {name: old}, spec: {host: c}}");
      ObjectNode applied = admin.get(alpha + "/old");
      assertThat(applied.path("spec")).as("%s", applied).isEqualTo(tree("{host: c, size: 1}"));

      int port = running.httpPort();
      assertThat(Http.get(port, "/readyz")).startsWith("HTTP/1.1 200");
      assertThat(Http.get(port, "/explain?kind=site&name=web&namespace=" + shop))
          .contains("\"leading\":true", "\"reconciles\"");
      assertThat(Http.get(port, "/metrics"))
          .contains(
              "controller_runtime_reconcile_total",
              "controller_runtime_webhook_latency_seconds_bucket",
              "lull_webhook_certificate_expiry_timestamp_seconds",
              "lull_webhook_requests_total{result=\"refused\",webhook=\"validate.sites.v1.example.com\"}");

      // Applying the manifests again leads back to the Service, until the operator notices.
      admin.apply(manifests);
      await()
          .ignoreExceptions()
          .until(() -> patch(alpha + "/web", "spec: {size: 11}").code() == 422);

      String crd = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/sites.example.com";
      admin.delete(crd);
      await().until(() -> admin.find(crd).isEmpty());
    }
  }

  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void anApplyRemovesFieldsThatAnotherManagersVersionLacks(String backend) throws Exception {
    Operator operator = new Operator(own, Map.of()).add(Store.CONVERSION).local();
    admin.apply(manifests(operator, List.of(tree(Store.CRD))));
    String v1 = "/apis/example.com/v1/namespaces/" + shop + "/stores/a";
    String beta = v1.replace("/v1/", "/v1beta1/");
    String store = "{apiVersion: example.com/v1, kind: Store, metadata: {name: a}, spec: %s}";

    try (Operator.Running running = start(operator, builder -> builder.backend(backend))) {
      running.manager().awaitReady(LIMIT);
      admin.apply(
          shop,
          store.formatted(
              """
              {owner: me, disk: {amount: 2048, unit: Mi},
               users: [{login: w, admin: true}, {login: x, admin: true}, {login: z, admin: true}]}
              """));
      await().until(() -> patch(beta, "metadata: {labels: {team: x}}").code() == 200);

      for (String spec :
          List.of(
              "{disk: {amount: 2048, unit: Mi}, users: [{login: x}, {login: z, admin: true}]}",
              "{users: [{login: z}]}")) {
        admin.apply(shop, store.formatted(spec));
        assertThat(admin.get(v1).path("spec")).isEqualTo(tree(spec));
        assertThat(admin.get(v1).path("metadata").has("annotations")).isFalse();
      }

      String crd = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/stores.example.com";
      admin.delete(crd);
      await().until(() -> admin.find(crd).isEmpty());
    }
  }

  /** The kind is not installed, so the caches never sync. */
  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void onlyAConversionIsReadyBeforeTheCaches(String backend) throws Exception {
    Operator admitting = guard().add(new Sites());
    Operator converting =
        guard()
            .add(new Sites())
            .add(
                Webhook.converting(
                    Site.Beta.class, Site.class, Site.Beta::toV1, Site.Beta::fromV1));
    admin.apply(manifests(converting, List.of()));

    try (Operator.Running first = start(admitting, builder -> builder.backend(backend));
        Operator.Running second = start(converting, builder -> builder.backend(backend))) {
      await().until(() -> Http.get(second.httpPort(), "/readyz").startsWith("HTTP/1.1 200"));
      assertThat(second.manager().health().ready()).isFalse();
      await().until(() -> !Http.get(first.httpPort(), "/readyz").contains("certificate"));
      assertThat(Http.get(first.httpPort(), "/readyz")).startsWith("HTTP/1.1 503");
    }
  }

  @Tag("long")
  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void runEndsOnSigtermAndReleasesTheLease(String backend, @TempDir Path folder) throws Exception {
    admin.apply(manifests(guard(), List.of()));
    String lease = "/apis/coordination.k8s.io/v1/namespaces/" + own + "/leases/" + own;
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                own,
                backend)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    command.environment().put("KUBECONFIG", cluster.kubeconfig(own, own).file().toString());

    Process process = command.start();
    try {
      await().untilAsserted(this::assertGuarded);
      await().until(() -> admin.find(lease).isPresent());
      process.destroy();
      await().until(() -> !process.isAlive());
    } finally {
      process.destroyForcibly();
    }
    assertThat(admin.get(lease).at("/spec/holderIdentity").asString("")).isEmpty();
  }

  static final class Main {
    private Main() {}

    public static void main(String[] arguments) throws InterruptedException {
      guard(arguments[0]).local().manager(builder -> builder.backend(arguments[1])).run();
    }
  }

  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void replicasShareAndRotateTheCertificateWithoutALeader(String backend) throws Exception {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.now().minus(Duration.ofDays(300)));
    Consumer<Manager.Builder> settings = builder -> builder.backend(backend).clock(now::get);
    admin.apply(manifests(guard(), List.of()));
    // An earlier release, which has no webhooks, holds the Lease.
    admin.apply(
        own,
        """
        {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: %s},
         spec: {holderIdentity: old, leaseDurationSeconds: 3600, renewTime: '2100-01-01T00:00:00.000000Z'}}
        """
            .formatted(own));
    Leaks leaks = Leaks.snapshot();

    int port;
    try (Operator.Running first = start(guard(), settings);
        Operator.Running second = start(guard(), settings)) {
      first.manager().awaitReady(LIMIT);
      second.manager().awaitReady(LIMIT);
      assertThat(first.manager().health().leading() || second.manager().health().leading())
          .isFalse();
      port = first.webhookPort();
      route(port);
      await().ignoreExceptions().untilAsserted(this::assertGuarded);
      StoredCertificates issued = stored();
      assertThat(issued.authorities()).hasSize(1);

      advance(now, Duration.ofDays(300));
      whileCallsSucceed(() -> assertThat(stored().publishedAt()).isNotNull());
      assertThat(stored().current()).isEqualTo(issued.current());
      assertThat(caBundle()).isEqualTo(stored().caBundle());
      SocketFactory newAuthority = Http.trusting(stored().authorities().get(1));

      advance(now, Rotation.OVERLAP);
      whileCallsSucceed(
          () -> {
            assertThat(handshakes(newAuthority, first.webhookPort())).isTrue();
            assertThat(handshakes(newAuthority, second.webhookPort())).isTrue();
          });

      // Replacing the manifests drops the caBundle. The other replica is called on a new
      // connection.
      route(second.webhookPort());
      await().until(() -> caBundle().equals(stored().caBundle()));
      await()
          .ignoreExceptions()
          .untilAsserted(
              () -> {
                assertGuarded();
                assertThat(Http.get(second.httpPort(), "/metrics")).contains("result=\"refused\"");
              });
    }

    AuditLog restart = cluster.audit().mark();
    try (Operator.Running again = start(guard(), settings)) {
      again.manager().awaitReady(LIMIT);
    }
    restart.assertNoWrites();
    leaks.assertNoNewThreads();
  }

  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void followsTheWatchedNamespacesAndSparesItsOwn(String backend) throws Exception {
    Operator operator = guard().manager(builder -> builder.namespaces(List.of(own, "default")));
    admin.apply(manifests(operator, List.of()));
    ObjectNode installed = operator.webhookManifests(List.of()).get(1);

    int port;
    try (Operator.Running running = start(operator.local(), builder -> builder.backend(backend))) {
      running.manager().awaitReady(LIMIT);
      port = running.webhookPort();
      await().until(() -> createForbidden("default").code() == 422);
      assertThat(createForbidden(shop).code()).isEqualTo(201);

      running.manager().namespaces(List.of(own, shop));

      await().until(() -> createForbidden(shop).code() == 422);
      assertThat(createForbidden("default").code()).isEqualTo(201);
      await().untilAsserted(() -> assertAppliesWithoutForce(installed));
    }
    assertThat(createForbidden(shop).code()).isEqualTo(500);
    assertThat(createForbidden(own).code()).isEqualTo(201);

    AuditLog restart = cluster.audit().mark();
    try (Operator.Running again =
        operator.webhookAddress(new InetSocketAddress(Http.LOOPBACK, port)).start()) {
      again.manager().awaitReady(LIMIT);
    }
    restart.assertNoWrites();
  }

  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void reloadsFilesAndTouchesNoCertificateObject(String backend, @TempDir Path folder)
      throws Exception {
    InetSocketAddress address = new InetSocketAddress(Http.LOOPBACK, freePort());
    Operator operator =
        guard()
            .certificateFiles(folder)
            .webhookAddress(address)
            .webhookUrl(URI.create("https://127.0.0.1:" + address.getPort()));
    admin.apply(manifests(operator, List.of()));
    AuditLog log = cluster.audit().mark();

    try (Operator.Running running = start(operator, builder -> builder.backend(backend))) {
      assertThat(Http.get(running.httpPort(), "/readyz"))
          .startsWith("HTTP/1.1 503")
          .contains("tls.crt");
      StoredCertificates files =
          StoredCertificates.read(tree("{}"))
              .after(Rotation.Step.ISSUE, Set.of("127.0.0.1"), Instant.now());
      ObjectNode injected = admin.get(validating);
      injected.withObject("/webhooks/0/clientConfig").put("caBundle", files.caBundle());
      put(validating, injected);

      CertificateFilesTest.mount(folder, files.current());

      running.manager().awaitReady(LIMIT);
      await().untilAsserted(this::assertGuarded);
      assertThat(Http.get(running.httpPort(), "/readyz")).startsWith("HTTP/1.1 200");
    }
    assertThat(log.requests())
        .noneMatch(request -> request.resource().matches("secrets|.*configurations"));
  }

  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void leavesAStrangersSecretAlone(String backend) throws Exception {
    admin.apply(manifests(guard(), List.of()));
    admin.apply(
        own,
        "{apiVersion: v1, kind: Secret, metadata: {name: %s-webhook-tls}, data: {a: YQ==}}"
            .formatted(own));
    AuditLog log = cluster.audit().mark();

    try (Operator.Running running = start(guard(), builder -> builder.backend(backend))) {
      await().until(() -> Http.get(running.httpPort(), "/readyz").contains("something else made"));
      assertThatThrownBy(() -> running.manager().awaitReady(Duration.ZERO))
          .hasMessageContaining("certificateFiles");
      log.assertNoWrites();

      admin.delete(secret);
      running.manager().awaitReady(LIMIT);
    }
  }

  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void servesAnyManager(String backend) throws Exception {
    Manager.Builder builder =
        Manager.builder().backend(backend).access(cluster.kubeconfig().access());
    InetSocketAddress address = Http.ANY_PORT;

    PrometheusMeterRegistry meters = Server.newRegistry();
    Route version =
        request ->
            request.path().equals("/version")
                ? Optional.of(Response.text(200, "1.4.0"))
                : Optional.empty();
    try (Manager manager = builder.meters(meters).start();
        Server server = Server.start(address, manager, meters, version)) {
      assertThat(Http.get(server.port(), "/version")).endsWith("1.4.0\n");
      assertThat(Http.get(server.port(), "/metrics")).contains("jvm_memory_used_bytes");
      assertThat(Http.get(server.port(), "/explain")).startsWith("HTTP/1.1 400");
      assertThat(Http.get(server.port(), "/readyz")).startsWith("HTTP/1.1 200");
      manager.close();
      assertThat(Http.get(server.port(), "/readyz")).startsWith("HTTP/1.1 503");
      assertThat(Http.get(server.port(), "/healthz")).startsWith("HTTP/1.1 200");
    }
  }

  private Operator guard() {
    return guard(own);
  }

  /** An operator with nothing but a webhook. */
  private static Operator guard(String name) {
    Webhook webhook =
        Webhook.validating(
            ConfigMap.class,
            (map, admission) -> admission.require(map.data() != null, "data", "is required"));
    return new Operator(name, Map.of())
        .add(webhook)
        .httpAddress(Http.ANY_PORT)
        .webhookAddress(Http.ANY_PORT);
  }

  private Operator.Running start(Operator operator, Consumer<Manager.Builder> settings) {
    ClusterAccess ownRights = cluster.kubeconfig(own, own).access();
    return operator.manager(settings).manager(builder -> builder.access(ownRights)).start();
  }

  private String manifests(Operator operator, List<ObjectNode> crds) {
    String name = operator.name();
    List<ObjectNode> all = new ArrayList<>(operator.webhookManifests(crds));
    all.addAll(RbacRule.manifests(name, Key.of(own, name), operator.rbacRules()));
    return all.stream().map(JsonNode::toString).collect(Collectors.joining("\n---\n"));
  }

  /** Stands in for kube-proxy: the Service leads to one replica, under the Service's own name. */
  private void route(int port) {
    admin.patch(
        "/api/v1/namespaces/" + own + "/services/" + own + "-webhook",
        "spec: {type: ExternalName, externalName: 127.0.0.1}");
    ObjectNode configuration = guard().webhookManifests(List.of()).get(1);
    configuration.withObject("/webhooks/0/clientConfig/service").put("port", port);
    admin.patch(validating, configuration.toString());
  }

  /** An operator reads the clock each minute, and when its Secret changes. */
  private void advance(AtomicReference<Instant> now, Duration by) {
    Instant later = now.updateAndGet(time -> time.plus(by));
    admin.patch(secret, "metadata: {annotations: {touched: '" + later + "'}}");
  }

  private void whileCallsSucceed(Runnable eventually) {
    await().failFast(() -> createForbidden(shop).code() != 422).untilAsserted(eventually::run);
    assertGuarded();
  }

  private void assertAppliesWithoutForce(ObjectNode configuration) {
    String installer = admin.get(validating).at("/metadata/managedFields/0/manager").asString();
    Reply reply =
        admin.request(
            "PATCH",
            validating + "?dryRun=All&fieldManager=" + installer,
            Map.of("Content-Type", "application/apply-patch+yaml"),
            configuration.toString());
    assertThat(reply.code()).as(reply.body()).isEqualTo(200);
  }

  private void assertGuarded() {
    assertThat(createForbidden(shop).body()).contains("data: is required");
  }

  private Reply createForbidden(String namespace) {
    return admin.request(
        "POST",
        "/api/v1/namespaces/" + namespace + "/configmaps?dryRun=All",
        Map.of("Content-Type", "application/json"),
        "{\"metadata\": {\"name\": \"empty\"}}");
  }

  private StoredCertificates stored() {
    return StoredCertificates.read(admin.get(secret).path("data"));
  }

  private String caBundle() {
    return admin.get(validating).at("/webhooks/0/clientConfig/caBundle").asString("");
  }

  private Reply patch(String path, String yaml) {
    return admin.request(
        "PATCH",
        path,
        Map.of("Content-Type", "application/merge-patch+json"),
        tree(yaml).toString());
  }

  private Reply put(String path, ObjectNode object) {
    return admin.request(
        "PUT", path, Map.of("Content-Type", "application/json"), object.toString());
  }

  private static boolean handshakes(SocketFactory tls, int port) {
    try {
      return Http.exchange(tls, port, "GET / HTTP/1.0\r\n\r\n").contains(" 405 ");
    } catch (UncheckedIOException untrusted) {
      return false;
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, Http.LOOPBACK)) {
      return socket.getLocalPort();
    }
  }

  private static ConditionFactory await() {
    return Awaitility.await().atMost(LIMIT).pollInterval(Duration.ofMillis(20)).pollInSameThread();
  }
}
