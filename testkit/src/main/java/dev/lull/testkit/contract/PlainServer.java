package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.ByteStreams;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lull.spi.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** An HTTP/1.1 server on loopback, for the replies that an API server will not give on demand. */
final class PlainServer implements AutoCloseable {
  private static final int LARGE_BYTES = 96 << 20;
  private static final int CHUNK_BYTES = 1 << 16;

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final List<String> targets = new CopyOnWriteArrayList<>();
  private final AtomicLong sent = new AtomicLong();

  /** Answers with the status that a path ends in, and names a place to redirect to. */
  PlainServer() throws IOException {
    server.createContext("/", this::answer);
    server.createContext("/large", this::flood);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  List<String> targets() {
    return List.copyOf(targets);
  }

  /** Fails unless a large reply comes to rest while it is not read, and then arrives whole. */
  void assertBackPressure(Transport transport) throws IOException {
    try (Transport.Response response = transport.newCall(Calls.get("/large")).execute()) {
      assertThat(response.body().read()).isZero();
      AtomicLong seen = new AtomicLong();
      await()
          .atMost(Calls.PATIENCE)
          .during(Duration.ofMillis(300))
          .until(() -> seen.getAndSet(sent.get()) == seen.get());
      assertThat(sent).hasValueLessThan(LARGE_BYTES / 2);
      assertThat(ByteStreams.exhaust(response.body())).isEqualTo(LARGE_BYTES - 1);
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      targets.add(exchange.getRequestURI().toString());
      String path = exchange.getRequestURI().getPath();
      exchange.getResponseHeaders().add("Location", url() + "/200");
      exchange.sendResponseHeaders(Integer.parseInt(path.substring(path.lastIndexOf('/') + 1)), -1);
    }
  }

  private void flood(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(200, LARGE_BYTES);
      byte[] chunk = new byte[CHUNK_BYTES];
      while (sent.getAndAdd(CHUNK_BYTES) < LARGE_BYTES) {
        exchange.getResponseBody().write(chunk);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
