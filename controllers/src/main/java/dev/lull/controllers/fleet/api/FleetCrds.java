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

  private static final List<Definition> DEFINITIONS =
      List.of(
          new Definition("MemberCluster", "Cluster", "member", "memberColumns"),
          new Definition("ClusterResourcePlacement", "Cluster", "crp", "placementColumns"),
          new Definition("ResourcePlacement", "Namespaced", "rp", "placementColumns"),
          new Definition(
              "ClusterResourceOverride", "Cluster", "cro", "clusterResourceOverrideColumns"),
          new Definition("ResourceOverride", "Namespaced", "ro", "resourceOverrideColumns"),
          new Definition("ClusterResourceEnvelope", "Cluster", "cre", "envelopeColumns"),
          new Definition("ResourceEnvelope", "Namespaced", "renv", "envelopeColumns"),
          new Definition("ClusterStagedUpdateStrategy", "Cluster", "csus", "strategyColumns"),
          new Definition("StagedUpdateStrategy", "Namespaced", "sus", "strategyColumns"),
          new Definition("ClusterStagedUpdateRun", "Cluster", "csur", "runColumns"),
          new Definition("StagedUpdateRun", "Namespaced", "sur", "runColumns"),
          new Definition("ClusterApprovalRequest", "Cluster", "careq", "approvalColumns"),
          new Definition("ApprovalRequest", "Namespaced", "areq", "approvalColumns"),
          new Definition("ClusterResourcePlacementEviction", "Cluster", "crpe", "evictionColumns"),
          new Definition(
              "ClusterResourcePlacementDisruptionBudget",
              "Cluster",
              "crpdb",
              "disruptionBudgetColumns"),
          new Definition(
              "ClusterResourcePlacementStatus", "Namespaced", "crps", "statusCopyColumns"));

  private final Schemas schemas = new Schemas(FleetCrds.class, FILES);

  private record Definition(String name, String scope, String shortName, String columns) {
    Kind kind() {
      return new Kind(FleetApi.GROUP, FleetApi.VERSION, name);
    }
  }

  private FleetCrds() {
    schemas.edit("quantity").put("pattern", Quantity.SYNTAX);
  }

  /** New trees of them all. */
  public static List<ObjectNode> all() {
    FleetCrds crds = new FleetCrds();
    return DEFINITIONS.stream().map(crds::define).toList();
  }

  /** Their kinds, for which no schema is read. */
  public static List<Kind> kinds() {
    return DEFINITIONS.stream().map(Definition::kind).toList();
  }

  private ObjectNode define(Definition crd) {
    String plural =
        Ascii.toLowerCase(crd.name()).replaceFirst("y$", "ie").replaceFirst("s$", "se") + "s";
    return schemas.define(crd.kind(), plural, crd.scope(), crd.shortName(), crd.columns());
  }
}
