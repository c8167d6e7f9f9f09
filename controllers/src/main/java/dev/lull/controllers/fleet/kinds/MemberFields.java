package dev.lull.controllers.fleet.kinds;

import dev.lull.model.Kind;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What is the member's in an object that Lull writes, whatever the placement says. */
public final class MemberFields {
  private MemberFields() {}

  /** The JSON pointers of values that are set at creation only for the member to fill in. */
  public static List<String> placeholders(ObjectNode wanted) {
    return Kinds.rules(wanted).placeholders.apply(wanted);
  }

  /** Whether the kind has a list that an apply replaces as a whole, and that the member adds to. */
  public static boolean sharesList(Kind kind) {
    return Kinds.rules(kind).sharedList.isPresent();
  }

  /** The names in that list. */
  public static List<String> sharedEntries(ObjectNode object) {
    return Kinds.rules(object).sharedList.stream()
        .flatMap(field -> object.path(field).valueStream())
        .map(entry -> entry.path("name").asString(""))
        .toList();
  }

  /**
   * A copy of the wanted object, with those values of the live one that an apply must not undo.
   *
   * @param placed the {@link #sharedEntries} of the live object that came from the hub
   */
  public static ObjectNode keptIn(ObjectNode wanted, ObjectNode live, List<String> placed) {
    ObjectNode merged = wanted.deepCopy();
    KindRules rules = Kinds.rules(wanted);
    rules.keeping.accept(merged, live);
    rules.sharedList.ifPresent(field -> keepEntries(merged, live, field, placed));
    // An apply that no longer states one of these would remove it, if Lull had ever written it.
    for (String map : List.of("/metadata/labels", "/metadata/annotations")) {
      live.at(map)
          .forEachEntry(
              (key, value) -> {
                if (Cleaning.isPlatformKey(key)) {
                  merged.withObject(map).putIfAbsent(key, value);
                }
              });
    }
    return merged;
  }

  private static void keepEntries(
      ObjectNode merged, ObjectNode live, String field, List<String> placed) {
    if (live.path(field).isEmpty() || (merged.has(field) && !merged.path(field).isArray())) {
      return;
    }
    List<String> wanted = sharedEntries(merged);
    // Stated even if it is empty, since the member may own the list that has the hub's old entries.
    ArrayNode list = merged.withArrayProperty(field);
    for (JsonNode entry : live.path(field)) {
      String name = entry.path("name").asString("");
      if (!wanted.contains(name) && !placed.contains(name)) {
        list.add(entry.deepCopy());
      }
    }
  }
}
