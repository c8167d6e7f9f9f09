package dev.lull.controllers.fleet.api;

import com.google.common.base.Ascii;
import dev.lull.controllers.crd.Schemas;
import dev.lull.model.Kind;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The CustomResourceDefinitions of the fleet. Their schemas are YAML resources of this package. */
public final class FleetCrds {
  private static final List<String> FILES =
      List.of(
          "shared",
          "member",
          "placement",
          "policy",
          "strategy",
          "override",
          "envelope",
          "release",
          "status",
          "columns");

  private final Schemas schemas = new Schemas(FleetCrds.class, FILES);

  private FleetCrds() {
    schemas.edit("quantity").put("pattern", Quantity.SYNTAX);
  }

  /** New trees of them all. */
  public static List<ObjectNode> all() {
    FleetCrds crds = new FleetCrds();
    return List.of(
        crds.define("MemberCluster", "Cluster", "member", "memberColumns"),
        crds.define("ClusterResourcePlacement", "Cluster", "crp", "placementColumns"),
        crds.define("ResourcePlacement", "Namespaced", "rp", "placementColumns"),
        crds.define("ClusterResourceOverride", "Cluster", "cro", "clusterResourceOverrideColumns"),
        crds.define("ResourceOverride", "Namespaced", "ro", "resourceOverrideColumns"),
        crds.define("ClusterResourceEnvelope", "Cluster", "cre", "envelopeColumns"),
        crds.define("ResourceEnvelope", "Namespaced", "renv", "envelopeColumns"),
        crds.define("ClusterStagedUpdateStrategy", "Cluster", "csus", "strategyColumns"),
        crds.define("StagedUpdateStrategy", "Namespaced", "sus", "strategyColumns"),
        crds.define("ClusterStagedUpdateRun", "Cluster", "csur", "runColumns"),
        crds.define("StagedUpdateRun", "Namespaced", "sur", "runColumns"),
        crds.define("ClusterApprovalRequest", "Cluster", "careq", "approvalColumns"),
        crds.define("ApprovalRequest", "Namespaced", "areq", "approvalColumns"),
        crds.define("ClusterResourcePlacementEviction", "Cluster", "crpe", "evictionColumns"),
        crds.define(
            "ClusterResourcePlacementDisruptionBudget",
            "Cluster",
            "crpdb",
            "disruptionBudgetColumns"),
        crds.define("ClusterResourcePlacementStatus", "Namespaced", "crps", "statusCopyColumns"));
  }

  private ObjectNode define(String name, String scope, String shortName, String columns) {
    Kind kind = new Kind(FleetApi.GROUP, FleetApi.VERSION, name);
    String plural = Ascii.toLowerCase(name).replaceFirst("y$", "ie").replaceFirst("s$", "se") + "s";
    return schemas.define(kind, plural, scope, shortName, columns);
  }
}
