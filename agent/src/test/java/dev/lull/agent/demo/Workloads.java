package dev.lull.agent.demo;

import dev.lull.testkit.Admin;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Stands in for the nodes that test clusters lack, so that placed Deployments turn available. */
public final class Workloads {
  private Workloads() {}

  /**
   * Reports each Deployment as rolled out, and as available unless its image is tagged "broken".
   */
  public static void report(List<Admin> members) {
    for (Admin member : members) {
      for (JsonNode deployment : member.list("/apis/apps/v1/deployments")) {
        long generation = deployment.at("/metadata/generation").asLong();
        if (deployment.at("/status/observedGeneration").asLong(0) < generation) {
          int replicas = deployment.at("/spec/replicas").asInt();
          boolean broken =
              deployment
                  .at("/spec/template/spec/containers/0/image")
                  .asString("")
                  .endsWith(":broken");
          member.patchStatus(
              member.path(deployment),
              """
              observedGeneration: %1$s
              replicas: %2$s
              updatedReplicas: %2$s
              readyReplicas: %3$s
              availableReplicas: %3$s
              """
                  .formatted(generation, replicas, broken ? 0 : replicas));
        }
      }
    }
  }
}
