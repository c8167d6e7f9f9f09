package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** What several decisions need to know about Kubernetes' own kinds. */
public final class Kinds {
  public static final String RBAC_GROUP = "rbac.authorization.k8s.io";

  /** Spelled out, since some groups below k8s.io, such as Gateway API's, are custom resources. */
  private static final Set<String> BUILT_IN_GROUPS =
      Set.of(
          "",
          "apps",
          "autoscaling",
          "batch",
          "policy",
          "admissionregistration.k8s.io",
          "apiextensions.k8s.io",
          "apiregistration.k8s.io",
          "certificates.k8s.io",
          "coordination.k8s.io",
          "discovery.k8s.io",
          "flowcontrol.apiserver.k8s.io",
          "networking.k8s.io",
          "node.k8s.io",
          RBAC_GROUP,
          "resource.k8s.io",
          "scheduling.k8s.io",
          "storage.k8s.io");

  private Kinds() {}

  /** The kind's name if it is built in, else empty: so no custom "Service" passes for one. */
  public static String builtInName(Kind kind) {
    return BUILT_IN_GROUPS.contains(kind.group()) ? kind.name() : "";
  }

  public static String builtInName(JsonNode object) {
    return builtInName(ObjectId.of(object).type());
  }
}
