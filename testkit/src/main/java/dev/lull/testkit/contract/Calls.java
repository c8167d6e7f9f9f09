package dev.lull.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.lull.model.Json;
import dev.lull.spi.Transport;
import dev.lull.testkit.TestCluster;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import tools.jackson.databind.JsonNode;

/** Requests that the transport contract makes again and again. */
final class Calls {
  static final String USER_AGENT = "lull/contract";
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private Calls() {}

  static Transport.Request request(String method, String target, String contentType, String body) {
    return new Transport.Request(
        method,
        target,
        Map.of("User-Agent", USER_AGENT, "Content-Type", contentType),
        body.getBytes(UTF_8));
  }

  static Transport.Request get(String target) {
    return new Transport.Request("GET", target, Map.of("User-Agent", USER_AGENT), new byte[0]);
  }

  static Transport.Request watch(String namespace) {
    return get("/api/v1/namespaces/" + namespace + "/configmaps?watch=true&resourceVersion=0");
  }

  /** Reads the whole reply, and returns its status. */
  static int code(Transport transport, Transport.Request request) throws IOException {
    try (Transport.Response response = transport.newCall(request).execute()) {
      response.body().readAllBytes();
      return response.code();
    }
  }

  static JsonNode json(Transport transport, Transport.Request request) throws IOException {
    try (Transport.Response response = transport.newCall(request).execute()) {
      String body = new String(response.body().readAllBytes(), UTF_8);
      assertThat(response.code()).as(body).isBetween(200, 299);
      return Json.object(body);
    }
  }

  /** The user that the server takes the transport for. */
  static JsonNode identity(Transport transport) throws IOException {
    String path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
    return json(transport, request("POST", path, "application/json", "{}")).at("/status/userInfo");
  }

  static String user(Transport transport) throws IOException {
    return identity(transport).path("username").asString();
  }

  static void createConfigMap(TestCluster cluster, String namespace, String name) {
    cluster
        .admin()
        .create(
            "/api/v1/namespaces/" + namespace + "/configmaps", "metadata: {name: " + name + "}");
  }

  /** The name of the object in a watch's next event, which must be the only one pending. */
  static String nextName(Transport.Response watch) throws IOException {
    String event = new BufferedReader(new InputStreamReader(watch.body(), UTF_8)).readLine();
    return Json.object(event).at("/object/metadata/name").asString();
  }

  /** Work in a thread of its own. */
  record Background(Thread thread, FutureTask<?> task) {
    static Background start(Callable<?> work) {
      FutureTask<?> task = new FutureTask<>(work);
      Thread thread = new Thread(task, "contract-background");
      thread.setDaemon(true);
      thread.start();
      return new Background(thread, task);
    }

    /** Starts the work, and returns once it is waiting for something. */
    static Background parked(Callable<?> work) {
      Background started = start(work);
      await().atMost(PATIENCE).until(() -> started.thread().getState() == Thread.State.WAITING);
      return started;
    }

    void assertFailsWithIoException() {
      Uninterruptibles.joinUninterruptibly(thread, PATIENCE);
      assertThat(task)
          .failsWithin(Duration.ZERO)
          .withThrowableOfType(ExecutionException.class)
          .withCauseInstanceOf(IOException.class);
    }
  }
}
