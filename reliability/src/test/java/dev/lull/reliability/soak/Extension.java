package dev.lull.reliability.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.lull.testkit.Admin;
import dev.lull.testkit.CertificateAuthority;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** An extension server that is registered with the hub, for the discovery controller to ask. */
final class Extension implements AutoCloseable {
  private static final String GROUP = "extension.example.com";
  private static final String DOCUMENT =
      """
      {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "%s/v1",
       "resources": [{"name": "readings", "singularName": "reading", "kind": "Reading", "verbs": ["get"]}]}
      """
          .formatted(GROUP);

  private final AtomicInteger refreshes = new AtomicInteger();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpsServer server;
  private final Admin hub;

  Extension(Admin hub) throws IOException {
    this.hub = hub;
    CertificateAuthority authority = new CertificateAuthority();
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(authority.server("extension.default.svc").sslContext()));
    server.createContext("/apis/" + GROUP + "/v1", this::answer);
    // With the default of one thread, a connection that sends no request holds up all others.
    server.setExecutor(threads);
    server.start();
    hub.apply(
        """
        apiVersion: v1
        kind: Service
        metadata: {name: extension}
        spec: {type: ExternalName, externalName: localhost}
        ---
        apiVersion: apiregistration.k8s.io/v1
        kind: APIService
        metadata: {name: v1.%1$s}
        spec:
          group: %1$s
          version: v1
          groupPriorityMinimum: 100
          versionPriority: 10
          service: {namespace: default, name: extension, port: %2$d}
          caBundle: %3$s
        """
            .formatted(
                GROUP,
                server.getAddress().getPort(),
                Base64.getEncoder().encodeToString(authority.certificatePem().getBytes(UTF_8))));
  }

  /** How often the agent has fetched its document. */
  int refreshes() {
    return refreshes.get();
  }

  private void answer(HttpExchange exchange) throws IOException {
    if (String.valueOf(exchange.getRequestHeaders().getFirst("User-Agent")).startsWith("lull/")) {
      refreshes.incrementAndGet();
    }
    try (exchange) {
      byte[] body = DOCUMENT.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    hub.delete("/apis/apiregistration.k8s.io/v1/apiservices/v1." + GROUP);
    server.stop(0);
    threads.shutdownNow();
  }
}
