package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.model.Kind;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Counts the replicas of the kinds that keep Pods running. */
public final class Replicas {
  private static final Set<String> KINDS =
      Set.of("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController");

  private Replicas() {}

  /** Whether objects of this kind have any. */
  public static boolean areCounted(Kind kind) {
    return KINDS.contains(Kinds.builtInName(kind));
  }

  /** Of an object of such a kind, as the member has it. */
  public static WorkloadStatus of(ObjectNode live) {
    ObjectId id = ObjectId.of(live);
    JsonNode status = live.path("status");
    boolean daemon = id.kind().equals("DaemonSet");
    int wanted =
        daemon
            ? status.path("desiredNumberScheduled").asInt(0)
            : live.at("/spec/replicas").asInt(1);
    int ready = status.path(daemon ? "numberReady" : "readyReplicas").asInt(0);
    String updatedField =
        switch (id.kind()) {
          case "DaemonSet" -> "updatedNumberScheduled";
          case "Deployment", "StatefulSet" -> "updatedReplicas";
          default -> "replicas";
        };
    Availability availability = Availability.of(live);
    int updated =
        availability.equals(Availability.UNOBSERVED) ? 0 : status.path(updatedField).asInt(0);
    // A surge comes and goes within one update, and counting it would cost a status write.
    return new WorkloadStatus(
        id, wanted, Math.min(ready, wanted), Math.min(updated, wanted), cause(live, availability));
  }

  /** A Pod that could not be created says more than a missing replica does. */
  private static String cause(ObjectNode live, Availability availability) {
    JsonNode failure = Availability.condition(live, "ReplicaFailure");
    return !availability.available() && Availability.holds(failure)
        ? Availability.describe(failure)
        : availability.message();
  }
}
