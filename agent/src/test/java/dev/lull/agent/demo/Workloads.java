package dev.lull.agent.demo;

import dev.lull.testkit.Admin;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Stands in for the nodes that test clusters lack, so that placed Deployments turn available. */
public final class Workloads {
  private Workloads() {}

  /** Reports each Deployment as rolled out, unless its status says so already. */
  public static void report(List<Admin> members) {
    for (Admin member : members) {
      for (JsonNode deployment : member.list("/apis/apps/v1/deployments")) {
        long generation = deployment.at("/metadata/generation").asLong();
        if (deployment.at("/status/observedGeneration").asLong(0) < generation) {
          member.patchStatus(
              member.path(deployment),
              """
              observedGeneration: %1$s
              replicas: %2$s
              updatedReplicas: %2$s
              readyReplicas: %2$s
              availableReplicas: %2$s
              """
                  .formatted(generation, deployment.at("/spec/replicas").asInt()));
        }
      }
    }
  }
}
