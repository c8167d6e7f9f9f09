package dev.lull.internal.write;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.json.Trees;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.Timing;
import dev.lull.spi.Target;
import dev.lull.spi.Written;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends the requests for subresources other than status. Their answer is often not the object, so a
 * cached object is read again after a write, and the next reconcile sees the change.
 */
public final class SubresourceWriter {
  private static final Kind POD = Kind.of("v1", "Pod");

  /** The subresource after a write, and what became of its object. */
  public record Answer(ObjectNode body, Written written) {}

  private final LiveObjects objects;

  /** A writer for one cluster. */
  public SubresourceWriter(LiveObjects objects) {
    this.objects = objects;
  }

  /** Reads a subresource that is JSON. */
  public ObjectNode get(Target target, String name) {
    return objects.calls().fetchTree(read(path(target, name)));
  }

  /** Reads a subresource that is text. */
  public String text(Target target, String name, Map<String, String> parameters) {
    String[] query =
        parameters.entrySet().stream()
            .flatMap(parameter -> Stream.of(parameter.getKey(), parameter.getValue()))
            .toArray(String[]::new);
    ApiRequest request = read(path(target, name) + ApiPaths.query(query)).with("Accept", "*/*");
    return new String(objects.calls().fetch(request), UTF_8);
  }

  /** A POST. */
  public Answer create(Target target, String name, ObjectNode body) {
    return send(target, objects.request("POST", path(target, name), body));
  }

  /** A PUT, unless it would change nothing. */
  public Answer update(Target target, String name, ObjectNode wanted, String manager) {
    ObjectNode live = getOfSameObject(target, name);
    if (Trees.same(withoutBookkeeping(live), withoutBookkeeping(wanted))) {
      return new Answer(live, Written.skipped(null));
    }
    String path = path(target, name) + ApiPaths.query("fieldManager", manager);
    // The version that the body was built from, so that a change since then is not overwritten.
    String version = wanted.at("/metadata/resourceVersion").asString(target.resourceVersion());
    return send(target, objects.request("PUT", path, guarded(wanted, version, live)));
  }

  /** A merge patch, unless it would change nothing. */
  public Answer patch(Target target, String name, ObjectNode mergePatch, String manager) {
    ObjectNode live = getOfSameObject(target, name);
    return Trees.same(live, Trees.patched(live, mergePatch))
        ? new Answer(live, Written.skipped(null))
        : sendPatch(target, name, mergePatch, live, manager);
  }

  /** Sets the replicas, unless they are as wanted. */
  public Written scale(Target target, int replicas, String manager) {
    checkArgument(replicas >= 0, "%s cannot have %s replicas", target, replicas);
    // Only for the built-in workloads is it known where the object itself keeps its replicas.
    Optional<StoredObject> cached =
        target.kind().group().equals("apps")
            ? objects
                .cached(addressOf(target), NeededFields.ANY)
                .filter(live -> live.version() >= StoredObject.versionOf(target.resourceVersion()))
            : Optional.empty();
    ObjectNode live =
        cached
            .map(StoredObject::tree)
            .filter(tree -> tree.at("/spec/replicas").isNumber() && hasUidOf(target, tree))
            .orElseGet(() -> getOfSameObject(target, "scale"));
    // A Scale leaves out a count of zero.
    if (live.at("/spec/replicas").asInt(0) == replicas) {
      return Written.skipped(cached.orElse(null));
    }
    ObjectNode patch = Json.object();
    patch.putObject("spec").put("replicas", replicas);
    return sendPatch(target, "scale", patch, live, manager).written();
  }

  /** Evicts a Pod, unless it is gone, replaced or terminating. A disruption budget answers 429. */
  public Written evict(Target pod) {
    checkArgument(pod.kind().equals(POD), "Only a Pod can be evicted, not %s", pod);
    return GuardedRemoval.of(
        objects,
        pod,
        (address, live, options) -> {
          ObjectNode eviction =
              Json.object().put("apiVersion", "policy/v1").put("kind", "Eviction");
          eviction
              .putObject("metadata")
              .put("namespace", live.namespace())
              .put("name", live.name());
          return create(pod, "eviction", eviction.set("deleteOptions", options)).written();
        });
  }

  private Answer sendPatch(
      Target target, String name, ObjectNode patch, ObjectNode live, String manager) {
    String path = path(target, name) + ApiPaths.query("fieldManager", manager);
    ObjectNode body = guarded(patch, target.resourceVersion(), live);
    return send(
        target, objects.request("PATCH", path, body).with("Content-Type", LiveObjects.MERGE_PATCH));
  }

  private Answer send(Target target, ApiRequest request) {
    LiveObjects.Address address = addressOf(target);
    Optional<StoredObject> before = objects.inCache(address, NeededFields.ANY);
    ObjectNode answer;
    try {
      answer = objects.send(address, request).tree().asObject();
    } catch (ApiException e) {
      if (before.isPresent() && ObjectWriter.isVersionConflict(e)) {
        objects.read(address); // So that the retry does not decide from the same old copy.
      }
      throw e;
    }
    Optional<StoredObject> after = before.flatMap(cached -> objects.read(address));
    return new Answer(answer, new Written(true, before.orElse(null), after.orElse(null)));
  }

  private ObjectNode getOfSameObject(Target target, String name) {
    ObjectNode live = get(target, name);
    if (!hasUidOf(target, live)) {
      throw new ApiException(409, "Conflict", target + " has been replaced", List.of(), null);
    }
    return live;
  }

  private String path(Target target, String name) {
    LiveObjects.Address address = addressOf(target);
    checkArgument(
        address.resource().subresources().contains(name),
        "%s has no subresource '%s', only %s",
        target.kind(),
        name,
        address.resource().subresources());
    return address.path() + ApiPaths.segment(name);
  }

  private LiveObjects.Address addressOf(Target target) {
    return objects.address(target.kind(), target.key());
  }

  private ApiRequest read(String path) {
    return ApiRequest.get(path, objects.calls().time(Timing.REQUEST_TIMEOUT));
  }

  private static boolean hasUidOf(Target target, JsonNode live) {
    return List.of("", live.at("/metadata/uid").asString("")).contains(target.uid());
  }

  private static ObjectNode guarded(ObjectNode body, String version, JsonNode live) {
    return LiveObjects.guarded(
        body,
        live.at("/metadata/uid").asString(""),
        version.isEmpty() ? live.at("/metadata/resourceVersion").asString("") : version);
  }

  private static ObjectNode withoutBookkeeping(ObjectNode object) {
    ObjectNode copy = object.deepCopy();
    copy.withObjectProperty("metadata").remove(Intent.SERVER_SET);
    return copy;
  }
}
