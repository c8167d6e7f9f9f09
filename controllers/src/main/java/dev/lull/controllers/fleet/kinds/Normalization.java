package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.kinds.Edits.removeKeys;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes of an object, as a user typed it or as overrides left it, one of the same meaning that a
 * member accepts and stores as it was sent. It comes after the digests, so a change here rewrites
 * nothing on any member.
 */
public final class Normalization {
  private static final Set<String> KEPT_METADATA =
      Set.of("name", "generateName", "namespace", "labels", "annotations", "finalizers");

  /** The server takes an empty one of these for an absent one, and fills it in. */
  private static final Set<String> UNSET_IF_EMPTY =
      Set.of(
          "clusterIP",
          "dnsPolicy",
          "externalTrafficPolicy",
          "imagePullPolicy",
          "protocol",
          "restartPolicy",
          "schedulerName",
          "scheme",
          "serviceAccount",
          "serviceAccountName",
          "sessionAffinity",
          "targetPort",
          "terminationMessagePath",
          "terminationMessagePolicy",
          "podManagementPolicy",
          "concurrencyPolicy",
          "type");

  private static final Set<String> UNSET_IF_ZERO =
      Set.of(
          "nodePort",
          "healthCheckNodePort",
          "targetPort",
          "hostPort",
          "timeoutSeconds",
          "periodSeconds",
          "successThreshold",
          "failureThreshold");

  private Normalization() {}

  /** A copy that can be compared with what a member has. */
  public static ObjectNode of(ObjectNode original) {
    ObjectNode object = original.deepCopy();
    object.remove("status");
    ObjectNode metadata = object.withObjectProperty("metadata").retain(KEPT_METADATA);
    dropUnset(Kinds.builtInName(object).isEmpty() ? metadata : object);
    KindRules rules = Kinds.rules(object);
    rules.normalization.accept(object);
    podSpec(object).ifPresent(PodSpecs::normalize);
    removeKeys(metadata, "labels", Cleaning::isMark);
    removeKeys(
        metadata, "annotations", key -> Cleaning.isMark(key) || key.equals(Cleaning.LAST_APPLIED));
    return object;
  }

  /** A copy of a normalized object, spelled as server-side apply needs it. */
  public static ObjectNode forApply(ObjectNode normalized) {
    ObjectNode object = normalized.deepCopy();
    podSpec(object).ifPresent(PodSpecs::separateRepeatedPorts);
    return object;
  }

  private static Optional<ObjectNode> podSpec(ObjectNode object) {
    return Kinds.rules(object)
        .podTemplate
        .map(template -> object.at(template + "/spec") instanceof ObjectNode spec ? spec : null);
  }

  private static void dropUnset(JsonNode node) {
    if (node instanceof ObjectNode object) {
      for (String field : List.copyOf(object.propertyNames())) {
        JsonNode value = object.path(field);
        if (isUnset(field, value)) {
          object.remove(field);
        } else if (Schema.isStringMap(field, value)) {
          emptyNulls((ObjectNode) value);
        } else if (!Schema.isOpaque(field)) {
          dropUnset(value);
        }
      }
    } else {
      node.forEach(Normalization::dropUnset);
    }
  }

  private static boolean isUnset(String field, JsonNode value) {
    return value.isNull()
        || (value.isString() && value.asString().isEmpty() && UNSET_IF_EMPTY.contains(field))
        || (value.isInt() && value.asInt() == 0 && UNSET_IF_ZERO.contains(field));
  }

  /** The server reads a null among strings as the empty string. */
  private static void emptyNulls(ObjectNode map) {
    List.copyOf(map.propertyNames()).stream()
        .filter(key -> map.path(key).isNull())
        .forEach(key -> map.put(key, ""));
  }
}
