package dev.lull.controllers.fleet.source;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.model.Footprint;
import java.util.ArrayList;
import java.util.List;

/**
 * A Namespace or a custom kind on the hub. Deleting the Namespace or the kind's CRD deletes every
 * object in it.
 *
 * @param group empty for a Namespace
 */
record Container(String group, String name) {
  static Container namespace(String name) {
    return new Container("", name);
  }

  /** Those whose deletion deletes this object. A Namespace is its own. */
  static List<Container> of(ObjectId id) {
    List<Container> containers = new ArrayList<>();
    String namespace = Footprint.isNamespace(id) ? id.name() : id.namespace();
    if (!namespace.isEmpty()) {
      containers.add(namespace(namespace));
    }
    if (Kinds.builtInName(id.type()).isEmpty()) {
      containers.add(new Container(id.group(), id.kind()));
    }
    return containers;
  }

  boolean isNamespace() {
    return group.isEmpty();
  }

  /** Also its key in a stored record. */
  @Override
  public String toString() {
    return isNamespace() ? "Namespace " + name : "CRD of " + name + "." + group;
  }
}
