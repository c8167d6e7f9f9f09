package dev.lull.controllers.fleet.source;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * A hub that holds just one revision's objects. It tells which of them a placement still selects.
 */
final class RevisionHub implements Hub {
  private final ListMultimap<List<String>, Item> byKindAndNamespace = ArrayListMultimap.create();
  private final Map<List<String>, Served> kinds = new LinkedHashMap<>();

  RevisionHub(List<Item> objects) {
    for (Item item : objects) {
      ObjectId id = item.id();
      byKindAndNamespace.put(List.of(id.group(), id.kind(), id.namespace()), item);
      kinds.put(
          List.of(id.group(), id.kind()), new Served(id.type(), !id.namespace().isEmpty(), true));
    }
  }

  @Override
  public Optional<Served> find(Kind kind) {
    return Optional.ofNullable(kinds.get(List.of(kind.group(), kind.name())));
  }

  @Override
  public List<Served> namespacedKinds() {
    return kinds.values().stream().filter(Served::namespaced).toList();
  }

  @Override
  public List<ObjectNode> objects(ResourceSelector selector, String namespace) {
    return byKindAndNamespace.get(List.of(selector.group(), selector.kind(), namespace)).stream()
        .filter(item -> selector.name().isEmpty() || selector.name().equals(item.id().name()))
        .map(Item::tree)
        .filter(object -> matches(selector, object))
        .toList();
  }

  private static boolean matches(ResourceSelector selector, ObjectNode object) {
    Metadata metadata = Json.MAPPER.treeToValue(object.path("metadata"), Metadata.class);
    return selector.matches(metadata.name(), metadata.labels());
  }
}
