package dev.lull.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.ConnectException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"tcp", "http"})
class RelayNetworkTest {
  private final TestCluster cluster = TestCluster.shared("default");
  private final String maps =
      "/api/v1/namespaces/" + cluster.admin().newNamespace() + "/configmaps";
  private final boolean tcp;
  private final Relay relay;
  private final RelayClient client;

  RelayNetworkTest(String mode) {
    tcp = mode.equals("tcp");
    relay = tcp ? Relay.tcp(cluster) : Relay.http(cluster);
    client = new RelayClient(cluster, relay.kubeconfig());
  }

  @AfterEach
  void closeRelay() {
    relay.close();
  }

  @Test
  void cutEndsAWatchOnBothSides() throws Exception {
    AuditLog log = cluster.audit().mark();
    RelayClient.Watch watch = client.watch(maps);
    assertThat(watch.response.version())
        .isEqualTo(tcp ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1);
    assertThat(log.openWatches()).hasSize(1);
    assertThat(relay.connections()).isEqualTo(1);

    relay.cut();
    assertThat(watch.next()).isEqualTo(RelayClient.Watch.END);
    assertThat(relay.connections()).isZero();
    await().until(() -> log.openWatches().isEmpty());
    assertThat(log.requests()).hasSize(1);
  }

  @Test
  void refusesUntilHealed() {
    relay.refuse();
    assertThatThrownBy(() -> client.get(maps)).hasCauseInstanceOf(ConnectException.class);
    relay.heal();
    assertThat(client.get(maps).statusCode()).isEqualTo(200);
  }

  @Test
  void stallSilencesOldConnectionsOnlyAndLosesNothing() throws Exception {
    RelayClient.Watch watch = client.watch(maps);
    relay.stall();
    RelayClient second = new RelayClient(cluster, relay.kubeconfig());
    assertThat(second.create(maps, "late").statusCode()).isEqualTo(201);
    assertThat(watch.staysSilent()).isTrue();
    relay.heal();
    assertThat(watch.next()).contains("ADDED", "late");
  }

  @Test
  void stallAllSilencesNewConnectionsAndSeesClientsLeave() throws Exception {
    relay.stallAll();
    try (Socket impatient = TestkitResources.connect(relay.url().getPort())) {
      impatient.getOutputStream().write(22);
      await().until(() -> relay.connections() == 1);
    }
    await().until(() -> relay.connections() == 0);

    CompletableFuture<HttpResponse<String>> reply = client.begin(maps);
    assertThatThrownBy(() -> reply.get(200, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    relay.heal();
    assertThat(reply.get().statusCode()).isEqualTo(200);
  }

  @Test
  void delaysAndThrottles() {
    cluster.admin().create(maps, "{metadata: {name: big}, data: {a: " + "x".repeat(30_000) + "}}");
    client.get(maps);
    relay.delay(Duration.ofMillis(100));
    assertThat(timeToGet(maps)).isGreaterThanOrEqualTo(Duration.ofMillis(200));
    relay.heal();
    relay.throttle(150_000);
    assertThat(timeToGet(maps)).isGreaterThanOrEqualTo(Duration.ofMillis(200));
  }

  @Test
  void servesKubectlAsAProxy() {
    String server = "server: https://localhost:1\n    proxy-url: " + relay.proxyUrl();
    Path file = cluster.kubeconfig().file();
    TempFolder.write(file, TempFolder.read(file).replaceFirst("server: .*", server));
    assertThat(cluster.kubectl("--kubeconfig=" + file, "get", "--raw", maps))
        .contains("ConfigMapList");
    await().until(() -> relay.connections() == 0);
  }

  @Test
  void closeJoinsItsThreads() {
    client.watch(maps);
    relay.stallAll();
    relay.close();
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("testkit-relay"));
  }

  private Duration timeToGet(String path) {
    long start = System.nanoTime();
    assertThat(client.get(path).body()).contains("x".repeat(30_000));
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
