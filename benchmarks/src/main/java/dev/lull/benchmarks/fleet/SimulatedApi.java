package dev.lull.benchmarks.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * As much of Kubernetes' API as the agent needs to place Namespaces and ConfigMaps on a member:
 * discovery, get, list, watch and server-side apply. It refuses everything else.
 */
final class SimulatedApi implements HttpHandler {
  private static final int NODES = 3;
  private static final Pattern PATH =
      Pattern.compile(
          "/(?:api|apis/[^/]+)/v1(?:/namespaces/(?<namespace>[^/]+))?"
              + "/(?<plural>[^/]+)(?:/(?<name>[^/]+))?");
  private static final Map<String, Kind> KINDS =
      Map.of(
          "namespaces", Kind.of("v1", "Namespace"),
          "nodes", Kind.of("v1", "Node"),
          "configmaps", Kind.of("v1", "ConfigMap"),
          "apiservices", Kind.of("apiregistration.k8s.io/v1", "APIService"),
          "customresourcedefinitions",
              Kind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition"));

  private final Map<String, SimulatedResource> resources =
      Map.copyOf(Maps.transformValues(KINDS, SimulatedResource::new));

  private final Multiset<String> methods = ConcurrentHashMultiset.create();

  SimulatedApi() {
    seed("namespaces", "kube-system", "{}");
    for (int node = 0; node < NODES; node++) {
      String size = "{\"cpu\": \"8\", \"memory\": \"32Gi\"}";
      seed("nodes", "node-" + node, "{\"capacity\": %1$s, \"allocatable\": %1$s}".formatted(size));
    }
  }

  private void seed(String plural, String name, String status) {
    ObjectNode object = Json.object().set("status", Json.object(status));
    requireNonNull(resources.get(plural)).apply(Key.of(name), object, "kube-apiserver");
  }

  long writes() {
    return resources.values().stream().mapToLong(SimulatedResource::version).sum();
  }

  /** How many requests have had such a method, refused ones included. */
  long requests(String... anyOf) {
    return Stream.of(anyOf).mapToLong(methods::count).sum();
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    methods.add(exchange.getRequestMethod());
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      String path = exchange.getRequestURI().getPath();
      switch (path) {
        case "/readyz" -> reply(exchange, 200, "ok");
        case "/version" -> reply(exchange, 200, "{\"gitVersion\": \"v1.34.0-simulated\"}");
        case "/api", "/apis" -> discover(exchange, path.equals("/api"));
        default -> serve(exchange, PATH.matcher(path));
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private static void discover(HttpExchange exchange, boolean core) throws IOException {
    Map<String, ArrayNode> served = new HashMap<>();
    KINDS.forEach(
        (plural, kind) -> {
          ObjectNode resource =
              served
                  .computeIfAbsent(kind.group(), group -> Json.MAPPER.createArrayNode())
                  .addObject();
          resource.put("resource", plural);
          resource.put("scope", plural.equals("configmaps") ? "Namespaced" : "Cluster");
          resource.putObject("responseKind").put("kind", kind.name());
          resource.putArray("verbs").add("get").add("list").add("watch").add("patch");
        });
    ObjectNode document = Json.object().put("kind", "APIGroupDiscoveryList");
    Maps.filterKeys(served, group -> group.isEmpty() == core)
        .forEach(
            (name, list) -> {
              ObjectNode group = document.withArrayProperty("items").addObject();
              group.putObject("metadata").put("name", name);
              group.putArray("versions").addObject().put("version", "v1").set("resources", list);
            });
    String type = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";
    exchange.getResponseHeaders().set("Content-Type", type);
    reply(exchange, 200, document.toString());
  }

  private void serve(HttpExchange exchange, Matcher path) throws IOException, InterruptedException {
    SimulatedResource resource = path.matches() ? resources.get(path.group("plural")) : null;
    if (resource == null) {
      refuse(exchange, 404, "NotFound", "");
      return;
    }
    Key key =
        Key.of(
            requireNonNullElse(path.group("namespace"), ""),
            requireNonNullElse(path.group("name"), ""));
    Map<String, String> query = pairs(exchange.getRequestURI().getRawQuery(), '&');
    String type = "" + exchange.getRequestHeaders().getFirst("Content-Type");
    if (type.startsWith("application/apply-patch")) {
      ObjectNode intent =
          Json.MAPPER.readValue(exchange.getRequestBody().readAllBytes(), ObjectNode.class);
      Optional<String> stored = resource.apply(key, intent, query.getOrDefault("fieldManager", ""));
      answer(exchange, stored, 409, "Conflict", key);
    } else if (!exchange.getRequestMethod().equals("GET")) {
      refuse(exchange, 405, "MethodNotAllowed", key.name());
    } else if (!key.name().isEmpty()) {
      answer(exchange, resource.get(key), 404, "NotFound", key);
    } else if (query.containsKey("watch")) {
      watch(exchange, resource, selection(key.namespace(), query), query);
    } else {
      reply(exchange, 200, resource.list(selection(key.namespace(), query)));
    }
  }

  /** Understands only selectors of the form {@code a=b,c=d}. */
  private static Predicate<SimulatedResource.Entry> selection(
      String namespace, Map<String, String> query) {
    Map<String, String> labels = pairs(query.get("labelSelector"), ',');
    String name = pairs(query.get("fieldSelector"), ',').get("metadata.name");
    return entry ->
        (namespace.isEmpty() || namespace.equals(entry.key().namespace()))
            && (name == null || name.equals(entry.key().name()))
            && entry.labels().entrySet().containsAll(labels.entrySet());
  }

  private static void watch(
      HttpExchange exchange,
      SimulatedResource resource,
      Predicate<SimulatedResource.Entry> selected,
      Map<String, String> query)
      throws IOException, InterruptedException {
    int version = Integer.parseInt(query.getOrDefault("resourceVersion", "1"));
    Instant end =
        Instant.now().plusSeconds(Long.parseLong(query.getOrDefault("timeoutSeconds", "1800")));
    exchange.sendResponseHeaders(200, 0);
    OutputStream events = exchange.getResponseBody();
    while (Instant.now().isBefore(end)) {
      events.flush();
      List<SimulatedResource.Entry> entries = resource.awaitAfter(version, end);
      version += entries.size();
      for (SimulatedResource.Entry entry : entries) {
        if (selected.test(entry)) {
          events.write(entry.event().getBytes(UTF_8));
        }
      }
    }
  }

  private static Map<String, String> pairs(@Nullable String text, char separator) {
    Splitter.MapSplitter pairs =
        Splitter.on(separator).omitEmptyStrings().withKeyValueSeparator(Splitter.on('=').limit(2));
    return Map.copyOf(
        Maps.transformValues(
            pairs.split(requireNonNullElse(text, "")), value -> URLDecoder.decode(value, UTF_8)));
  }

  private static void answer(
      HttpExchange exchange, Optional<String> object, int elseCode, String elseReason, Key key)
      throws IOException {
    if (object.isPresent()) {
      reply(exchange, 200, object.get());
    } else {
      refuse(exchange, elseCode, elseReason, key.name());
    }
  }

  private static void refuse(HttpExchange exchange, int code, String reason, String name)
      throws IOException {
    ObjectNode status = Json.object().put("apiVersion", "v1").put("kind", "Status");
    status.put("status", "Failure").put("code", code).put("reason", reason).put("message", reason);
    status.putObject("details").put("name", name);
    reply(exchange, code, status.toString());
  }

  private static void reply(HttpExchange exchange, int code, String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.sendResponseHeaders(code, bytes.length);
    exchange.getResponseBody().write(bytes);
  }
}
