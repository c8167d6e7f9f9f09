package dev.lull.controllers.fleet.history;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How one revision differs from another. It holds no value of a Secret, nor of an override for one.
 */
public record RevisionDiff(long from, long to, List<ObjectChange> changes) {
  private static final int MOST_FIELDS = 50;
  private static final int LONGEST_VALUE = 2_000;

  /** What became of an object. */
  public enum Action {
    Added,
    Changed,
    Removed
  }

  /**
   * An object or override that differs.
   *
   * @param fields the first of the {@code total} that differ; none unless it is changed
   */
  public record ObjectChange(Action action, ObjectId object, List<FieldChange> fields, int total) {}

  /**
   * A field that differs. A value is null where that side lacks the field, and both are if they are
   * hidden. Of a long value, it has the part that differs.
   *
   * @param path a JSON pointer
   */
  public record FieldChange(String path, @Nullable String before, @Nullable String after) {}

  static RevisionDiff between(long from, Content before, long to, Content after) {
    SortedMap<ObjectId, Item> old = byId(before);
    SortedMap<ObjectId, Item> current = byId(after);
    Set<ObjectId> ids = new TreeSet<>(ApplyOrder.APPLY);
    ids.addAll(Sets.union(current.keySet(), old.keySet()));
    List<ObjectChange> changes = new ArrayList<>();
    for (ObjectId id : ids) {
      Item was = old.get(id);
      Item is = current.get(id);
      if (was == null || is == null) {
        changes.add(
            new ObjectChange(was == null ? Action.Added : Action.Removed, id, List.of(), 0));
      } else if (!was.equals(is)) {
        List<FieldChange> fields = new ArrayList<>();
        compare(JsonPointer.empty(), was.tree(), is.tree(), isSecret(was) || isSecret(is), fields);
        changes.add(
            new ObjectChange(
                Action.Changed, id, fields.stream().limit(MOST_FIELDS).toList(), fields.size()));
      }
    }
    return new RevisionDiff(from, to, changes);
  }

  private static SortedMap<ObjectId, Item> byId(Content content) {
    SortedMap<ObjectId, Item> items = new TreeMap<>(ApplyOrder.APPLY);
    content.objects().forEach(item -> items.put(item.id(), item));
    for (Overrides.Source source : content.overrides().sources()) {
      ObjectNode override =
          Json.object()
              .put("apiVersion", FleetApi.GROUP + "/" + FleetApi.VERSION)
              .put(
                  "kind",
                  source.namespace().isEmpty() ? "ClusterResourceOverride" : "ResourceOverride");
      override
          .putObject("metadata")
          .put("namespace", source.namespace())
          .put("name", source.name());
      override.set("selectors", Json.MAPPER.valueToTree(source.targets()));
      override.set("overrideRules", Json.MAPPER.valueToTree(source.rules()));
      override.put(
          "coversSecrets",
          content.objects().stream().anyMatch(item -> item.isSecret() && source.covers(item.id())));
      Item item = Item.of(override);
      items.put(item.id(), item);
    }
    return items;
  }

  private static boolean isSecret(Item item) {
    return item.isSecret()
        || (item.id().group().equals(FleetApi.GROUP)
            && item.tree().path("coversSecrets").asBoolean());
  }

  private static void compare(
      JsonPointer path, JsonNode before, JsonNode after, boolean hidden, List<FieldChange> found) {
    if (before.equals(after)) {
      return;
    }
    if (before.isObject() && after.isObject()) {
      for (String field :
          new TreeSet<>(
              ImmutableSet.<String>builder()
                  .addAll(before.propertyNames())
                  .addAll(after.propertyNames())
                  .build())) {
        compare(path.appendProperty(field), before.path(field), after.path(field), hidden, found);
      }
    } else if (before.isArray() && after.isArray()) {
      for (int index = 0; index < Math.max(before.size(), after.size()); index++) {
        compare(path.appendIndex(index), before.path(index), after.path(index), hidden, found);
      }
    } else if (hidden) {
      found.add(new FieldChange(path.toString(), null, null));
    } else {
      boolean strings = before.isString() && after.isString();
      String old = strings ? before.asString() : before.toString();
      String current = strings ? after.asString() : after.toString();
      found.add(
          new FieldChange(
              path.toString(),
              before.isMissingNode() ? null : StatusText.excerpt(old, current, LONGEST_VALUE),
              after.isMissingNode() ? null : StatusText.excerpt(current, old, LONGEST_VALUE)));
    }
  }
}
