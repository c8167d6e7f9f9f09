package dev.lull.server;

import dev.lull.model.Json;
import dev.lull.server.Admission.Operation;
import dev.lull.server.Admission.Rejection;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers an AdmissionReview's request with a user's function. A validator changes nothing. */
record AdmissionHandler<T>(ModelType<T> type, boolean mutates, Webhook.Mutator<T> function) {
  private record Verdict(List<Rejection> rejections, List<String> warnings, JsonNode object) {}

  static ObjectNode allowed() {
    return Json.object().put("allowed", true);
  }

  /** The review's response, without its uid. */
  ObjectNode review(JsonNode request) {
    Operation operation = Operation.valueOf(request.path("operation").asString());
    JsonNode old = request.path("oldObject");
    JsonNode object = operation == Operation.DELETE ? old : request.path("object");
    boolean terminating = old.path("metadata").hasNonNull("deletionTimestamp");
    if ((operation == Operation.DELETE && terminating)
        || (operation == Operation.UPDATE && isLifecycleOnly(old, object))) {
      return allowed();
    }
    Verdict verdict = decide(operation, object, request);
    List<Rejection> rejections = new ArrayList<>(verdict.rejections());
    if (terminating && !rejections.isEmpty()) {
      // Only new faults count. Allowing everything would let a finalizer switch the rules off.
      rejections.removeAll(decide(operation, old, request).rejections());
    }
    ObjectNode response = rejections.isEmpty() ? allowed() : refusal(rejections, object);
    verdict.warnings().forEach(warning -> response.withArrayProperty("warnings").add(warning));
    ArrayNode patch = JsonPatch.between(object, verdict.object());
    if (rejections.isEmpty() && !patch.isEmpty()) {
      response.put("patchType", "JSONPatch");
      response.put(
          "patch", Base64.getEncoder().encodeToString(Json.MAPPER.writeValueAsBytes(patch)));
    }
    return response;
  }

  private Verdict decide(Operation operation, JsonNode object, JsonNode request) {
    Admission<T> admission =
        new Admission<>(
            operation,
            oldObject(request),
            new Admission.User(
                request.at("/userInfo/username").asString(""),
                request.at("/userInfo/groups").valueStream().map(JsonNode::asString).toList()),
            request.path("dryRun").asBoolean(false));
    JsonNode result = object;
    try {
      T decoded = type.decode(object);
      // Encoded before the call, since a client's class is changed in place.
      ObjectNode before = mutates ? type.encode(decoded) : null;
      T after = type.call(() -> function.mutate(decoded, admission));
      if (before != null) {
        result = ThreeWayMerge.merge(object, before, type.encode(after), type.listKeys());
      }
    } catch (HandlerFailure e) {
      admission.reject("", "" + e.getMessage());
    }
    return new Verdict(admission.rejections(), admission.warnings(), result);
  }

  /** A stored object that does not fit the class must not block the update that repairs it. */
  private @Nullable T oldObject(JsonNode request) {
    JsonNode old = request.path("oldObject");
    return old.isObject() ? type.decodeIfFits(old).orElse(null) : null;
  }

  /**
   * Whether an update changes only finalizers, or drops owners as the garbage collector does. If it
   * were refused, the deletion of this object or of its owner would never end.
   */
  private static boolean isLifecycleOnly(JsonNode old, JsonNode object) {
    List<JsonNode> owners = old.at("/metadata/ownerReferences").valueStream().toList();
    return object.at("/metadata/ownerReferences").valueStream().allMatch(owners::contains)
        && withoutLifecycle(old).equals(withoutLifecycle(object));
  }

  private static ObjectNode withoutLifecycle(JsonNode object) {
    ObjectNode copy = (ObjectNode) object.deepCopy();
    copy.withObjectProperty("metadata")
        .remove(List.of("finalizers", "ownerReferences", "managedFields", "resourceVersion"));
    return copy;
  }

  /** In the form of the API server's own validation, so that clients find the fields. */
  private ObjectNode refusal(List<Rejection> rejections, JsonNode object) {
    ObjectNode response = Json.object().put("allowed", false);
    ObjectNode details =
        response
            .putObject("status")
            .put("code", 422)
            .put("reason", "Invalid")
            .put(
                "message",
                rejections.stream().map(Rejection::toString).collect(Collectors.joining("; ")))
            .putObject("details")
            .put("group", type.kind().group())
            .put("kind", type.kind().name())
            .put("name", object.at("/metadata/name").asString(""));
    for (Rejection rejection : rejections) {
      details
          .withArrayProperty("causes")
          .addObject()
          .put("reason", "FieldValueInvalid")
          .put("field", rejection.field())
          .put("message", rejection.message());
    }
    return response;
  }
}
