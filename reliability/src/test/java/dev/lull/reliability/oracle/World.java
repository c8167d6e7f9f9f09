package dev.lull.reliability.oracle;

import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects of all clusters at one moment. */
public final class World {
  public static final String HUB = "hub";
  public static final List<String> MEMBERS = List.of("east", "north", "west");

  /** The label by which Lull knows its objects on a member. */
  public static final String MARK = "fleet.lull.dev/hub";

  /** The annotation by which a user confirms a held change. */
  public static final String CONFIRM = "fleet.lull.dev/confirm";

  /** The field in which the journal gives a placement the objects of its bundle. */
  public static final String MANIFESTS = "manifests";

  private final Map<Address, ObjectNode> objects = new LinkedHashMap<>();

  public void apply(Change change) {
    if (change.removed()) {
      objects.remove(change.address());
    } else {
      objects.put(change.address(), change.object());
    }
  }

  public Optional<ObjectNode> find(Address address) {
    return Optional.ofNullable(objects.get(address));
  }

  public Map<Address, ObjectNode> objects() {
    return Collections.unmodifiableMap(objects);
  }

  /** A copy of a part. */
  public World only(Predicate<Address> scope) {
    World part = new World();
    part.objects.putAll(Maps.filterKeys(objects, scope::test));
    return part;
  }

  World copy() {
    return only(address -> true);
  }

  /** Whether the object is there and not being deleted. */
  boolean has(Address address) {
    return find(address).filter(object -> !isTerminating(object)).isPresent();
  }

  boolean isBeingRestored() {
    return objects.containsKey(new Address(HUB, Address.RESTORE, "", ""));
  }

  public static boolean isTerminating(JsonNode object) {
    return object.path("metadata").has("deletionTimestamp");
  }

  static boolean isMarked(JsonNode object) {
    return object.at("/metadata/labels").has(MARK);
  }

  /** Whether a MemberCluster or a placement is Ready at its present generation. */
  public static boolean isReady(JsonNode object) {
    return object
        .at("/status/conditions")
        .valueStream()
        .anyMatch(
            condition ->
                condition.path("type").asString().equals("Ready")
                    && condition.path("status").asString().equals("True")
                    && condition
                        .path("observedGeneration")
                        .equals(object.at("/metadata/generation")));
  }

  /** Whether a Deployment has enough available Pods of its present generation. */
  static boolean isAvailable(JsonNode deployment) {
    JsonNode status = deployment.path("status");
    int oldPods = status.path("replicas").asInt(0) - status.path("updatedReplicas").asInt(0);
    return status.path("observedGeneration").equals(deployment.at("/metadata/generation"))
        && status.path("availableReplicas").asInt(0) - oldPods
            >= deployment.at("/spec/replicas").asInt();
  }
}
