package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.net.ssl.SSLContext;

/** Sends the admin's requests, over connections that it keeps for the next one. */
final class AdminConnections {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  /** How long an idle connection is reused. The server closes one after 90 s. */
  private static final Duration KEEP = Duration.ofSeconds(45);

  private record Idle(Http1Connection wire, long since) {}

  private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
  private final SSLContext tls;
  private final Kubeconfig kubeconfig;

  AdminConnections(SSLContext tls, Kubeconfig kubeconfig) {
    this.tls = tls;
    this.kubeconfig = kubeconfig;
  }

  Reply send(String method, String path, Map<String, String> headers, String body) {
    checkArgument(path.matches("/\\S*"), "Not a path, or not URL-encoded: %s", path);
    Http1Connection.Head request =
        new Http1Connection.Head(
            method + " " + path + " HTTP/1.1",
            Map.of(
                "Host",
                kubeconfig.server().getAuthority(),
                "Authorization",
                "Bearer " + kubeconfig.token(),
                "User-Agent",
                Admin.USER_AGENT,
                "Content-Type",
                "application/json"));
    request.headers().putAll(headers);
    Http1Connection wire = null;
    try {
      wire = take();
      wire.send(request, body.getBytes(UTF_8));
      Http1Connection.Head head = wire.readHead();
      String text = method.equals("HEAD") ? "" : new String(wire.body(head).readAllBytes(), UTF_8);
      if (!"close".equals(head.headers().get("Connection"))) {
        idle.push(new Idle(wire, System.nanoTime()));
        wire = null;
      }
      return new Reply(head.status(), Collections.unmodifiableMap(head.headers()), text);
    } catch (IOException e) {
      throw new UncheckedIOException(method + " " + kubeconfig.server() + path + ": " + e, e);
    } finally {
      if (wire != null) {
        wire.close();
      }
    }
  }

  void closeIdle() {
    for (Idle next = idle.poll(); next != null; next = idle.poll()) {
      next.wire().close();
    }
  }

  private Http1Connection take() throws IOException {
    for (Idle next = idle.poll(); next != null; next = idle.poll()) {
      if (System.nanoTime() - next.since() < KEEP.toNanos()) {
        return next.wire();
      }
      next.wire().close();
    }
    return Http1Connection.connect(tls, kubeconfig.server().getPort(), TIMEOUT);
  }
}
