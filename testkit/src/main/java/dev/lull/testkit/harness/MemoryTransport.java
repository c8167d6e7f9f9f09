package dev.lull.testkit.harness;

import com.google.common.base.Splitter;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.json.ApplyBody;
import dev.lull.internal.json.Trees;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.spi.Target;
import dev.lull.spi.Transport;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers the runtime's requests for single objects from the store, and records its writes. */
final class MemoryTransport implements Transport {
  private static final Pattern PATH =
      Pattern.compile(
          "/(?:api/|apis/)(?<apiVersion>(?:(?<=/apis/)[^/]+/)?[^/]+)"
              + "(?:/namespaces/(?<namespace>[^/]+)(?!/status$))?"
              + "/(?<plural>[^/]+)(?:/(?<name>[^/]+))?(?:/(?<subresource>[^/]+))?");

  private final MemoryDiscovery discovery;
  private final MemoryStore store;
  private final List<Pass.Write> writes = new ArrayList<>();
  private final List<Pass.Event> events = new ArrayList<>();

  MemoryTransport(MemoryDiscovery discovery, MemoryStore store) {
    this.discovery = discovery;
    this.store = store;
  }

  synchronized List<Pass.Write> takeWrites() {
    List<Pass.Write> taken = List.copyOf(writes);
    writes.clear();
    return taken;
  }

  synchronized List<Pass.Event> takeEvents() {
    List<Pass.Event> taken = List.copyOf(events);
    events.clear();
    return taken;
  }

  @Override
  public URI server() {
    return URI.create("memory://harness");
  }

  @Override
  public Call newCall(Request request) {
    int code = 200;
    ObjectNode body;
    try {
      body = answer(request);
    } catch (ApiException e) {
      code = e.code();
      body = Json.object().put("reason", e.reason()).put("message", e.getMessage());
      ObjectNode details = body.putObject("details").put("name", "");
      e.fields()
          .forEach(field -> details.withArrayProperty("causes").addObject().put("field", field));
    }
    Response response =
        new Response(
            code,
            header -> List.of(),
            new ByteArrayInputStream(Json.MAPPER.writeValueAsBytes(body)));
    return new Call() {
      @Override
      public Response execute() {
        return response;
      }

      @Override
      public void cancel() {}
    };
  }

  @Override
  public boolean detectsSilence() {
    return true;
  }

  @Override
  public void abandonConnections() {}

  @Override
  public void close() {}

  private synchronized ObjectNode answer(Request request) {
    URI uri = URI.create(request.target());
    Matcher path = PATH.matcher(uri.getPath());
    if (!path.matches()) {
      throw unsupported(request);
    }
    ObjectNode body =
        request.body().length == 0
            ? Json.object()
            : Json.MAPPER.readValue(request.body(), ObjectNode.class);
    if (path.group("name") == null && path.group("plural").equals("events")) {
      events.add(Json.MAPPER.treeToValue(body, Pass.Event.class));
      return body;
    }
    String subresource = Optional.ofNullable(path.group("subresource")).orElse("");
    JsonNode guard =
        request.method().equals("DELETE")
            ? body.path("preconditions")
            : subresource.equals("eviction")
                ? body.at("/deleteOptions/preconditions")
                : body.path("metadata");
    Target target =
        new Target(
            kindAt(path).orElseThrow(() -> unsupported(request)),
            Key.of(Optional.ofNullable(path.group("namespace")).orElse(""), path.group("name")),
            guard.path("uid").asString(""),
            guard.path("resourceVersion").asString(""));
    if (request.method().equals("GET")) {
      return subresource.equals("scale") ? scaleOf(store.get(target)) : store.get(target);
    }
    boolean applies = ApplyBody.CONTENT_TYPE.equals(request.headers().get("Content-Type"));
    Map<String, String> query =
        Splitter.on('&')
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split(Optional.ofNullable(uri.getQuery()).orElse(""));
    String manager = query.getOrDefault("fieldManager", "");
    Optional<ObjectNode> before = store.find(target.kind(), target.key());
    ObjectNode after =
        switch (request.method() + " " + subresource) {
          case "PATCH " ->
              applies
                  ? store.apply(target, body, manager, query.containsKey("force"))
                  : store.patch(target, body.without("status"), manager);
          case "PATCH status" -> store.patch(target, body.retain("status"), manager);
          case "PATCH scale" -> store.patch(target, body.retain("spec"), manager);
          case "DELETE ", "POST eviction" -> store.delete(target);
          default -> throw unsupported(request);
        };
    String verb = applies ? "apply" : request.method().equals("DELETE") ? "delete" : "patch";
    writes.add(
        new Pass.Write(
            subresource.isEmpty() ? verb : subresource,
            target.kind().name(),
            target.key(),
            before.map(old -> changedFields(old, after)).orElse(List.of())));
    return subresource.equals("scale") ? scaleOf(after) : after;
  }

  private Optional<Kind> kindAt(Matcher path) {
    return discovery.catalog().kinds().stream()
        .filter(kind -> kind.apiVersion().equals(path.group("apiVersion")))
        .flatMap(kind -> discovery.catalog().find(kind).stream())
        .filter(resource -> resource.plural().equals(path.group("plural")))
        .map(ApiResource::kind)
        .findFirst();
  }

  private static ObjectNode scaleOf(ObjectNode object) {
    ObjectNode scale = Json.object().put("apiVersion", "autoscaling/v1").put("kind", "Scale");
    scale.set(
        "metadata",
        object
            .withObjectProperty("metadata")
            .retain("name", "namespace", "uid", "resourceVersion"));
    scale.putObject("spec").put("replicas", object.at("/spec/replicas").asInt(0));
    return scale;
  }

  private static List<String> changedFields(ObjectNode before, ObjectNode after) {
    return Trees.differences(before, after)
        .filter(
            field ->
                !field.matches(
                    "/metadata/(resourceVersion|generation|managedFields|annotations/applied.lull.dev).*"))
        .toList();
  }

  private static UnsupportedOperationException unsupported(Request request) {
    return new UnsupportedOperationException(
        "The harness cannot answer %s %s; use a TestCluster"
            .formatted(request.method(), request.target()));
  }
}
