package dev.lull.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.lull.model.Json;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The empty annotations that stand for lost fields, one each. A field without its own is gone.
 *
 * <p>To remove fields, a server-side apply converts the object with and without them to each
 * manager's version, takes from the first what the second lacks, and converts that back. It
 * compares no values, so a lost field can only be removed if it is a key there too. That key must
 * not change when other fields or list items go.
 */
final class Markers {
  static final String PREFIX = "lull.dev/kept-";

  private final Predicate<String> stays;

  private Markers(Predicate<String> stays) {
    this.stays = stays;
  }

  /** The markers of what the original has, and a round trip does not return. */
  static Set<String> of(String version, JsonNode original, JsonNode returned, ListKeys keys) {
    Set<String> markers = new TreeSet<>();
    new Markers(
            marker -> {
              markers.add(marker);
              return true;
            })
        .visit(version, original, returned, keys);
    return markers;
  }

  /** Removes from the original each lost field whose marker is not among those present. */
  static void removeUnmarked(
      String version, JsonNode original, JsonNode returned, ListKeys keys, Set<String> present) {
    new Markers(present::contains).visit(version, original, returned, keys);
  }

  /** Whether the value stays. */
  private boolean visit(String path, JsonNode value, JsonNode returned, ListKeys keys) {
    if (value.equals(returned)) {
      return true;
    }
    boolean hasParts = value.isObject() || (value.isArray() && hasIdentities(value, keys));
    boolean onlyPartsLost = hasParts && value.getNodeType() == returned.getNodeType();
    if (!onlyPartsLost && !stays.test(marker(path))) {
      return false;
    }
    if (value instanceof ObjectNode fields) {
      for (String name : List.copyOf(fields.propertyNames())) {
        if (!visit(path + "/" + name, fields.path(name), returned.path(name), keys.field(name))) {
          fields.remove(name);
        }
      }
    } else if (hasParts) {
      visitItems(path, value.asArray(), returned, keys);
    }
    return true;
  }

  private void visitItems(String path, ArrayNode items, JsonNode returned, ListKeys keys) {
    int[] returnedOf =
        ItemMatcher.matchCopy(returned.isArray() ? returned : items.arrayNode(), items, keys);
    for (int i = items.size() - 1; i >= 0; i--) {
      JsonNode item = items.path(i);
      if (!visit(path + identity(item, keys), item, returned.path(returnedOf[i]), keys.item())) {
        items.remove(i);
      }
    }
  }

  /** Otherwise the server takes the list as one value. A CRD may key it by name unbeknown. */
  private static boolean hasIdentities(JsonNode list, ListKeys keys) {
    return keys.isSet()
        || !keys.keys().isEmpty()
        || list.valueStream().allMatch(item -> item.has("name"));
  }

  private static JsonNode identity(JsonNode item, ListKeys keys) {
    ArrayNode identity = Json.MAPPER.createArrayNode();
    keys.keys().forEach(key -> identity.add(item.path(key).toString()));
    return identity.isEmpty() ? identity.add(keys.isSet() ? item : item.path("name")) : identity;
  }

  private static String marker(String path) {
    return PREFIX + Hashing.sha256().hashString(path, UTF_8).toString().substring(0, 12);
  }
}
