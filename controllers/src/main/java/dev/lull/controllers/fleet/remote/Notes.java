package dev.lull.controllers.fleet.remote;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.model.Json;
import dev.lull.model.Key;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lull's own data in the form of an {@link Item}, so that it is dealt into chunks with the objects.
 * No object of the fleet's API group is ever placed, so none can pass for a note.
 */
final class Notes {
  private Notes() {}

  static Item of(String kind, Key about, Object spec) {
    ObjectNode manifest =
        Json.object().put("apiVersion", FleetApi.GROUP + "/" + FleetApi.VERSION).put("kind", kind);
    manifest.putObject("metadata").put("namespace", about.namespace()).put("name", about.name());
    return Item.of(manifest.set("spec", Json.MAPPER.valueToTree(spec)));
  }

  static boolean is(String kind, Item item) {
    return item.id().group().equals(FleetApi.GROUP) && item.id().kind().equals(kind);
  }

  static Key about(Item note) {
    return Key.of(note.id().namespace(), note.id().name());
  }

  static <T> T spec(Item note, Class<T> type) {
    return requireNonNull(Json.MAPPER.treeToValue(note.tree().get("spec"), type));
  }
}
