package com.example.quarkus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.testkit.Admin;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs quarkus-run.jar against a real API server. */
class PackagedApplicationIT {
  private final TestCluster cluster = TestCluster.shared("quarkus");
  private final Admin admin = cluster.admin();
  private final String namespace = admin.newNamespace();
  private final String path = "/api/v1/namespaces/" + namespace;
  private final Relay relay = Relay.http(cluster);
  private final HttpClient http = HttpClient.newHttpClient();

  @TempDir(cleanup = CleanupMode.ON_SUCCESS) // It holds the log.
  private Path folder;

  private Process process;
  private String url;

  @BeforeAll
  static void bePatient() {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
  }

  @AfterEach
  void stop() {
    process.destroyForcibly();
    relay.close();
  }

  @Test
  void runsOnTheApplicationsClient() throws Exception {
    // Only fabric8 reads this system property, so Lull alone would find no cluster.
    runs("kubeconfig=" + relay.kubeconfig().file());
  }

  @Test
  @Tag("long")
  void runsOnTheOfficialBackend() throws Exception {
    runsOnItsOwnConnection("official");
  }

  @Test
  @Tag("long")
  void runsOnTheFabric8Backend() throws Exception {
    runsOnItsOwnConnection("fabric8");
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "lull.wrokers=2, lull.wrokers",
    "lull.workers=0, lull.workers: The number of workers must be at least 1",
    "lull.context=west, set lull.use-client-bean=false"
  })
  void aBadPropertyFailsTheStart(String property, String message) throws Exception {
    launch("kubeconfig=" + relay.kubeconfig().file(), property);
    assertThat(process.waitFor(90, TimeUnit.SECONDS)).isTrue();
    assertThat(process.exitValue()).isEqualTo(1);
    assertThat(log()).contains(message);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "lull.enabled=false",
        "quarkus.smallrye-health.check.\"dev.lull.quarkus.LullReadiness\".enabled=false"
      })
  void isReadyWithoutAClusterIfTold(String property) throws Exception {
    relay.refuse();
    launch("kubeconfig=" + relay.kubeconfig().file(), property);
    awaitListening();
    assertThat(get("/q/health/ready").statusCode()).isEqualTo(200);
  }

  private void runsOnItsOwnConnection(String backend) throws Exception {
    runs(
        "lull.use-client-bean=false",
        "lull.backend=" + backend,
        "lull.kubeconfig=" + relay.kubeconfig().file());
  }

  private void runs(String... properties) throws Exception {
    AuditLog audit = cluster.audit().mark();
    askForGreeting("first");
    launch(properties);
    awaitListening();

    await().until(() -> isGreeted("first"));
    assertThat(admin.get(path + "/secrets/first").at("/data/greeting").binaryValue())
        .asString(UTF_8)
        .isEqualTo("Hello, first");
    assertThat(get("/q/health/ready").body()).contains("\"lull\"").doesNotContain("DOWN");
    assertThat(get("/q/metrics").body())
        .contains(
            "controller_runtime_max_concurrent_reconciles{controller=\"greetings\"} 6.0",
            "controller_runtime_reconcile_time_seconds_bucket");
    assertThat(audit.lists()).isNotEmpty().allMatch(list -> list.namespace().equals(namespace));
    assertThat(audit.writes()).hasSize(2);

    anOutageEndsReadinessAndNotLiveness();
    sigtermLetsAReconcileFinishAndReleasesTheLease();
  }

  private void anOutageEndsReadinessAndNotLiveness() throws Exception {
    relay.refuse();
    await().until(() -> get("/q/health/ready").statusCode() == 503);
    assertThat(get("/q/health/live").statusCode()).isEqualTo(200);
    relay.heal();
    await().until(() -> get("/q/health/ready").statusCode() == 200);
  }

  private void sigtermLetsAReconcileFinishAndReleasesTheLease() throws Exception {
    try (Rule held = relay.on(Match.write("secrets")).inject(Fault.hang())) {
      askForGreeting("last");
      await().until(() -> held.hits() > 0);
      process.destroy();
      await().until(() -> log().contains("Stopping the controllers"));
      assertThat(leaseHolder()).isNotEmpty();
    }
    assertThat(process.waitFor(90, TimeUnit.SECONDS)).isTrue();
    assertThat(isGreeted("last")).isTrue();
    assertThat(leaseHolder()).isEmpty();
  }

  private void launch(String... properties) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:ActiveProcessorCount=2",
            "-Dquarkus.http.host=127.0.0.1",
            "-Dquarkus.http.port=0",
            "-Dlull.namespaces=" + namespace));
    List.of(properties).forEach(property -> command.add("-D" + property));
    command.addAll(List.of("-jar", "target/quarkus-app/quarkus-run.jar"));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("KUBECONFIG", folder.resolve("absent").toString());
    builder.environment().put("POD_NAMESPACE", namespace);
    builder.environment().put("LULL_TIMINGS_RECONNECT_MAX", "100ms");
    // Kubernetes sets this in a namespace that has a Service called lull.
    builder.environment().put("LULL_SERVICE_HOST", "127.0.0.1");
    process = builder.redirectOutput(folder.resolve("log").toFile()).start();
  }

  private void awaitListening() throws IOException {
    await().until(() -> log().contains("Installed features") || !process.isAlive());
    Matcher listening = Pattern.compile("Listening on: (http://\\S+)").matcher(log());
    assertThat(listening.find()).as(log()).isTrue();
    url = listening.group(1);
  }

  private void askForGreeting(String name) {
    admin.create(
        path + "/configmaps",
        "{metadata: {name: %s, labels: {greet: 'yes'}}, data: {name: %s}}".formatted(name, name));
  }

  private boolean isGreeted(String name) {
    return admin.get(path + "/configmaps/" + name).at("/metadata/labels").has("greeted");
  }

  private String leaseHolder() {
    return admin
        .get(admin.path("coordination.k8s.io/v1", "Lease", namespace, "greetings"))
        .at("/spec/holderIdentity")
        .asString("");
  }

  private String log() throws IOException {
    return new String(Files.readAllBytes(folder.resolve("log")), UTF_8);
  }

  private HttpResponse<String> get(String target) throws IOException, InterruptedException {
    return http.send(
        HttpRequest.newBuilder(URI.create(url + target)).build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
