package dev.lull.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import dev.lull.model.Json;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import dev.lull.spi.Transport;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Leaks;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every backend's {@link Transport} must do. A backend's tests extend this class. */
@Timeout(120)
public abstract class TransportContract extends AccessContract {
  /** For subclasses. */
  protected TransportContract() {}

  @Test
  void sendsEveryMethodAsItIsGiven() throws IOException {
    String path = "/api/v1/namespaces/" + cluster.admin().newNamespace() + "/configmaps";
    String json = "application/json";
    String object = "{\"metadata\": {\"name\": \"a\"}, \"data\": {\"k\": \"%s\"}}";
    AuditLog log = cluster.audit().mark().where(request -> request.resource().equals("configmaps"));
    try (Transport transport = open(asAdmin())) {
      for (Transport.Request write :
          List.of(
              Calls.request("POST", path, json, object.formatted("grüß 😀")),
              Calls.request("PUT", path + "/a", json, object.formatted("put")),
              Calls.request(
                  "PATCH",
                  path + "/a",
                  "application/merge-patch+json",
                  object.formatted("patch")))) {
        assertThat(Calls.json(transport, write).get("data"))
            .isEqualTo(Json.MAPPER.readTree(write.body()).get("data"));
      }
      String stale = "{\"preconditions\": {\"uid\": \"other\"}}";
      assertThat(Calls.code(transport, Calls.request("DELETE", path + "/a", json, stale)))
          .isEqualTo(409);
      assertThat(Calls.code(transport, Calls.request("DELETE", path + "/a", json, "")))
          .isEqualTo(200);
      assertThat(Calls.code(transport, Calls.get(path + "/a"))).isEqualTo(404);
    }
    assertThat(log.requests())
        .hasSize(6)
        .extracting(Request::userAgent)
        .containsOnly(Calls.USER_AGENT);
  }

