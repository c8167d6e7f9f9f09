package dev.lull.controllers.fleet.source;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.model.Footprint;
import java.util.ArrayList;
import java.util.List;

/**
 * A Namespace or a custom kind on the hub. Deleting the Namespace or the kind's CRD deletes every
 * object in it. What has neither depends on {@link #PLACEMENT}.
 *
 * @param group empty for a Namespace
 */
record Container(String group, String name) {
  /**
   * The placement itself. One that has a new UID and its old record has been restored from a
   * backup, and its objects may be yet to come.
   */
  static final Container PLACEMENT = namespace("");

  static Container namespace(String name) {
    return new Container("", name);
  }

  /** Those whose loss explains this object's absence. A Namespace is its own. */
  static List<Container> of(ObjectId id) {
    List<Container> containers = new ArrayList<>();
    String namespace = Footprint.isNamespace(id) ? id.name() : id.namespace();
    if (!namespace.isEmpty()) {
      containers.add(namespace(namespace));
    }
    if (Kinds.builtInName(id.type()).isEmpty()) {
      containers.add(new Container(id.group(), id.kind()));
    }
    return containers.isEmpty() ? List.of(PLACEMENT) : containers;
  }

  boolean isNamespace() {
    return group.isEmpty();
  }

  /** Also its key in a stored record. */
  @Override
  public String toString() {
    if (equals(PLACEMENT)) {
      return "placement";
    }
    return isNamespace() ? "Namespace " + name : "CRD of " + name + "." + group;
  }
}
