package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.codec.Models;
import dev.lull.model.AlreadyOwnedException;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.OwnerReference;
import dev.lull.model.RawObject;
import dev.lull.spi.Target;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A reconciled object as the controlling owner of children. */
record Parent(RawObject object) {
  static Optional<OwnerReference> controllerOf(RawObject child) {
    return child.owners().stream().filter(OwnerReference::controller).findFirst();
  }

  /**
   * Puts a child's manifest in this object's namespace and under its control.
   *
   * @param blocking whether a deletion in the foreground waits for the child
   */
  void setAsOwner(ObjectNode child, ApiCatalog apis, boolean blocking) {
    ObjectNode metadata = child.withObjectProperty("metadata");
    Target target = Target.of(object.key().cluster(), child);
    if (!object.namespace().isEmpty()) {
      checkArgument(
          List.of("", object.namespace()).contains(target.key().namespace())
              && apis.find(target.kind()).map(ApiResource::namespaced).orElse(true),
          "%s cannot own %s, which is outside its namespace; use context.cluster().apply",
          object,
          target);
      metadata.put("namespace", object.namespace());
    }
    checkArgument(
        !isNamed(target.kind(), target.key().name()),
        "%s cannot own itself; use context.status or context.patch",
        object);
    Kind kind = object.kind();
    OwnerReference reference =
        new OwnerReference(
            kind.apiVersion(), kind.name(), object.name(), object.uid(), true, blocking);
    metadata
        .withArrayProperty("ownerReferences")
        .removeIf(owner -> owner.path("uid").asString("").equals(object.uid()))
        .add(Models.encode(reference));
  }

  /**
   * Refuses an existing object that is somebody else's. Otherwise two parents would overwrite one
   * child in turn, or an unrelated object would be overwritten and deleted with this parent.
   *
   * @param mayAdopt whether it may be taken if nobody controls it
   */
  void requireOwn(RawObject live, boolean mayAdopt) {
    OwnerReference controller = controllerOf(live).orElse(null);
    // Compared by name, not UID, so that a re-created or restored parent keeps its children.
    if ((controller != null && !isNamedBy(controller))
        || (!mayAdopt && live.owners().stream().noneMatch(this::isNamedBy))) {
      throw new AlreadyOwnedException(live.kind(), live.key(), controller);
    }
  }

  /** The objects in the cache of an owned source that this object controls. */
  List<RawObject> childrenIn(CacheView<?> cache) {
    return cache.rawByIndexFor(object.namespace(), DeclaredSource.BY_OWNER, object.uid()).stream()
        // Anyone can write any UID into an owner reference, in a namespace of their own.
        .filter(
            child -> object.namespace().isEmpty() || child.namespace().equals(object.namespace()))
        .toList();
  }

  /**
   * A child's owners with the reference in its manifest, if it was orphaned or names an earlier
   * parent of this name. With the latter, the garbage collector would delete it.
   */
  Optional<ArrayNode> ownersToRestore(RawObject child, ObjectNode manifest) {
    if (controllerOf(child).filter(owner -> owner.uid().equals(object.uid())).isPresent()) {
      return Optional.empty();
    }
    ArrayNode owners = Json.MAPPER.createArrayNode();
    child.owners().stream()
        .filter(owner -> !isNamedBy(owner))
        .map(Models::encode)
        .forEach(owners::add);
    manifest
        .at("/metadata/ownerReferences")
        .valueStream()
        .filter(owner -> owner.path("uid").asString("").equals(object.uid()))
        .forEach(owners::add);
    return Optional.of(owners);
  }

  private boolean isNamedBy(OwnerReference owner) {
    return isNamed(Kind.of(owner.apiVersion(), owner.kind()), owner.name());
  }

  private boolean isNamed(Kind kind, String name) {
    return Declarations.isSameType(kind, object.kind()) && name.equals(object.name());
  }
}
