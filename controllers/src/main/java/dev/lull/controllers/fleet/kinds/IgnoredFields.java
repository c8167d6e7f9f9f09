package dev.lull.controllers.fleet.kinds;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Leaves the fields at some JSON pointers to the member, once an object exists there. An index in a
 * pointer counts the wanted object's items; the live item is found by its merge key.
 *
 * <p>Server-side apply removes a field that its only manager leaves out. So first apply {@link
 * #handOver} under a second manager, and from then on {@link #intent}.
 */
public final class IgnoredFields {
  private IgnoredFields() {}

  /** The wanted object without the fields: what a digest of its content should cover. */
  public static ObjectNode without(ObjectNode wanted, Collection<String> paths) {
    return intent(wanted, Json.object(), paths);
  }

  /**
   * What to apply to an object that exists. The fields are left out, except inside a list or map
   * that is applied as a whole: there they take their live values.
   */
  public static ObjectNode intent(ObjectNode wanted, ObjectNode live, Collection<String> paths) {
    return edit(wanted, live, paths, Step::atomic);
  }

  /** What to create in place of a live object: the fields take their live values. */
  public static ObjectNode successor(ObjectNode wanted, ObjectNode live, Collection<String> paths) {
    return edit(wanted, live, paths, step -> true);
  }

  private static ObjectNode edit(
      ObjectNode wanted, ObjectNode live, Collection<String> paths, Predicate<Step> statesLive) {
    if (paths.isEmpty()) {
      return wanted;
    }
    ObjectNode intent = wanted.deepCopy();
    List<Runnable> edits = new ArrayList<>();
    Set<ArrayNode> lists = Sets.newIdentityHashSet();
    for (String path : paths) {
      List<Step> steps = walk(intent, live, path);
      if (steps.isEmpty()) {
        continue;
      }
      Step last = steps.get(steps.size() - 1);
      boolean keepsLive = steps.stream().anyMatch(statesLive) && !last.live().isMissingNode();
      JsonNode value = keepsLive ? last.live().deepCopy() : MissingNode.getInstance();
      int index = last.pointer().getMatchingIndex();
      String field = last.pointer().getMatchingProperty();
      if (last.parent() instanceof ObjectNode map) {
        edits.add(keepsLive ? () -> map.set(field, value) : () -> map.remove(field));
      } else if (last.parent() instanceof ArrayNode list && list.has(index)) {
        edits.add(() -> list.set(index, value));
        lists.add(list);
      }
    }
    // Only now, so that no pointer sees the indexes or merge keys that another has changed.
    edits.forEach(Runnable::run);
    lists.forEach(list -> list.removeIf(JsonNode::isMissingNode));
    return intent;
  }

  /**
   * A partial object with the live values of the fields that {@link #intent} leaves out, if any.
   */
  public static Optional<ObjectNode> handOver(
      ObjectNode wanted, ObjectNode live, Collection<String> paths) {
    ObjectNode partial = Json.object();
    for (String path : paths) {
      List<Step> steps = walk(wanted, live, path);
      if (!steps.isEmpty()
          && steps.stream().noneMatch(Step::atomic)
          && !steps.get(steps.size() - 1).live().isMissingNode()) {
        copy(steps, partial);
      }
    }
    if (partial.isEmpty()) {
      return Optional.empty();
    }
    ObjectId id = ObjectId.of(wanted);
    partial.put("apiVersion", id.type().apiVersion()).put("kind", id.kind());
    ObjectNode metadata = partial.withObjectProperty("metadata").put("name", id.name());
    if (!id.namespace().isEmpty()) {
      metadata.put("namespace", id.namespace());
    }
    return Optional.of(partial);
  }

  private static void copy(List<Step> steps, ObjectNode partial) {
    JsonNode target = partial;
    for (Step step : steps) {
      String field = step.pointer().getMatchingProperty();
      boolean last = step.pointer().tail().matches();
      if (target instanceof ArrayNode list) {
        Integer index =
            Schema.byKey(list, step.key()).get(Schema.identity(step.live(), step.key()));
        ObjectNode item = index == null ? list.addObject() : (ObjectNode) list.get(index);
        ObjectNode liveItem = (ObjectNode) step.live().deepCopy();
        target = item.setAll(last ? liveItem : liveItem.retain(step.key()));
      } else if (last) {
        ((ObjectNode) target).set(field, step.live().deepCopy());
      } else {
        target =
            step.live().isArray()
                ? target.withArrayProperty(field)
                : target.withObjectProperty(field);
      }
    }
  }

  /** Follows a pointer through both objects. It has no steps if it can name nothing to ignore. */
  private static List<Step> walk(JsonNode wantedObject, JsonNode liveObject, String path) {
    List<Step> steps = new ArrayList<>();
    if (path.matches("/(apiVersion|kind|metadata|metadata/name|metadata/namespace)")) {
      return steps;
    }
    JsonNode wanted = wantedObject;
    JsonNode live = liveObject;
    Schema schema = Schema.of(wantedObject);
    String field = "";
    for (JsonPointer rest = JsonPointer.compile(path); !rest.matches(); rest = rest.tail()) {
      JsonNode parent = wanted;
      List<String> key = List.of();
      boolean atomic = schema.isAtomicMap(field);
      if (parent.isArray()) {
        key = schema.mergeKey(field, parent);
        atomic = key.isEmpty();
        wanted = parent.path(rest.getMatchingIndex());
        if (!atomic && wanted.isMissingNode()) {
          return List.of();
        }
        live =
            live.path(
                atomic
                    ? rest.getMatchingIndex()
                    : Schema.byKey(live, key).getOrDefault(Schema.identity(wanted, key), -1));
      } else {
        wanted = parent.path(rest.getMatchingProperty());
        live = live.path(rest.getMatchingProperty());
      }
      steps.add(new Step(rest, parent, live, key, atomic));
      schema = schema.within(field);
      field = rest.getMatchingProperty();
    }
    return steps;
  }

  /**
   * One segment of a pointer.
   *
   * @param parent the wanted map or list that it looks into
   * @param live what it finds in the live object
   * @param key the merge key, if the parent is a list that has one
   * @param atomic whether the parent is applied as a whole
   */
  private record Step(
      JsonPointer pointer, JsonNode parent, JsonNode live, List<String> key, boolean atomic) {}
}
