package dev.lull.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.internal.object.AppliedFields;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.Json;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a field manager wants of an object, and whether the server already has it.
 *
 * <p>Comparing values cannot see a field that left the intent, nor tell drift from normalisation.
 * So an apply stamps a digest of its intent, which shows the first, and relies on the server to
 * take a field from its manager when anyone else changes it, which shows the second.
 */
final class Intent {
  private static final List<String> SERVER_SET =
      List.of(
          "uid",
          "resourceVersion",
          "generation",
          "creationTimestamp",
          "deletionTimestamp",
          "deletionGracePeriodSeconds",
          "managedFields",
          "selfLink");

  private final ObjectNode body;
  private final String manager;
  private final String digest;

  Intent(ObjectNode manifest, String manager, boolean statusIsSubresource) {
    this.body = manifest.deepCopy();
    this.manager = manager;
    if (statusIsSubresource) {
      body.remove("status");
    }
    ObjectNode metadata = body.withObjectProperty("metadata").remove(SERVER_SET);
    ObjectNode annotations = metadata.withObjectProperty("annotations");
    annotations.remove(AppliedFields.ANNOTATION_PREFIX + manager);
    moveStringData();
    leaveAggregatedRules();
    this.digest = Json.digest(body);
    annotations.put(AppliedFields.ANNOTATION_PREFIX + manager, digest);
  }

  /** What to send. */
  ObjectNode body() {
    return body;
  }

  boolean isAppliedTo(StoredObject live) {
    return live.appliedBy(manager)
        .filter(applied -> applied.digest().equals(digest))
        .map(applied -> Ownership.of(applied, live))
        .filter(ownership -> !ownership.ours().isEmpty() && ownership.covers(ownableFields()))
        .isPresent();
  }

  private ObjectNode ownableFields() {
    ObjectNode fields = Json.object().setAll(body);
    fields.remove(List.of("apiVersion", "kind"));
    return fields.set(
        "metadata",
        body.withObjectProperty("metadata").deepCopy().without(List.of("name", "namespace")));
  }

  /** Such a role is usually written with {@code rules: []}, which the cluster then fills. */
  private void leaveAggregatedRules() {
    if (body.path("apiVersion").asString("").equals("rbac.authorization.k8s.io/v1")
        && body.hasNonNull("aggregationRule")) {
      body.remove("rules");
    }
  }

  /** The server stores {@code stringData} as {@code data}, where nobody would own it. */
  private void moveStringData() {
    if (body.path("apiVersion").asString("").equals("v1")
        && body.path("kind").asString("").equals("Secret")
        && body.remove("stringData") instanceof ObjectNode plain) {
      plain.forEachEntry(
          (key, value) ->
              body.withObjectProperty("data")
                  .put(key, Base64.getEncoder().encodeToString(value.asString().getBytes(UTF_8))));
    }
  }
}
