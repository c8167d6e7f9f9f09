package dev.lull.controllers.fleet.api;

import dev.lull.model.Kind;

/** The names that the fleet's API fixes. */
public final class FleetApi {
  public static final String GROUP = "fleet.lull.dev";
  public static final String VERSION = "v1";

  /** The label that every member has for selectors. Its value is the member's name. */
  public static final String MEMBER_NAME_LABEL = "kubernetes-fleet.io/member-name";

  /** The annotation on a placement that lets a held change go ahead. Status gives its value. */
  public static final String CONFIRM = GROUP + "/confirm";

  private FleetApi() {}

  /**
   * The kind with this name for a ResourcePlacement, or its twin for a ClusterResourcePlacement.
   */
  public static Kind scoped(String name, boolean namespaced) {
    return new Kind(GROUP, VERSION, namespaced ? name : "Cluster" + name);
  }

  /** Whether objects of this kind hold manifests, which are placed in their stead. */
  public static boolean isEnvelope(String group, String kind) {
    return group.equals(GROUP)
        && ("ResourceEnvelope".equals(kind) || "ClusterResourceEnvelope".equals(kind));
  }
}
