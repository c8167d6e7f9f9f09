package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.net.UrlEscapers;
import dev.lull.internal.json.ApplyBody;
import dev.lull.model.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MappingIterator;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Sets the scene for a test and inspects the result, with every right and without Lull's runtime.
 * Objects are JSON trees, addressed by path: {@code /api/v1/namespaces/shop/configmaps/prices}.
 * Bodies may be YAML or JSON. A refusal is an {@link IllegalStateException} that quotes the server.
 */
public final class Admin {
  /** The User-Agent and field manager of these requests, which tell them from Lull's. */
  public static final String USER_AGENT = "testkit-admin";

  private static final YAMLMapper YAML = new YAMLMapper();
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  private record Resource(String plural, boolean namespaced) {}

  private final Map<String, Resource> resources = new ConcurrentHashMap<>();
  private final AdminConnections connections;

  Admin(AdminConnections connections) {
    this.connections = connections;
  }

  /** Creates a namespace whose name no other test in this JVM has, and returns the name. */
  public String newNamespace() {
    String name = "test-" + NAMESPACES.incrementAndGet();
    create("/api/v1/namespaces", "metadata: {name: " + name + "}");
    return name;
  }

  /** As {@link #apply(String, String)}, in the namespace {@code default}. */
  public List<ObjectNode> apply(String yaml) {
    return apply("default", yaml);
  }

  /**
   * Applies each document in order, by force, and waits for each CRD to be served.
   *
   * @param namespace for the namespaced objects that name none
   * @return the objects as the server stored them
   */
  public List<ObjectNode> apply(String namespace, String yaml) {
    List<ObjectNode> applied = new ArrayList<>();
    try (MappingIterator<JsonNode> documents =
        YAML.readerFor(JsonNode.class).readValues(yaml.replaceFirst("^\uFEFF", ""))) {
      for (JsonNode document : documents.readAll()) {
        boolean blank =
            document == null
                || document.isNull()
                || (document.isString() && document.asString().isEmpty());
        if (!blank) {
          applied.add(applyOne(namespace, document));
        }
      }
    }
    return applied;
  }

  /** As {@link #apply(String)}, for one object. */
  public ObjectNode apply(JsonNode object) {
    return applyOne("default", object);
  }

  /** Posts to a collection, or to a subresource such as {@code token}. */
  public ObjectNode create(String path, String body) {
    return succeed("POST", path, "application/json", YAML.readTree(body).toString());
  }

  /** Reads an object that must exist. */
  public ObjectNode get(String path) {
    return succeed("GET", path, "application/json", "");
  }

  /** Reads an object that may be absent. */
  public Optional<ObjectNode> find(String path) {
    Reply reply = request("GET", path, Map.of(), "");
    return reply.code() == 404 ? Optional.empty() : Optional.of(accepted("GET", path, reply));
  }

  /** The items of a collection, each with its kind. The path may end in a query. */
  public List<ObjectNode> list(String path) {
    ObjectNode list = get(path);
    List<ObjectNode> items = new ArrayList<>();
    for (JsonNode item : list.path("items")) {
      items.add(
          Json.object()
              .put("apiVersion", list.path("apiVersion").asString())
              .put("kind", list.path("kind").asString().replaceFirst("List$", ""))
              .setAll((ObjectNode) item));
    }
    return items;
  }

  /** Sends a JSON merge patch. */
  public ObjectNode patch(String path, String patch) {
    return succeed("PATCH", path, "application/merge-patch+json", YAML.readTree(patch).toString());
  }

  /** Merges fields, such as {@code readyReplicas: 2}, into the status of the object at the path. */
  public ObjectNode patchStatus(String path, String status) {
    return patch(path + "/status", Json.object().set("status", YAML.readTree(status)).toString());
  }

  /** Deletes an object or a collection, if it exists, without waiting for finalizers. */
  public void delete(String path) {
    Reply reply = request("DELETE", path, Map.of(), "");
    if (reply.code() != 404) {
      accepted("DELETE", path, reply);
    }
  }

  /** Sends any request and returns any answer. The headers replace the admin's own. */
  public Reply request(String method, String path, Map<String, String> headers, String body) {
    return connections.send(method, path, headers, body);
  }

  /** The path of an object. */
  public String path(JsonNode object) {
    return path("default", object);
  }

  /**
   * The path of an object, by the server's discovery.
   *
   * @param namespace empty for all; ignored for a kind that has none
   * @param name empty for the collection
   */
  public String path(String apiVersion, String kind, String namespace, String name) {
    String key = apiVersion + "/" + kind;
    checkArgument(
        resources.containsKey(key) || discover(apiVersion, kind),
        "The server has no kind %s in %s",
        kind,
        apiVersion);
    Resource resource = requireNonNull(resources.get(key));
    return root(apiVersion)
        + (resource.namespaced() && !namespace.isEmpty() ? "/namespaces/" + namespace : "")
        + "/"
        + resource.plural()
        + (name.isEmpty() ? "" : "/" + UrlEscapers.urlPathSegmentEscaper().escape(name));
  }

  private String path(String defaultNamespace, JsonNode object) {
    for (String field : List.of("/apiVersion", "/kind", "/metadata/name")) {
      checkArgument(object.at(field).isString(), "An object has no text at %s", field);
    }
    return path(
        object.path("apiVersion").asString(),
        object.path("kind").asString(),
        object.at("/metadata/namespace").asString(defaultNamespace),
        object.at("/metadata/name").asString());
  }

  private ObjectNode applyOne(String namespace, JsonNode object) {
    String path = path(namespace, object) + "?force=true&fieldManager=" + USER_AGENT;
    String body = new String(ApplyBody.encode(object), UTF_8);
    ObjectNode applied = succeed("PATCH", path, ApplyBody.CONTENT_TYPE, body);
    if (applied.path("kind").asString().equals("CustomResourceDefinition")) {
      awaitServed(applied);
    }
    return applied;
  }

  /** Discovery lists a CRD only once it is established. */
  private void awaitServed(ObjectNode crd) {
    String kind = crd.at("/spec/names/kind").asString();
    for (JsonNode version : crd.at("/spec/versions")) {
      String apiVersion = crd.at("/spec/group").asString() + "/" + version.path("name").asString();
      if (version.path("served").asBoolean()
          && !TestkitResources.eventually(TIMEOUT, () -> discover(apiVersion, kind))) {
        throw new IllegalStateException(kind + " is not served: " + get(path(crd)).path("status"));
      }
    }
  }

  private boolean discover(String apiVersion, String kind) {
    for (JsonNode entry : find(root(apiVersion)).orElseGet(Json::object).path("resources")) {
      String plural = entry.path("name").asString();
      if (entry.path("kind").asString().equals(kind) && !plural.contains("/")) {
        resources.put(
            apiVersion + "/" + kind, new Resource(plural, entry.path("namespaced").asBoolean()));
        return true;
      }
    }
    return false;
  }

  private static String root(String apiVersion) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
  }

  /** Waits out 429, which the first requests for a new CRD's objects may get. */
  private ObjectNode succeed(String method, String path, String contentType, String body) {
    for (int attempt = 1; ; attempt++) {
      Reply reply = request(method, path, Map.of("Content-Type", contentType), body);
      if (reply.code() != 429 || attempt == 100) {
        return accepted(method, path, reply);
      }
      TestkitResources.pause(Duration.ofMillis(200));
    }
  }

  private static ObjectNode accepted(String method, String path, Reply reply) {
    checkState(reply.code() < 300, "%s %s gave %s: %s", method, path, reply.code(), reply.body());
    return reply.json();
  }
}
