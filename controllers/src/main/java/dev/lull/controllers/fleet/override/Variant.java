package dev.lull.controllers.fleet.override;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.OverridePolicy.Patch;
import dev.lull.controllers.fleet.kinds.Authored;
import dev.lull.controllers.fleet.kinds.Cleaning;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.model.Json;
import io.fabric8.zjsonpatch.CompatibilityFlags;
import io.fabric8.zjsonpatch.JsonPatch;
import io.fabric8.zjsonpatch.JsonPatchException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The override rules that select one member, with its variables filled in. Equal variants render
 * alike, so a variant can be the key of a cache.
 */
public record Variant(List<Step> steps) {
  private static final List<String> OPERATIONS = List.of("add", "remove", "replace");
  private static final List<String> STRING_MAPS = List.of("labels", "annotations");

  /** One object as the member gets it: the same instance if unchanged, and none if withheld. */
  public Optional<ObjectNode> render(ObjectNode object) throws OverrideException {
    ObjectId id = ObjectId.of(object);
    List<Step> covering = steps.stream().filter(step -> step.source().covers(id)).toList();
    for (Step step : covering) {
      if (!step.source().namespace().isEmpty() && id.group().equals(Kinds.RBAC_GROUP)) {
        throw new OverrideException(step.source(), id, "it may not touch RBAC kinds");
      }
    }
    if (covering.stream().anyMatch(Step::withholds)) {
      return Optional.empty();
    }
    ObjectNode result = object;
    for (Step step : covering) {
      result = step.patch(id, result);
    }
    return Optional.of(result);
  }

  /** Whether some rule covers the object. If none does, it need not be decoded to be rendered. */
  public boolean touches(ObjectId id) {
    return steps.stream().anyMatch(step -> step.source().covers(id));
  }

  /** One rule. */
  public record Step(
      Overrides.Source source, boolean withholds, List<Patch> patches, Set<String> missingLabels) {

    static Step of(Overrides.Source source, OverridePolicy.Rule rule, Variables variables) {
      Set<String> missing = new TreeSet<>();
      List<Patch> patches = new ArrayList<>();
      for (Patch patch : rule.jsonPatchOverrides()) {
        JsonNode value = patch.value();
        patches.add(
            value == null
                ? patch
                : new Patch(patch.op(), patch.path(), variables.substitute(value, missing)));
      }
      return new Step(source, rule.overrideType() == OverridePolicy.Type.Delete, patches, missing);
    }

    private ObjectNode patch(ObjectId id, ObjectNode object) throws OverrideException {
      if (!missingLabels.isEmpty()) {
        throw new OverrideException(
            source, id, "the member has no label " + String.join(", ", missingLabels));
      }
      ObjectNode result = object.deepCopy();
      for (Patch patch : patches) {
        try {
          result = apply(patch, result);
        } catch (JsonPatchException | IllegalArgumentException | IllegalStateException e) {
          throw new OverrideException(
              source, id, patch.op() + " " + patch.path() + ": " + e.getMessage());
        }
      }
      Authored.foldStringData(result);
      return result;
    }
  }

  private static ObjectNode apply(Patch patch, ObjectNode object) {
    checkArgument(OPERATIONS.contains(patch.op()), "the op is not one of %s", OPERATIONS);
    checkArgument(patch.value() != null || patch.op().equals("remove"), "it needs a value");
    checkArgument(
        !patch.path().isEmpty() && mayTouch(JsonPointer.compile(patch.path())),
        "no override may touch this path");
    // Cleaning drops these maps when it empties them, yet a patch may add to them.
    STRING_MAPS.forEach(object.withObjectProperty("metadata")::withObjectProperty);
    ObjectNode patched =
        (ObjectNode)
            JsonPatch.apply(
                Json.MAPPER.valueToTree(List.of(patch)),
                object,
                EnumSet.of(CompatibilityFlags.FORBID_REMOVE_MISSING_OBJECT));
    ObjectNode metadata = patched.withObjectProperty("metadata");
    for (String field : STRING_MAPS) {
      JsonNode map = metadata.path(field);
      checkArgument(
          map.isMissingNode() || (map.isObject() && map.valueStream().allMatch(JsonNode::isString)),
          "%s must be a map of strings",
          field);
      checkArgument(
          map.propertyNames().stream().noneMatch(Cleaning::isMark),
          "no override may set Lull's marks");
      if (map.isEmpty()) {
        metadata.remove(field);
      }
    }
    return patched;
  }

  private static boolean mayTouch(JsonPointer path) {
    return switch (path.getMatchingProperty()) {
      case "", "apiVersion", "kind", "status" -> false;
      case "metadata" ->
          !path.tail().matches() && STRING_MAPS.contains(path.tail().getMatchingProperty());
      default -> true;
    };
  }
}