  @Test
  void passesCompressionThroughAndAsksForNoneItself() throws IOException {
    String path = "/api/v1/namespaces/" + cluster.admin().newNamespace() + "/configmaps";
    String large = "x".repeat(500_000);
    cluster.admin().create(path, "{metadata: {name: large}, data: {k: " + large + "}}");
    Transport.Request zipped =
        new Transport.Request("GET", path, Map.of("Accept-Encoding", "gzip"), new byte[0]);
    try (Transport transport = open(asAdmin());
        Transport.Response response = transport.newCall(zipped).execute()) {
      assertThat(response.header("content-ENCODING")).contains("gzip");
      assertThat(new String(new GZIPInputStream(response.body()).readAllBytes(), UTF_8))
          .contains(large);
      assertThat(Calls.json(transport, Calls.get(path)).at("/items/0/data/k").asString())
          .isEqualTo(large);
    }
    try (Transport transport = open(asAdmin().cluster("disable-compression", true));
        Transport.Response response = transport.newCall(zipped).execute()) {
      assertThat(response.header("Content-Encoding")).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {302, 307, 401, 408, 429, 500, 503})
  void neitherRetriesNorFollowsRedirects(int code) throws IOException {
    try (PlainServer server = new PlainServer();
        Transport transport = open(KubeconfigDraft.at(server.url() + "/k8s/clusters/c-1/"))) {
      assertThat(Calls.code(transport, Calls.get("/" + code + "?a=b%2Cc%3Dd"))).isEqualTo(code);
      assertThat(server.targets()).containsExactly("/k8s/clusters/c-1/" + code + "?a=b%2Cc%3Dd");
      assertThat(transport.detectsSilence()).as("HTTP/1.1 has no pings").isFalse();
    }
  }

  @Test
  void readsNoFasterThanItsCaller() throws IOException {
    try (PlainServer server = new PlainServer();
        Transport transport = open(KubeconfigDraft.at(server.url()))) {
      server.assertBackPressure(transport);
    }
  }

  @Test
  void servesRequestsBesideTwoHundredWatches() throws IOException {
    String namespace = cluster.admin().newNamespace();
    Leaks leaks = Leaks.snapshot();
    try (Transport transport = open(asAdmin())) {
      List<Transport.Response> watches = new CopyOnWriteArrayList<>();
      // All at once, so that they compete for the streams of connections that are still opening.
      CyclicBarrier together = new CyclicBarrier(200);
      Callable<Boolean> watching =
          () -> {
            together.await();
            return watches.add(transport.newCall(Calls.watch(namespace)).execute());
          };
      Stream.generate(() -> Calls.Background.start(watching))
          .limit(200)
          .toList()
          .forEach(opening -> assertThat(opening.task()).succeedsWithin(Calls.PATIENCE));
      assertThat(Calls.code(transport, Calls.get("/api"))).isEqualTo(200);
      Calls.createConfigMap(cluster, namespace, "seen");
      for (Transport.Response watch : watches) {
        assertThat(Calls.nextName(watch)).isEqualTo("seen");
      }
      int mostSockets = limits().contains(ClientLimit.NO_HTTP_2) ? 201 : 4;
      await().atMost(Calls.PATIENCE).until(() -> leaks.newSockets().size() <= mostSockets);
      await().atMost(Calls.PATIENCE).until(() -> leaks.newThreads().size() < 5);
    }
    assertNothingLeft(leaks);
  }

  @Test
  void anUnreadReplyHoldsUpNoOther() throws IOException {
    String path = "/api/v1/namespaces/" + cluster.admin().newNamespace() + "/configmaps";
    cluster.admin().create(path, "{metadata: {name: a}, data: {k: " + "x".repeat(900_000) + "}}");
    try (Transport transport = open(asAdmin());
        Closer unread = Closer.create()) {
      for (int i = 0; i < 8; i++) {
        unread.register(transport.newCall(Calls.get(path)).execute());
      }
      assertThat(Calls.code(transport, Calls.get(path))).isEqualTo(200);
    }
  }

  @Test
  @Tag("long")
  void aHundredTransportsShareAllThreadsButOneEach() throws IOException {
    Leaks leaks = Leaks.snapshot();
    try (Closer transports = Closer.create()) {
      for (int i = 0; i < 100; i++) {
        Transport transport = open(asAdmin());
        transports.register(transport::close);
        assertThat(Calls.code(transport, Calls.get("/livez/ping"))).isEqualTo(200);
      }
      await().atMost(Calls.PATIENCE).until(() -> leaks.newThreads().size() < 105);
    }
    assertNothingLeft(leaks);
  }

  @Test
  void cancellingEndsOneReadAndClosingEndsAll() throws IOException {
    String namespace = cluster.admin().newNamespace();
    AuditLog log = cluster.audit().mark().where(request -> request.namespace().equals(namespace));
    Leaks leaks = Leaks.snapshot();
    Transport transport = open(asAdmin());
    Transport.Call first = transport.newCall(Calls.watch(namespace));
    try (transport;
        Transport.Response cancelled = first.execute();
        Transport.Response other = transport.newCall(Calls.watch(namespace)).execute()) {
      Calls.Background reader = Calls.Background.parked(() -> cancelled.body().read());
      first.cancel();
      reader.assertFailsWithIoException();
      await().atMost(Calls.PATIENCE).until(() -> log.openWatches().size() == 1);

      Calls.createConfigMap(cluster, namespace, "seen");
      assertThat(Calls.nextName(other)).isEqualTo("seen");
      reader = Calls.Background.parked(() -> other.body().read());
      transport.close();
      reader.assertFailsWithIoException();
    }
    assertThatThrownBy(() -> Calls.user(transport)).isInstanceOf(IOException.class);
    assertNothingLeft(leaks);
  }

  @Test
  void aCallThatWasCancelledIsNotSent() throws IOException {
    try (PlainServer server = new PlainServer();
        Transport transport = open(KubeconfigDraft.at(server.url()))) {
      Transport.Call call = transport.newCall(Calls.get("/200"));
      call.cancel();
      assertThatThrownBy(call::execute).isInstanceOf(IOException.class);
      assertThat(server.targets()).isEmpty();
    }
  }

  @Test
  void anInterruptWhileConnectingFailsTheCallAndIsKept() throws IOException {
    try (Transport transport = open(asAdmin())) {
      Transport.Call call = transport.newCall(Calls.get("/api"));
      Thread.currentThread().interrupt();
      Throwable thrown = catchThrowable(call::execute);

      assertThat(Thread.interrupted()).isTrue();
      assertThat(thrown).isInstanceOf(IOException.class);
    }
  }

  @Test
  void leavesNothingWhenTheServerHangsOrIsDown() {
    try (Relay relay = Relay.tcp(cluster)) {
      Leaks leaks = Leaks.snapshot();
      try (Transport transport = open(relay.kubeconfig().access(), Timings.DEFAULT)) {
        relay.stallAll();
        Transport.Call call = transport.newCall(Calls.get("/api"));
        Calls.Background handshake = Calls.Background.start(call::execute);
        await().atMost(Calls.PATIENCE).until(() -> relay.connections() == 1);
        call.cancel();
        handshake.assertFailsWithIoException();

        relay.refuse();
        for (int i = 0; i < 200; i++) {
          assertThatThrownBy(() -> Calls.user(transport)).isInstanceOf(IOException.class);
        }
      }
      assertNothingLeft(leaks);
    }
  }

  @Test
  void closingEndsAPluginThatHangs(@TempDir Path folder) throws IOException {
    Path pid = folder.resolve("pid");
    Calls.Background request;
    try (Transport transport =
        open(KubeconfigDraft.of(cluster).plugin("sleep 600 & echo $! > " + pid + "; wait"))) {
      request = Calls.Background.start(() -> Calls.user(transport));
      await().atMost(Calls.PATIENCE).until(() -> Files.exists(pid) && Files.size(pid) > 0);
    }
    request.assertFailsWithIoException();
    long child = Long.parseLong(Files.readString(pid).strip());
    // A killed process that nobody has reaped yet has no command.
    await()
        .atMost(Calls.PATIENCE)
        .until(() -> ProcessHandle.of(child).flatMap(found -> found.info().command()).isEmpty());
  }

  @Test
  void noticesAConnectionThatGoesSilent() throws IOException {
    Timings brisk = new Timings(Map.of(Timing.SILENCE_LIMIT, Duration.ofSeconds(4)));
    try (Relay relay = Relay.tcp(cluster);
        Transport transport = open(relay.kubeconfig().access(), brisk);
        Transport.Response watch =
            transport.newCall(Calls.watch(cluster.admin().newNamespace())).execute()) {
      boolean pings = !limits().contains(ClientLimit.NO_HTTP_2);
      assertThat(transport.detectsSilence()).isEqualTo(pings);
      relay.stall();
      if (pings) {
        Calls.Background.start(() -> watch.body().read()).assertFailsWithIoException();
      }
      assertThat(Calls.code(transport, Calls.get("/api"))).isEqualTo(200);
    }
  }

  @Test
  void abandoningMovesNewCallsToANewConnection() throws IOException {
    Timings neverPings = new Timings(Map.of(Timing.SILENCE_LIMIT, Duration.ofHours(1)));
    try (Relay relay = Relay.tcp(cluster);
        Transport transport = open(relay.kubeconfig().access(), neverPings)) {
      Leaks leaks = Leaks.snapshot();
      try (Transport.Response watch = transport.newCall(Calls.watch("default")).execute()) {
        relay.stall();
        transport.abandonConnections();
        assertThat(Calls.code(transport, Calls.get("/api"))).isEqualTo(200);
        assertThat(leaks.newSockets()).hasSize(2);
      }
      await().atMost(Calls.PATIENCE).until(() -> leaks.newSockets().size() == 1);
    }
  }

  @Test
  void theReservedConnectionIsKeptWhenTheOthersAreAbandonedAndClosesWithThem() throws IOException {
    Leaks leaks = Leaks.snapshot();
    try (Transport transport = open(asAdmin())) {
      assertThat(Calls.user(transport.reserved())).isEqualTo(Calls.user(transport));
      assertThat(leaks.newSockets()).hasSize(2);
      transport.abandonConnections();
      await().atMost(Calls.PATIENCE).until(() -> leaks.newSockets().size() == 1);
    }
    assertNothingLeft(leaks);
  }

  @Test
  void losingEveryIdleConnectionCostsAtMostOneRequest() throws IOException {
    try (Relay relay = Relay.http(cluster);
        Transport transport = open(relay.kubeconfig().access(), Timings.DEFAULT)) {
      List<Transport.Response> concurrent = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        concurrent.add(transport.newCall(Calls.get("/api")).execute());
      }
      for (Transport.Response response : concurrent) {
        response.body().readAllBytes();
        response.close();
      }
      relay.cut();
      // A client with an event loop sees an idle connection end; a blocking one only on using it.
      Throwable first = catchThrowable(() -> Calls.code(transport, Calls.get("/api")));
      assertThat(first == null || first instanceof IOException).as("" + first).isTrue();
      for (int i = 0; i < concurrent.size(); i++) {
        assertThat(Calls.code(transport, Calls.get("/api"))).isEqualTo(200);
      }
    }
  }

  private static void assertNothingLeft(Leaks leaks) {
    leaks.assertNoNewThreads();
    leaks.assertNoNewSockets();
  }
}
