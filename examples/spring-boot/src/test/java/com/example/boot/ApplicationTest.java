package com.example.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.lull.Manager;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.spring.RbacRules;
import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Relay;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import tools.jackson.databind.JsonNode;

@Tag("api-server")
class ApplicationTest {
  private final TestCluster cluster = TestCluster.shared("boot");
  private final Admin admin = cluster.admin();
  private final String namespace = admin.newNamespace();
  private final SlowGreeter greeter = new SlowGreeter();
  private final HttpClient http = HttpClient.newHttpClient();
  private String url;

  /** Holds the reconcile of "last" until it is released. */
  static final class SlowGreeter extends Greeter implements DisposableBean {
    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);
    private volatile boolean destroyed;

    @Override
    String greet(String name) {
      if (name.equals("last")) {
        entered.countDown();
        assertThat(Uninterruptibles.awaitUninterruptibly(released, Duration.ofMinutes(1))).isTrue();
      }
      return destroyed ? "Too late" : super.greet(name);
    }

    @Override
    public void destroy() {
      destroyed = true;
    }
  }

  @BeforeAll
  static void bePatient() {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
  }

  /** The short build leaves fabric8 to the Quarkus example. */
  static List<String> backends() {
    return Boolean.getBoolean("lull.bothBackends")
        ? List.of("official", "fabric8")
        : List.of("official");
  }

  @ParameterizedTest
  @MethodSource("backends")
  void runsWithTheLibrariesThatTheBomChooses(String backend) throws Exception {
    askForGreeting("first");
    AuditLog audit = cluster.audit().mark();
    try (Relay relay = Relay.tcp(cluster);
        ConfigurableApplicationContext context = start(backend, relay)) {
      url = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
      // Its ServiceAccount gets the derived rights, and no others.
      admin.apply(context.getBean(RbacRules.class).yaml(Key.of(namespace, "greetings")));
      Manager manager = context.getBean(Manager.class);
      manager.awaitIdle(Duration.ofSeconds(90));

      assertThat(greeting("first")).isEqualTo("Hello, first");
      assertThat(audit.writes()).filteredOn(write -> write.code() != 403).hasSize(1);
      String workers = "controller_runtime_max_concurrent_reconciles?tag=controller:greetings";
      JsonNode metric = Json.object(get("/actuator/metrics/" + workers).body());
      assertThat(metric.at("/measurements/0/value").asInt())
          .isEqualTo(3 * Runtime.getRuntime().availableProcessors());

      anOutageEndsOnlyReadiness(relay);
      closingLetsAReconcileFinishAndReleasesTheLease(context, manager);
    }
  }

  @Test
  @Tag("long")
  void withoutAWebServerItRunsUntilSigterm(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName(),
                "--spring.main.web-application-type=none",
                "--lull.kubeconfig=" + cluster.kubeconfig().file(),
                "--lull.namespaces=" + namespace,
                "--lull.leader-election.namespace=" + namespace)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      await().until(() -> Files.readString(log).contains("Started Application"));
      askForGreeting("first");
      await().ignoreExceptions().until(() -> greeting("first").equals("Hello, first"));
      process.destroy();
      assertThat(process.waitFor(90, TimeUnit.SECONDS)).isTrue();
      assertThat(process.exitValue()).as("ended by SIGTERM").isEqualTo(143);
      assertThat(leaseHolder()).isEmpty();
    } finally {
      process.destroyForcibly();
    }
  }

  private ConfigurableApplicationContext start(String backend, Relay relay) {
    SpringApplication application = new SpringApplication(Application.class);
    application.addInitializers(
        context ->
            ((GenericApplicationContext) context)
                .registerBean(SlowGreeter.class, () -> greeter, bean -> bean.setPrimary(true)));
    return application.run(
        "--server.address=127.0.0.1",
        "--server.port=0",
        "--lull.backend=" + backend,
        "--lull.kubeconfig="
            + cluster.kubeconfig(namespace, "greetings").withServer(relay.url()).file(),
        "--lull.namespaces=" + namespace,
        "--lull.leader-election.namespace=" + namespace,
        "--lull.timings.lease-retry=200ms",
        "--lull.timings.reconnect-min=50ms",
        "--lull.timings.reconnect-max=200ms");
  }

  private void anOutageEndsOnlyReadiness(Relay relay) throws Exception {
    assertThat(get("/actuator/health/readiness").statusCode()).isEqualTo(200);
    relay.refuse();
    await().until(() -> get("/actuator/health/readiness").statusCode() == 503);
    assertThat(get("/readyz").statusCode()).isEqualTo(503);
    assertThat(get("/actuator/health/liveness").statusCode()).isEqualTo(200);
    assertThat(get("/actuator/health").body()).contains("\"status\":\"UP\"");
    relay.heal();
    await().until(() -> get("/readyz").statusCode() == 200);
  }

  private void closingLetsAReconcileFinishAndReleasesTheLease(
      ConfigurableApplicationContext context, Manager manager) throws Exception {
    askForGreeting("last");
    assertThat(greeter.entered.await(90, TimeUnit.SECONDS)).isTrue();
    CompletableFuture<Void> closed = CompletableFuture.runAsync(context::close);
    await().until(() -> !manager.health().leading());
    assertThat(leaseHolder()).isNotEmpty();
    greeter.released.countDown();
    closed.get();
    assertThat(greeting("last")).isEqualTo("Hello, last");
    assertThat(greeter.destroyed).isTrue();
    assertThat(leaseHolder()).isEmpty();
  }

  private void askForGreeting(String name) {
    admin.create(
        "/api/v1/namespaces/" + namespace + "/configmaps",
        "{metadata: {name: %s, labels: {greet: 'yes'}}, data: {name: %s}}".formatted(name, name));
  }

  private String greeting(String name) {
    String secret = admin.path("v1", "Secret", namespace, name);
    return new String(admin.get(secret).at("/data/greeting").binaryValue(), UTF_8);
  }

  private String leaseHolder() {
    return admin
        .get(admin.path("coordination.k8s.io/v1", "Lease", namespace, "greetings"))
        .at("/spec/holderIdentity")
        .asString("");
  }

  private HttpResponse<String> get(String target) throws IOException, InterruptedException {
    return http.send(
        HttpRequest.newBuilder(URI.create(url + target)).build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
