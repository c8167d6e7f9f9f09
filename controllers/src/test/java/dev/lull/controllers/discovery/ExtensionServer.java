package dev.lull.controllers.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.testkit.Admin;
import dev.lull.testkit.CertificateAuthority;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import tools.jackson.databind.node.ObjectNode;

/** An extension API server on loopback, with its Service and APIServices in a hub. */
final class ExtensionServer implements AutoCloseable {
  static final String API_SERVICES = "/apis/apiregistration.k8s.io/v1/apiservices/";

  private static final AtomicInteger COUNT = new AtomicInteger();

  final String name = "extension-" + COUNT.incrementAndGet();
  final CertificateAuthority authority = new CertificateAuthority();
  private final Admin admin;
  private final boolean aggregated;
  private final HttpsServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, String> kinds = new ConcurrentHashMap<>();
  private final Map<String, Handler> faults = new ConcurrentHashMap<>();
  private final List<Seen> seen = new CopyOnWriteArrayList<>();

  interface Handler {
    void handle(HttpExchange exchange) throws IOException, InterruptedException;
  }

  /** One request of Lull's. */
  record Seen(String path, boolean conditional, boolean authorization, String client) {}

  private ExtensionServer(Admin admin, boolean aggregated) throws IOException {
    this.admin = admin;
    this.aggregated = aggregated;
    SSLContext tls = authority.server(name + ".default.svc").sslContext();
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(tls) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters wanted = tls.getDefaultSSLParameters();
            wanted.setWantClientAuth(true);
            parameters.setSSLParameters(wanted);
          }
        });
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
    createService();
  }

  static ExtensionServer legacy(Admin admin) throws IOException {
    return new ExtensionServer(admin, false);
  }

  static ExtensionServer aggregated(Admin admin) throws IOException {
    return new ExtensionServer(admin, true);
  }

  static String pathOf(String apiVersion) {
    Kind parsed = Kind.of(apiVersion, "Any");
    return API_SERVICES + parsed.version() + "." + parsed.group();
  }

  static Handler reply(int code, String body) {
    return exchange -> send(exchange, code, "application/json", body);
  }

  /** Sends spaces for ever, a chunk after each pause. */
  static Handler endless(int chunk, int pauseMillis) {
    return exchange -> {
      exchange.sendResponseHeaders(200, 0);
      OutputStream body = exchange.getResponseBody();
      while (true) {
        body.write(" ".repeat(chunk).getBytes(UTF_8));
        body.flush();
        Thread.sleep(pauseMillis);
      }
    };
  }

  static void send(HttpExchange exchange, int code, String type, String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(code, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  void createService() {
    admin.apply(
        """
        apiVersion: v1
        kind: Service
        metadata: {name: %s}
        spec: {type: ExternalName, externalName: localhost}
        """
            .formatted(name));
  }

  void deleteService() {
    admin.delete("/api/v1/namespaces/default/services/" + name);
  }

  void register(String apiVersion, String kind) {
    register(apiVersion, kind, 100, 10);
  }

  /** Serves one kind, whose plural is its name in lower case with an s, and registers it. */
  void register(String apiVersion, String kind, int groupPriority, int versionPriority) {
    kinds.put(apiVersion, kind);
    Kind parsed = Kind.of(apiVersion, kind);
    ObjectNode apiService =
        Json.object().put("apiVersion", "apiregistration.k8s.io/v1").put("kind", "APIService");
    apiService.putObject("metadata").put("name", parsed.version() + "." + parsed.group());
    apiService
        .putObject("spec")
        .put("group", parsed.group())
        .put("version", parsed.version())
        .put("groupPriorityMinimum", groupPriority)
        .put("versionPriority", versionPriority)
        .put("caBundle", authority.certificatePem().getBytes(UTF_8))
        .putObject("service")
        .put("namespace", "default")
        .put("name", name)
        .put("port", server.getAddress().getPort());
    admin.apply(apiService);
  }

  void awaitAvailable() {
    for (String apiVersion : kinds.keySet()) {
      Hub.SOON.until(
          () -> admin.get(pathOf(apiVersion)).at("/status/conditions/0/status").asString(""),
          "True"::equals);
    }
  }

  void changeKind(String apiVersion, String kind) {
    kinds.put(apiVersion, kind);
  }

  /** Answers Lull's requests for a path in this way. The hub's own still get the usual answer. */
  void fail(String path, Handler fault) {
    faults.put(path, fault);
  }

  void heal() {
    faults.clear();
  }

  List<Seen> seen() {
    return List.copyOf(seen);
  }

  List<String> paths() {
    return seen.stream().map(Seen::path).toList();
  }

  void stop() {
    threads.shutdownNow();
    server.stop(0);
  }

  @Override
  public void close() {
    kinds.keySet().forEach(apiVersion -> admin.delete(pathOf(apiVersion)));
    deleteService();
    stop();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      Handler handler = this::serve;
      if (header(exchange, "User-Agent").startsWith("lull/")) {
        seen.add(
            new Seen(
                path,
                !header(exchange, "If-None-Match").isEmpty(),
                !header(exchange, "Authorization").isEmpty(),
                clientOf(exchange)));
        handler = faults.getOrDefault(path, handler);
      }
      handler.handle(exchange);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String apiVersion = path.replaceFirst("^/apis/", "");
    if (path.equals("/apis") && aggregated) {
      String document = aggregatedDocument();
      String etag = "\"" + document.hashCode() + "\"";
      exchange.getResponseHeaders().set("ETag", etag);
      boolean same = header(exchange, "If-None-Match").equals(etag);
      send(exchange, same ? 304 : 200, DiscoveryFormat.V2.contentType(), same ? "" : document);
    } else if (kinds.containsKey(apiVersion)) {
      send(exchange, 200, "application/json", legacyDocument(apiVersion, kinds.get(apiVersion)));
    } else {
      send(exchange, 404, "text/plain", "404 page not found");
    }
  }

  private static String legacyDocument(String apiVersion, String kind) {
    return """
    {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "%1$s", "resources": [
      {"name": "%2$ss", "singularName": "%2$s", "namespaced": true, "kind": "%3$s",
       "verbs": ["get", "list"], "shortNames": ["%2$sx"], "categories": ["toys"]},
      {"name": "%2$ss/scale", "singularName": "", "namespaced": true, "group": "autoscaling",
       "version": "v1", "kind": "Scale", "verbs": ["get"]},
      {"name": "orphans/%2$s", "singularName": "", "namespaced": true, "kind": "Reading",
       "verbs": ["get"]}]}
    """
        .formatted(apiVersion, kind.toLowerCase(Locale.ROOT), kind);
  }

  private String aggregatedDocument() {
    Map<String, List<String>> versions = new TreeMap<>();
    kinds.forEach(
        (apiVersion, name) -> {
          Kind kind = Kind.of(apiVersion, name);
          versions
              .computeIfAbsent(kind.group(), group -> new ArrayList<>())
              .add(
                  """
                  {"version": "%2$s", "freshness": "Current", "resources": [
                    {"resource": "%4$ss", "singularResource": "%4$s", "scope": "Cluster",
                     "responseKind": {"group": "%1$s", "version": "%2$s", "kind": "%3$s"},
                     "verbs": ["get", "list"]}]}
                  """
                      .formatted(
                          kind.group(), kind.version(), name, name.toLowerCase(Locale.ROOT)));
        });
    return """
    {"kind": "APIGroupDiscoveryList", "apiVersion": "apidiscovery.k8s.io/v2", "items": %s}
    """
        .formatted(
            Maps.transformEntries(
                    versions, "{\"metadata\": {\"name\": \"%s\"}, \"versions\": %s}"::formatted)
                .values());
  }

  static String header(HttpExchange exchange, String name) {
    return Strings.nullToEmpty(exchange.getRequestHeaders().getFirst(name));
  }

  private static String clientOf(HttpExchange exchange) {
    try {
      return ((HttpsExchange) exchange).getSSLSession().getPeerPrincipal().getName();
    } catch (SSLPeerUnverifiedException e) {
      return "";
    }
  }
}
