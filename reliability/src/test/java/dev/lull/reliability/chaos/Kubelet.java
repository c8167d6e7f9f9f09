package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.MEMBERS;

import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Admin;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.node.ObjectNode;

/** Makes the members' Deployments available a moment after each change, unless they are broken. */
final class Kubelet implements AutoCloseable {
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Stage stage;
  private Map<Address, ObjectNode> lastSeen = Map.of();

  Kubelet(Stage stage) {
    this.stage = stage;
    Object unused = timer.scheduleWithFixedDelay(this::look, 0, 200, TimeUnit.MILLISECONDS);
  }

  private void look() {
    Map<Address, ObjectNode> deployments =
        stage
            .journal()
            .now(
                address ->
                    address.kind().equals("Deployment") && MEMBERS.contains(address.cluster()))
            .objects();
    deployments.forEach(
        (address, deployment) -> {
          if (deployment.equals(lastSeen.get(address))
              && !deployment
                  .at("/status/observedGeneration")
                  .equals(deployment.at("/metadata/generation"))) {
            report(stage.cluster(address.cluster()).admin(), deployment);
          }
        });
    lastSeen = deployments;
  }

  private static void report(Admin admin, ObjectNode deployment) {
    int replicas = deployment.at("/spec/replicas").asInt();
    boolean broken =
        deployment.at("/spec/template/spec/containers/0/image").asString().startsWith(Scene.BROKEN);
    ObjectNode patch = deployment.objectNode();
    patch.putObject("metadata").set("uid", deployment.at("/metadata/uid"));
    patch
        .putObject("status")
        .put("replicas", replicas)
        .put("updatedReplicas", replicas)
        .put("readyReplicas", broken ? 0 : replicas)
        .put("availableReplicas", broken ? 0 : replicas)
        .set("observedGeneration", deployment.at("/metadata/generation"));
    try {
      admin.patch(admin.path(deployment) + "/status", patch.toString());
    } catch (UncheckedIOException | IllegalStateException | IllegalArgumentException refused) {
      // The server is down or the Deployment has gone. The next look will tell.
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
