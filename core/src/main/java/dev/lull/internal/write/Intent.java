package dev.lull.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.internal.json.ApplyBody;
import dev.lull.internal.object.AppliedFields;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.Json;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a field manager wants of an object, and whether the server already has it.
 *
 * <p>Comparing values cannot show that a field has left the intent, nor tell another writer's edit
 * from the server's normalisation. So an apply stores a digest of its intent in an annotation, to
 * notice the first. The second shows in {@code managedFields}: the server takes a field from its
 * manager when anyone else changes it.
 */
final class Intent {
  static final List<String> SERVER_SET =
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
    dropAggregatedRules();
    this.digest = Json.digest(withoutSecretValues());
    annotations.put(AppliedFields.ANNOTATION_PREFIX + manager, digest);
  }

  /** What to send. */
  ObjectNode body() {
    return body;
  }

  /** A Secret's {@code data}; missing for other kinds. */
  JsonNode secretData() {
    return isSecret() ? body.path("data") : MissingNode.getInstance();
  }

  /** The {@code fieldsV1} of the manager's last apply; missing if there was none. */
  JsonNode ownedIn(StoredObject live) {
    return live.appliedBy(manager)
        .<JsonNode>map(applied -> Json.object(applied.fieldSet()))
        .orElse(MissingNode.getInstance());
  }

  /** Whether it was applied last and its fields are still owned, a Secret's values aside. */
  boolean holdsFields(StoredObject live) {
    return live.appliedBy(manager)
        .filter(applied -> applied.digest().equals(digest))
        .map(applied -> FieldOwnership.of(applied, live))
        .filter(ownership -> !ownership.ours().isEmpty() && ownership.covers(ownableFields()))
        .isPresent();
  }

  private boolean isSecret() {
    return body.path("apiVersion").asString("").equals("v1")
        && body.path("kind").asString("").equals("Secret");
  }

  /** The digest is stored in metadata, so it must not depend on a Secret's values. */
  private ObjectNode withoutSecretValues() {
    if (secretData().isEmpty()) {
      return body;
    }
    ObjectNode keysOnly = Json.object();
    secretData().propertyNames().forEach(key -> keysOnly.put(key, ""));
    return Json.object().setAll(body).set("data", keysOnly);
  }

  private ObjectNode ownableFields() {
    ObjectNode fields = Json.object().setAll(body);
    fields.remove(List.of("apiVersion", "kind"));
    return fields.set(
        "metadata",
        body.withObjectProperty("metadata").deepCopy().without(List.of("name", "namespace")));
  }

  /** The cluster fills the rules of an aggregated role, which is often written with {@code []}. */
  private void dropAggregatedRules() {
    if (body.path("apiVersion").asString("").equals("rbac.authorization.k8s.io/v1")
        && body.hasNonNull("aggregationRule")) {
      body.remove("rules");
    }
  }

  /** The server stores {@code stringData} as {@code data}, where nobody would own it. */
  private void moveStringData() {
    if (isSecret() && body.remove("stringData") instanceof ObjectNode plain) {
      plain.forEachEntry(
          (key, value) -> {
            ApplyBody.requireUnicode(value.asString(), key);
            byte[] bytes = value.asString().getBytes(UTF_8);
            body.withObjectProperty("data").put(key, Base64.getEncoder().encodeToString(bytes));
          });
    }
  }
}
