package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tells, from their metadata, which objects nobody would miss if their Namespace or CRD went. */
public final class Occupants {
  /** Not claims: a generated one holds data all the same. */
  private static final Set<String> OFTEN_GENERATED =
      Set.of("ConfigMap", "Secret", "ServiceAccount", "RoleBinding", "Endpoints", "EndpointSlice");

  private final Set<String> deleted;
  private final BiFunction<JsonNode, String, Optional<ObjectNode>> owners;
  private final Map<String, Boolean> ownerGoes = new HashMap<>();

  /**
   * Serves one look at a member.
   *
   * @param deleted the UIDs of objects that count as deleted, although they may still be there
   * @param owners reads the object that an owner reference in a namespace names
   */
  public Occupants(Set<String> deleted, BiFunction<JsonNode, String, Optional<ObjectNode>> owners) {
    this.deleted = deleted;
    this.owners = owners;
  }

  /** Whether no object of this kind is a reason to keep a Namespace. */
  public static boolean isTransient(Kind kind) {
    return Set.of("Event", "Lease").contains(Kinds.builtInName(kind))
        || kind.group().equals("events.k8s.io");
  }

  /** Whether Kubernetes or a platform makes this object by itself. */
  public static boolean isGenerated(ObjectNode object) {
    String kind = Kinds.builtInName(object);
    // Before 1.33, only the labels that it copies from a placed Service reveal the controller.
    if (kind.equals("Endpoints")
        && object.at("/metadata/labels").propertyNames().stream().anyMatch(Cleaning::isMark)) {
      return true;
    }
    return (kind.equals("ServiceAccount") && ObjectId.of(object).name().equals("default"))
        || isUntouched(object);
  }

  /** Whether it is a generated object, and shows no setting of a user's. */
  public static boolean isUntouched(ObjectNode object) {
    return OFTEN_GENERATED.contains(Kinds.builtInName(object))
        && Kinds.rules(object)
            .exclusion
            .apply(object)
            .filter(Exclusions.GENERATED::equals)
            .isPresent();
  }

  /** Whether it is being deleted, or the garbage collector will delete it. */
  public boolean isGoing(ObjectNode object) {
    JsonNode metadata = object.path("metadata");
    JsonNode references = metadata.path("ownerReferences");
    return Exclusions.terminating(object)
        || deleted.contains(metadata.path("uid").asString(""))
        || (!references.isEmpty()
            && references.valueStream().allMatch(it -> goes(it, ObjectId.of(object).namespace())));
  }

  private boolean goes(JsonNode reference, String namespace) {
    String uid = reference.path("uid").asString("");
    // Objects that own each other are never collected.
    Boolean known = ownerGoes.putIfAbsent(uid, false);
    if (known != null) {
      return known;
    }
    boolean goes =
        owners
            .apply(reference, namespace)
            .filter(owner -> owner.at("/metadata/uid").asString("").equals(uid))
            .map(owner -> !leavesDependents(owner) && isGoing(owner))
            .orElse(true);
    ownerGoes.put(uid, goes);
    return goes;
  }

  private static boolean leavesDependents(ObjectNode owner) {
    return owner
        .at("/metadata/finalizers")
        .valueStream()
        .anyMatch(it -> it.asString("").equals("orphan"));
  }
}
