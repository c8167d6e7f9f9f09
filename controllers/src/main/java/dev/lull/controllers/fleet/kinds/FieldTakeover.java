package dev.lull.controllers.fleet.kinds;

import dev.lull.model.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Rewrites an object's {@code managedFields}, so that Lull's next apply removes what it should. An
 * apply removes a field only if its manager owned it, and no other does.
 */
public final class FieldTakeover {
  private static final String MANAGER = "lull";
  static final String SELF = ".";

  /** The managers that install objects. Any other is taken for a controller of the member. */
  private static final Pattern INSTALLER =
      Pattern.compile(
          "kubectl(-client-side-apply|-create|-replace|-last-applied)?|before-first-apply"
              + "|helm(-controller)?|kustomize-controller|argocd(-application)?-controller|kapp"
              + "|Terraform|HashiCorp|terraform-provider-.*|pulumi-.*|work-api-agent");

  /** What is taken from the earlier installer. */
  public enum Extent {
    /** Only what cannot stand beside the wanted fields. */
    CONFLICTS,
    /** Also the fields that Lull has applied, with all that is inside them. */
    SHARED,
    /** All its fields. */
    ALL
  }

  private FieldTakeover() {}

  /** Whether {@link #rewrite} may have anything to do. This needs no {@code managedFields}. */
  public static boolean mayBeNeeded(ObjectNode intent, ObjectNode live, Extent extent) {
    return extent != Extent.CONFLICTS || !Conflicts.between(intent, live).isEmpty();
  }

  /**
   * The {@code managedFields} that the object should have before the intent is applied, unless it
   * has them.
   *
   * @param force whether conflicting fields are taken from any manager
   */
  public static Optional<ArrayNode> rewrite(
      ObjectNode intent, ObjectNode live, Extent extent, boolean force) {
    if (!(live.at("/metadata/managedFields") instanceof ArrayNode before)) {
      return Optional.empty();
    }
    ArrayNode entries = before.deepCopy();
    List<List<String>> conflicts = Conflicts.between(intent, live);
    ObjectNode ours = ownEntry(entries, intent).withObjectProperty("fieldsV1");
    for (JsonNode entry : entries) {
      if (isOwn(entry)
          || entry.has("subresource")
          || !entry.path("apiVersion").equals(intent.path("apiVersion"))
          || !(entry.path("fieldsV1") instanceof ObjectNode theirs)) {
        continue;
      }
      boolean installer = INSTALLER.matcher(entry.path("manager").asString("")).matches();
      if (installer && extent == Extent.ALL && !Kinds.rules(intent).holdsData) {
        takeAll(theirs, ours);
      } else if (extent != Extent.CONFLICTS && (installer || isUpdate(entry))) {
        takeShared(theirs, ours, intent);
      }
      if (installer || force) {
        conflicts.forEach(path -> drop(theirs, path));
      }
    }
    conflicts.forEach(path -> claim(ours, path));
    entries.removeIf(entry -> entry.path("fieldsV1").isEmpty());
    return entries.equals(before) ? Optional.empty() : Optional.of(entries);
  }

  /**
   * Whoever shares a field with Lull through an update set it before the adoption, since an update
   * owns only what it changes. That covers hand edits, and installers of any name.
   */
  private static boolean isUpdate(JsonNode entry) {
    return entry.path("operation").asString("").equals("Update");
  }

  static boolean isOwn(JsonNode entry) {
    return entry.path("manager").asString("").equals(MANAGER)
        && entry.path("operation").asString("").equals("Apply")
        && !entry.has("subresource");
  }

  private static ObjectNode ownEntry(ArrayNode entries, ObjectNode intent) {
    return entries
        .valueStream()
        .filter(FieldTakeover::isOwn)
        .map(ObjectNode.class::cast)
        .findFirst()
        .orElseGet(
            () ->
                entries
                    .addObject()
                    .put("manager", MANAGER)
                    .put("operation", "Apply")
                    .put("apiVersion", intent.path("apiVersion").asString(""))
                    .put("fieldsType", "FieldsV1"));
  }

  private static void takeAll(ObjectNode theirs, ObjectNode ours) {
    for (String step : List.copyOf(theirs.propertyNames())) {
      if (step.equals("f:finalizers") || step.equals("f:ownerReferences")) {
        continue;
      }
      ObjectNode inner = theirs.withObjectProperty(step);
      takeAll(inner, ours.withObjectProperty(step));
      Edits.removeIf(theirs, step, inner.isEmpty());
    }
  }

  private static void takeShared(ObjectNode theirs, ObjectNode ours, JsonNode stated) {
    for (String step : List.copyOf(ours.propertyNames())) {
      if (!(theirs.path(step) instanceof ObjectNode inner)) {
        continue;
      }
      JsonNode value = follow(stated, step);
      if (value.isMissingNode() && !isCollection(step, ours.path(step))) {
        // With it go the defaults inside, which the installer owns alone.
        theirs.remove(step);
        ours.putObject(step);
      } else {
        takeShared(inner, ours.withObjectProperty(step), value);
        Edits.removeIf(theirs, step, inner.isEmpty());
      }
    }
    // Applying a map does not own the map itself, and that alone must not keep it from going.
    Edits.removeIf(theirs, SELF, theirs.size() == 1);
  }

  /** Whether its entries stand on their own, so that those the hub never had may stay. */
  private static boolean isCollection(String step, JsonNode fields) {
    return step.startsWith("f:")
        && (step.equals("f:metadata")
            || Schema.isOpaque(step.substring(2))
            || fields.propertyNames().stream().anyMatch(inner -> inner.matches("(?s)[kv]:.*")));
  }

  /** The part of a value that one step of a managed path leads to. */
  static JsonNode follow(JsonNode stated, String step) {
    if (step.equals(SELF)) {
      return stated;
    }
    if (step.startsWith("f:")) {
      return stated.path(step.substring(2));
    }
    JsonNode key = Json.MAPPER.readTree(step.substring(2));
    List<String> parts = List.copyOf(key.propertyNames());
    return stated
        .valueStream()
        .filter(
            item ->
                parts.isEmpty()
                    ? item.equals(key)
                    : Schema.identity(item, parts).equals(Schema.identity(key, parts)))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static void drop(ObjectNode fields, List<String> path) {
    if (fields.path(path.get(0)) instanceof ObjectNode inner) {
      boolean deeper = path.size() > 1 && !inner.isEmpty();
      if (deeper) {
        drop(inner, path.subList(1, path.size()));
      }
      Edits.removeIf(fields, path.get(0), path.size() == 1 || (deeper && inner.isEmpty()));
    }
  }

  private static void claim(ObjectNode ours, List<String> path) {
    ObjectNode fields = ours;
    for (String step : path) {
      fields = fields.withObjectProperty(step);
    }
    if (!fields.isEmpty()) {
      fields.putObject(SELF);
    }
  }
}
