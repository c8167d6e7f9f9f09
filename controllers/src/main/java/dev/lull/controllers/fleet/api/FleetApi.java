package dev.lull.controllers.fleet.api;

/** The names that the fleet's API fixes. */
public final class FleetApi {
  public static final String GROUP = "fleet.lull.dev";
  public static final String VERSION = "v1";

  /** The label that every member has for selectors. Its value is the member's name. */
  public static final String MEMBER_NAME_LABEL = "kubernetes-fleet.io/member-name";

  /** The annotation on a placement that lets a held change go ahead. Status gives its value. */
  public static final String CONFIRM = GROUP + "/confirm";

  private FleetApi() {}

  /** Whether objects of this kind hold manifests, which are placed in their stead. */
  public static boolean isEnvelope(String group, String kind) {
    return group.equals(GROUP)
        && ("ResourceEnvelope".equals(kind) || "ClusterResourceEnvelope".equals(kind));
  }
}
