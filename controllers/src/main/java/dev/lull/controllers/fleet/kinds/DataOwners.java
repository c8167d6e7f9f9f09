package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.ObjectId;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects whose deletion may make the garbage collector delete data. */
public final class DataOwners {
  private final Map<String, ObjectId> dataByOwnerUid = new HashMap<>();

  /**
   * Follows the owner references of these objects up to their last owners.
   *
   * @param owners reads the object that an owner reference in a namespace names
   */
  public DataOwners(
      List<ObjectNode> holdingData, BiFunction<JsonNode, String, Optional<ObjectNode>> owners) {
    for (ObjectNode data :
        holdingData.stream().sorted(Comparator.comparing(ObjectId::of)).toList()) {
      ObjectId id = ObjectId.of(data);
      Deque<ObjectNode> owned = new ArrayDeque<>(List.of(data));
      while (!owned.isEmpty() && !Exclusions.terminating(data)) {
        for (JsonNode reference : owned.remove().at("/metadata/ownerReferences")) {
          String uid = reference.path("uid").asString("");
          if (!isPod(reference) && dataByOwnerUid.putIfAbsent(uid, id) == null) {
            owners
                .apply(reference, id.namespace())
                .filter(owner -> uidOf(owner).equals(uid))
                .ifPresent(owned::add);
          }
        }
      }
    }
  }

  /** The first object with data that this one owns, directly or not. */
  public Optional<ObjectId> ownedBy(ObjectNode owner) {
    return Optional.ofNullable(dataByOwnerUid.get(uidOf(owner)));
  }

  private static String uidOf(ObjectNode object) {
    return object.at("/metadata/uid").asString("");
  }

  /** A claim that a Pod owns is scratch space, which goes whenever the Pod does. */
  private static boolean isPod(JsonNode reference) {
    return reference.path("apiVersion").asString("").equals("v1")
        && reference.path("kind").asString("").equals("Pod");
  }
}
