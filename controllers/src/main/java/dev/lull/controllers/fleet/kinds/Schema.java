package dev.lull.controllers.fleet.kinds;

import dev.lull.model.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The little of the built-in kinds' schemas that comparing needs. A field is known by its name,
 * which means the same wherever a Pod template is embedded. Custom resources get none of it: their
 * lists are atomic unless their CRD says otherwise, and the server does not normalise their values.
 */
enum Schema {
  /** Any built-in kind but Service. */
  BUILT_IN,
  SERVICE,
  /** A custom resource, or a map whose keys are the user's. */
  OPAQUE;

  private static final Set<String> STRING_MAPS =
      Set.of(
          "data",
          "binaryData",
          "stringData",
          "labels",
          "annotations",
          "matchLabels",
          "nodeSelector",
          "volumeAttributes",
          "options");
  private static final Set<String> OTHER_USER_MAPS = Set.of("parameters", "openAPIV3Schema");
  private static final Set<String> ORDERED_LISTS = Set.of("env", "initContainers");
  private static final Set<String> QUANTITY_MAPS =
      Set.of(
          "limits",
          "requests",
          "hard",
          "capacity",
          "overhead",
          "podFixed",
          "max",
          "min",
          "default",
          "defaultRequest",
          "maxLimitRequestRatio",
          "target");
  private static final Set<String> QUANTITY_FIELDS =
      Set.of("sizeLimit", "divisor", "capacity", "maximumVolumeSize");

  /** Values that mean what absence means: the server fills them in, or drops them. */
  private static final ObjectNode DEFAULTS =
      Json.object(
          """
          {"protocol": "TCP", "scheme": "HTTP", "apiVersion": "v1", "defaultMode": 420,
           "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
           "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3,
           "initialDelaySeconds": 0, "minReadySeconds": 0, "divisor": "0", "value": "", "type": "",
           "readOnly": false, "hostNetwork": false, "hostPID": false, "hostIPC": false,
           "paused": false, "publishNotReadyAddresses": false, "manualSelector": false,
           "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler",
           "terminationGracePeriodSeconds": 30, "volumeMode": "Filesystem",
           "sessionAffinity": "None", "internalTrafficPolicy": "Cluster",
           "externalTrafficPolicy": "Cluster", "allocateLoadBalancerNodePorts": true,
           "whenDeleted": "Retain", "whenScaled": "Retain", "stdin": false, "stdinOnce": false,
           "tty": false, "globalDefault": false, "preserveUnknownFields": false,
           "insecureSkipTLSVerify": false, "deprecated": false, "seLinuxMount": false,
           "resources": {}, "limits": {}, "requests": {}, "securityContext": {}, "metadata": {},
           "nodeSelector": {}, "labels": {}, "annotations": {}, "data": {}}
          """);

  /** Fields that the member fills in with a value of its own choosing. */
  private static final Set<String> FILLED_IN =
      Set.of(
          "imagePullPolicy",
          "targetPort",
          "serviceAccount",
          "podReplacementPolicy",
          "storageClassName",
          "ingressClassName");

  static Schema of(JsonNode object) {
    return switch (Kinds.builtInName(object)) {
      case "" -> OPAQUE;
      case "Service" -> SERVICE;
      default -> BUILT_IN;
    };
  }

  /** The schema of what is inside a field. */
  Schema within(String field) {
    return isOpaque(field) ? OPAQUE : this;
  }

  /** Whether the keys inside a field are the user's. */
  static boolean isOpaque(String field) {
    return STRING_MAPS.contains(field) || OTHER_USER_MAPS.contains(field);
  }

  static boolean isStringMap(String field, JsonNode value) {
    boolean labels =
        field.equals("selector")
            && value.propertyNames().stream().noneMatch(it -> it.startsWith("match"));
    return value.isObject() && (STRING_MAPS.contains(field) || labels);
  }

  /** Whether the order of a keyed list has a meaning. */
  static boolean isOrdered(String field) {
    return ORDERED_LISTS.contains(field);
  }

  /** Whether the server stores nothing for this value, which it was sent. */
  boolean isDropped(String field, JsonNode value) {
    boolean empty =
        value.isString() && value.asString().isEmpty() && !field.equals("storageClassName");
    boolean emptyMap =
        value.isObject()
            && value.isEmpty()
            && (isOpaque(field) || QUANTITY_MAPS.contains(field) || field.equals("selector"));
    return isDefault(field, value) || (this != OPAQUE && (empty || emptyMap));
  }

  /** Whether having this value is the same as lacking the field. */
  boolean isDefault(String field, JsonNode value) {
    return value.isNull()
        || (this != OPAQUE
            && ((value.isArray() && value.isEmpty()) || DEFAULTS.path(field).equals(value)));
  }

  boolean isFilledIn(String field) {
    return this != OPAQUE && FILLED_IN.contains(field);
  }

  boolean isQuantity(String parentField, String field) {
    return this != OPAQUE
        && (QUANTITY_MAPS.contains(parentField) || QUANTITY_FIELDS.contains(field));
  }

  /** Whether server-side apply replaces this map as a whole. */
  boolean isAtomicMap(String field) {
    return this != OPAQUE && (field.equals("selector") || field.equals("nodeSelector"));
  }

  /** The fields that identify an item of this list; none if its items go by position. */
  List<String> mergeKey(String field, JsonNode list) {
    if (this == OPAQUE) {
      return List.of();
    }
    List<String> key =
        switch (field) {
          case "containers",
              "initContainers",
              "env",
              "volumes",
              "imagePullSecrets",
              "secrets",
              "webhooks",
              "resourceClaims",
              "schedulingGates" ->
              List.of("name");
          case "volumeMounts" -> List.of("mountPath");
          case "volumeDevices" -> List.of("devicePath");
          case "hostAliases" -> List.of("ip");
          case "topologySpreadConstraints" -> List.of("topologyKey", "whenUnsatisfiable");
          case "ports" -> List.of(this == SERVICE ? "port" : "containerPort", "protocol");
          default -> List.of();
        };
    boolean usable =
        !key.isEmpty()
            && list.valueStream().allMatch(item -> item.has(key.get(0)))
            && byKey(list, key).size() == list.size();
    return usable ? key : List.of();
  }

  /** The positions of a list's items, by their identity. */
  static Map<List<String>, Integer> byKey(JsonNode list, List<String> key) {
    Map<List<String>, Integer> positions = new LinkedHashMap<>();
    for (int index = 0; index < list.size(); index++) {
      positions.putIfAbsent(identity(list.path(index), key), index);
    }
    return positions;
  }

  static List<String> identity(JsonNode item, List<String> key) {
    return key.stream()
        .map(field -> (item.has(field) ? item : DEFAULTS).path(field).toString())
        .toList();
  }
}
