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
        crds.define("ResourceEnvelope", "Namespaced", "renv", "envelopeColumns"));
  }

  private ObjectNode define(String name, String scope, String shortName, String columns) {
    Kind kind = new Kind(FleetApi.GROUP, FleetApi.VERSION, name);
    return schemas.define(kind, Ascii.toLowerCase(name) + "s", scope, shortName, columns);
  }
}
