package dev.lull.controllers.fleet.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.BaseEncoding;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks and cleans manifests that no API server has seen: those of bundles and envelopes. */
public final class Authored {
  private static final Pattern API_VERSION =
      Pattern.compile("([a-z0-9][-a-z0-9.]*/)?[a-z][-a-z0-9]*");
  private static final Pattern KIND = Pattern.compile("[A-Za-z][-A-Za-z0-9]*");
  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[^/%\\p{Cntrl}]+");
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

  private static final String NAMESPACE_RULE =
      "must be at most 63 lower-case letters, digits and inner hyphens";

  private Authored() {}

  /** Whether this can be the name of a namespace. */
  public static boolean isNamespaceName(String name) {
    return NAMESPACE.matcher(name).matches();
  }

  /** The first field that keeps a manifest from being placed, and why. It quotes no value. */
  public static Optional<String> fault(ObjectNode manifest) {
    JsonNode metadata = manifest.path("metadata");
    JsonNode namespace = metadata.path("namespace");
    if (!matches(API_VERSION, manifest.path("apiVersion"))) {
      return Optional.of("apiVersion must be like v1 or apps/v1");
    } else if (!matches(KIND, manifest.path("kind"))) {
      return Optional.of("kind must be one word, like Deployment");
    } else if (!metadata.hasNonNull("name")) {
      return Optional.of("metadata.name is missing, and generateName cannot stand in for it");
    } else if (!matches(NAME, metadata.path("name"))) {
      return Optional.of("metadata.name must be text without / and %");
    } else if (Kinds.builtInName(manifest).equals("Namespace")
        && !matches(NAMESPACE, metadata.path("name"))) {
      return Optional.of("metadata.name " + NAMESPACE_RULE);
    } else if (metadata.hasNonNull("namespace")
        && !(namespace.isString()
            && (namespace.asString().isEmpty() || matches(NAMESPACE, namespace)))) {
      return Optional.of("metadata.namespace " + NAMESPACE_RULE);
    }
    return Stream.concat(
            Stream.of("metadata.labels", "metadata.annotations"),
            isSecret(manifest) ? Stream.of("data", "stringData") : Stream.empty())
        .flatMap(field -> mapFault(field, manifest.at("/" + field.replace('.', '/'))).stream())
        .findFirst()
        .or(() -> encodingFault(manifest));
  }

  private static boolean matches(Pattern pattern, JsonNode value) {
    return value.isString() && pattern.matcher(value.asString()).matches();
  }

  private static Optional<String> mapFault(String field, JsonNode map) {
    if (!map.isObject() && !map.isMissingNode() && !map.isNull()) {
      return Optional.of(field + " must be a mapping");
    }
    return map.propertyStream()
        .filter(entry -> !entry.getValue().isString() && !entry.getValue().isNull())
        .map(entry -> field + "." + entry.getKey() + " must be text; put it in quotes")
        .findFirst();
  }

  private static Optional<String> encodingFault(ObjectNode manifest) {
    String field = encodedField(manifest);
    return manifest
        .path(field)
        .propertyStream()
        .filter(
            entry ->
                !BaseEncoding.base64().canDecode(unwrapped(entry.getValue()))
                    || unwrapped(entry.getValue()).length() % 4 != 0)
        .map(entry -> field + "." + entry.getKey() + " must be base64")
        .findFirst();
  }

  /** The map whose values are base64; empty if the kind has none. */
  private static String encodedField(ObjectNode manifest) {
    return isSecret(manifest)
        ? "data"
        : Kinds.builtInName(manifest).equals("ConfigMap") ? "binaryData" : "";
  }

  private static String unwrapped(JsonNode base64) {
    return CharMatcher.anyOf("\r\n").removeFrom(base64.asString(""));
  }

  private static boolean isSecret(ObjectNode manifest) {
    return Kinds.builtInName(manifest).equals("Secret");
  }

  /** Whether it was read from a cluster, as by {@code kubectl get -o yaml}. */
  public static boolean isExported(ObjectNode manifest) {
    return !manifest.at("/metadata/uid").asString("").isEmpty();
  }

  /**
   * A copy of a manifest without a {@link #fault}, for overrides to patch. No cluster has added to
   * what a user wrote, so it keeps every field, unless it was {@link #isExported exported}.
   */
  public static ObjectNode clean(ObjectNode manifest) {
    ObjectNode object = isExported(manifest) ? Cleaning.clean(manifest) : manifest.deepCopy();
    // A revision keeps a TTL to say that the hub may collect the Job, which cannot happen here.
    if (Kinds.builtInName(object).equals("Job") && object.path("spec") instanceof ObjectNode spec) {
      spec.remove("ttlSecondsAfterFinished");
    }
    foldStringData(object);
    return object;
  }

  /** The server would do this, and the Secret would then never look like what was sent. */
  public static void foldStringData(ObjectNode object) {
    JsonNode stringData = object.path("stringData");
    if (isSecret(object)
        && stringData.isObject()
        && stringData.valueStream().allMatch(value -> value.isString() || value.isNull())
        && (!object.hasNonNull("data") || object.path("data").isObject())) {
      ObjectNode data = object.withObjectProperty("data");
      stringData.forEachEntry(
          (key, text) ->
              data.put(key, Base64.getEncoder().encodeToString(text.asString("").getBytes(UTF_8))));
      object.remove("stringData");
    }
  }

  /** Whether a kind is placed when a user writes it, although it is not selected from the hub. */
  public static boolean isWrittenOnly(Kind kind) {
    return (kind.group().isEmpty() && kind.name().equals("Pod"))
        || (kind.group().equals("coordination.k8s.io") && kind.name().equals("Lease"));
  }

  /** The {@link #exclusion} of each of a bundle's objects that has one, in their order. */
  public static Map<ObjectId, String> exclusions(
      List<ObjectNode> manifests, Exclusions exclusions) {
    Map<ObjectId, String> reasons = new TreeMap<>(ApplyOrder.APPLY);
    List<ObjectId> exportedClaims = new ArrayList<>();
    ListMultimap<String, ObjectNode> statefulSets = ArrayListMultimap.create();
    for (ObjectNode manifest : manifests) {
      ObjectId id = ObjectId.of(manifest);
      exclusion(manifest, exclusions).ifPresent(reason -> reasons.put(id, reason));
      String kind = Kinds.builtInName(manifest);
      if (kind.equals("StatefulSet")) {
        statefulSets.put(id.namespace(), manifest);
      } else if (kind.equals("PersistentVolumeClaim") && isExported(manifest)) {
        exportedClaims.add(id);
      }
    }
    // A StatefulSet's claims have no owner, so only their names show who made them.
    exportedClaims.stream()
        .filter(
            claim ->
                statefulSets.get(claim.namespace()).stream()
                    .anyMatch(set -> StorageKinds.isClaimOf(set, claim.name())))
        .forEach(claim -> reasons.putIfAbsent(claim, Exclusions.GENERATED));
    return reasons;
  }

  /**
   * Why an object is not placed. A user who writes one means it, so it may be in any namespace that
   * the agent's configuration does not deny.
   */
  public static Optional<String> exclusion(ObjectNode manifest, Exclusions exclusions) {
    ObjectId id = ObjectId.of(manifest);
    boolean isNamespace = Kinds.builtInName(manifest).equals("Namespace");
    return exclusions
        .denial(id)
        .or(() -> isWrittenOnly(id.type()) ? Optional.empty() : exclusions.ofKind(id.type()))
        .or(
            () ->
                isExported(manifest) && !isNamespace
                    ? exclusions.ofObject(manifest)
                    : Optional.empty());
  }
}
