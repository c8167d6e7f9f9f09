package dev.lull.controllers.fleet.model;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where a placement may have objects on its members: what must be cleaned up, and what no other
 * placement may delete from under it.
 *
 * @param definitions the names of the CRDs among the objects
 */
public record Footprint(Set<Kind> kinds, Set<String> namespaces, Set<String> definitions) {
  /** That of no objects. */
  public static final Footprint NONE = new Footprint(Set.of(), Set.of(), Set.of());

  /** Copies the sets. */
  public Footprint {
    kinds = ImmutableSet.copyOf(kinds);
    namespaces = ImmutableSet.copyOf(namespaces);
    definitions = ImmutableSet.copyOf(definitions);
  }

  /** That of these objects. */
  public static Footprint of(Collection<ObjectId> objects) {
    Set<Kind> kinds = new LinkedHashSet<>();
    Set<String> namespaces = new TreeSet<>();
    Set<String> definitions = new TreeSet<>();
    for (ObjectId id : objects) {
      kinds.add(id.type());
      if (isDefinition(id)) {
        definitions.add(id.name());
      }
      namespaces.add(isNamespace(id) ? id.name() : id.namespace());
    }
    namespaces.remove("");
    return new Footprint(kinds, namespaces, definitions);
  }

  /** Whether it is a Namespace. */
  public static boolean isNamespace(ObjectId id) {
    return id.group().isEmpty() && id.kind().equals("Namespace");
  }

  /** Whether it is a CustomResourceDefinition. */
  public static boolean isDefinition(ObjectId id) {
    return id.group().equals("apiextensions.k8s.io")
        && id.kind().equals("CustomResourceDefinition");
  }

  /** Whether other objects are deleted with it: a Namespace or a CRD. */
  public static boolean isContainer(ObjectId id) {
    return isNamespace(id) || isDefinition(id);
  }

  /** Both together. */
  public Footprint and(Footprint other) {
    return new Footprint(
        Sets.union(kinds, other.kinds),
        Sets.union(namespaces, other.namespaces),
        Sets.union(definitions, other.definitions));
  }

  /** Whether this object is a Namespace or CRD whose deletion would reach into the footprint. */
  public boolean dependsOn(ObjectNode object) {
    ObjectId id = ObjectId.of(object);
    if (!isDefinition(id)) {
      return isNamespace(id) && namespaces.contains(id.name());
    }
    String group = object.at("/spec/group").asString("");
    String name = object.at("/spec/names/kind").asString("");
    return definitions.contains(id.name())
        || kinds.stream().anyMatch(kind -> kind.group().equals(group) && kind.name().equals(name));
  }
}
