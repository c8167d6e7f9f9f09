package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ServerTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Duration SHORT = Duration.ofMillis(100);

  private final AtomicInteger stuck = new AtomicInteger();
  private final Route routes =
      request ->
          switch (request.path()) {
            case "/echo", "/healthz" -> Optional.of(Response.text(200, request.parameter("word")));
            case "/broken" -> throw new IllegalStateException("hunter2");
            case "/stuck" -> Optional.of(stuckUntilInterrupted());
            default -> Optional.empty();
          };

  @AutoClose private final Server server = Server.listen(Http.ANY_PORT);
  @AutoClose private final Closer sockets = Closer.create();

  @Test
  void isUnavailableUntilItHasRoutes() {
    assertThat(Http.get(server.port(), "/readyz")).startsWith("HTTP/1.1 503");
  }

  @Test
  void givesAdmittedRequestsToItsRoutes() {
    server.serve(List.of(routes));
    int port = server.port();

    assertThat(Http.get(port, "/echo?x=1&word=caf%C3%A9"))
        .startsWith("HTTP/1.1 200")
        .contains("nosniff")
        .endsWith("café\n");
    assertThat(Http.send(port, "HEAD /echo?word=a", "localhost"))
        .startsWith("HTTP/1.1 200")
        .endsWith("\r\n\r\n");
    assertThat(Http.send(port, "GET /echo?word=a", "example.com")).startsWith("HTTP/1.1 403");
    assertThat(Http.send(port, "GET /metrics/../echo", "example.com")).startsWith("HTTP/1.1 403");
    assertThat(Http.send(port, "POST /echo", "localhost")).startsWith("HTTP/1.1 405");
    assertThat(Http.get(port, "/other")).startsWith("HTTP/1.1 404");
    assertThat(Http.get(port, "/echo?word=%zz")).startsWith("HTTP/1.1 400");
    assertThat(Http.get(port, "/broken")).startsWith("HTTP/1.1 500").doesNotContain("hunter2");
  }

  @Test
  void refusesHeadersPastTheLimit() {
    server.serve(List.of(routes));
    String host = "localhost\r\nPadding: ";

    assertThat(Http.send(server.port(), "GET /echo", host + "x".repeat(31 << 10)))
        .startsWith("HTTP/1.1 200");
    assertThat(Http.send(server.port(), "GET /echo", host + "x".repeat(33 << 10)))
        .startsWith("HTTP/1.1 431");
  }

  @Test
  void peersThatStallKeepNoProbeWaiting() throws IOException {
    try (Server patient = listen(LONG, LONG)) {
      Socket oldest = open(patient, "GET /stuck HTTP/1.1\r\nHost: localhost\r\n\r\n");
      await().until(() -> stuck.get() == 1);
      for (int i = 0; i < 100; i++) {
        open(patient, "GET /ec");
      }

      assertThat(Http.get(patient.port(), "/healthz?word=ok")).endsWith("ok\n");
      assertThat(oldest.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void routesThatHoldEveryWorkerKeepNoProbeWaiting() throws IOException {
    try (Server patient = listen(LONG, LONG)) {
      for (int i = 0; i < 64; i++) {
        open(patient, "GET /stuck HTTP/1.1\r\nHost: localhost\r\n\r\n");
      }
      await().until(() -> stuck.get() == 64);

      assertThat(Http.get(patient.port(), "/healthz?word=ok")).endsWith("ok\n");
    }
    assertThat(stuck).hasValue(0);
  }

  @Test
  void closesAConnectionWhoseRequestOrAnswerIsLate() throws IOException {
    try (Server impatient = listen(SHORT, LONG)) {
      assertThat(open(impatient, "GET /ec").getInputStream().read()).isEqualTo(-1);
    }
    try (Server impatient = listen(LONG, SHORT)) {
      Socket waiting = open(impatient, "GET /stuck HTTP/1.1\r\nHost: localhost\r\n\r\n");

      assertThat(waiting.getInputStream().read()).isEqualTo(-1);
      await().until(() -> stuck.get() == 0);
    }
  }

  @Test
  void aTakenPortIsNamed() {
    assertThatThrownBy(() -> Server.listen(new InetSocketAddress(Http.LOOPBACK, server.port())))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageStartingWith("Cannot listen on 127.0.0.1:" + server.port());
  }

  private Server listen(Duration arrival, Duration answer) {
    Server limited =
        Server.listen(
            Http.ANY_PORT, new HttpListener.Limits(64, arrival, answer, LONG, Duration.ZERO));
    limited.serve(List.of(routes));
    return limited;
  }

  private Socket open(Server to, String sent) throws IOException {
    Socket socket = sockets.register(new Socket(Http.LOOPBACK, to.port()));
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(sent.getBytes(UTF_8));
    return socket;
  }

  private Response stuckUntilInterrupted() {
    stuck.incrementAndGet();
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException expected) {
      stuck.decrementAndGet();
    }
    return Response.text(200, "late");
  }
}
