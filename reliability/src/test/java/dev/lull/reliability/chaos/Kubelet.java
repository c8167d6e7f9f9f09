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

/** Reports the members' Pods as running after a moment, and as ready unless they are broken. */
final class Kubelet implements AutoCloseable {
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Stage stage;
  private Map<Address, ObjectNode> lastSeen = Map.of();
  private volatile boolean held;

  Kubelet(Stage stage) {
    this.stage = stage;
    Object unused = timer.scheduleWithFixedDelay(this::look, 0, 150, TimeUnit.MILLISECONDS);
  }

  /** Starts no more Pods, so that a rollout stays at its present wave. */
  void hold() {
    held = true;
  }

  void release() {
    held = false;
  }

  private void look() {
    Map<Address, ObjectNode> pods =
        stage
            .journal()
            .now(address -> address.kind().equals("Pod") && MEMBERS.contains(address.cluster()))
            .objects();
    pods.forEach(
        (address, pod) -> {
          if (!held
              && lastSeen.containsKey(address)
              && pod.at("/status/phase").asString().equals("Pending")) {
            report(stage.cluster(address.cluster()).admin(), pod);
          }
        });
    lastSeen = pods;
  }

  private static void report(Admin admin, ObjectNode pod) {
    boolean broken = pod.at("/spec/containers/0/image").asString().startsWith(Scene.BROKEN);
    try {
      admin.patchStatus(
          admin.path(pod),
          "{phase: Running, conditions: [{type: Ready, status: '%s'}]}"
              .formatted(broken ? "False" : "True"));
    } catch (UncheckedIOException | IllegalStateException | IllegalArgumentException refused) {
      // The server is down or the Pod has gone. The next look will tell.
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
