package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.model.Kind;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Whether an object that has been applied to a member works there.
 *
 * @param message what it waits for or why it failed; otherwise empty
 */
public record Availability(State state, String message) {
  /** For an object whose status may still describe what it was before a write. */
  public static final Availability UNCHANGED =
      pending("Its status has not changed since it was applied");

  private static final Availability AVAILABLE = new Availability(State.AVAILABLE, "");
  private static final Availability PRESUMED = new Availability(State.PRESUMED, "");
  private static final Availability UNOBSERVED =
      pending("Its controller has not observed the current generation");
  private static final Set<String> JUDGED_KINDS =
      Set.of(
          "Deployment", "StatefulSet", "DaemonSet", "Job", "Service", "CustomResourceDefinition");
  private static final Set<String> DATA_KINDS =
      Set.of(
          "Namespace",
          "ConfigMap",
          "Secret",
          "ServiceAccount",
          "Role",
          "ClusterRole",
          "RoleBinding",
          "ClusterRoleBinding",
          "ResourceQuota",
          "LimitRange",
          "PodDisruptionBudget",
          "PodTemplate",
          "Endpoints",
          "EndpointSlice",
          "CSIDriver");

  /** From best to worst, so that the greatest is the state of several objects together. */
  public enum State {
    AVAILABLE,
    /** It shows no sign either way. It counts as available, and a rollout waits a while. */
    PRESUMED,
    PENDING,
    FAILED
  }

  /** Whether it counts as available. */
  public boolean available() {
    return state == State.AVAILABLE || state == State.PRESUMED;
  }

  /** Whether objects of this kind are available at once. */
  private static boolean isImmediate(Kind kind) {
    String name = Kinds.builtInName(kind);
    return DATA_KINDS.contains(name)
        || Stream.of("Class", "Policy", "PolicyBinding").anyMatch(name::endsWith);
  }

  /** Judges an object as the member has it. */
  public static Availability of(ObjectNode live) {
    if (Exclusions.terminating(live)) {
      return pending("It is being deleted on the member");
    }
    return switch (Kinds.builtInName(live)) {
      case "Deployment" -> deployment(live);
      case "StatefulSet" -> statefulSet(live);
      case "DaemonSet" -> daemonSet(live);
      case "Job" -> job(live);
      case "Service" -> service(live);
      case "CustomResourceDefinition" ->
          holds(condition(live, "Established")) ? AVAILABLE : pending("It is not established");
      default -> isImmediate(ObjectId.of(live).type()) ? AVAILABLE : byCondition(live);
    };
  }

  /**
   * Whether the object's status cannot tell which of its generations works: it has no condition to
   * judge it by, or one with no {@code observedGeneration}.
   */
  public static boolean isUnversioned(ObjectNode live) {
    Kind kind = ObjectId.of(live).type();
    return !JUDGED_KINDS.contains(Kinds.builtInName(kind))
        && !isImmediate(kind)
        && !live.path("status").has("observedGeneration")
        && !readyCondition(live).has("observedGeneration");
  }

  private static JsonNode readyCondition(ObjectNode live) {
    JsonNode ready = condition(live, "Ready");
    return ready.isMissingNode() ? condition(live, "Available") : ready;
  }

  private static Availability deployment(ObjectNode live) {
    int wanted = live.at("/spec/replicas").asInt(1);
    if (live.at("/spec/paused").asBoolean(false)) {
      return replicas(live, wanted, wanted, count(live, "availableReplicas"));
    }
    int updated = count(live, "updatedReplicas");
    // Old replicas count in availableReplicas, and would hide new ones that never start.
    int old = Math.max(0, count(live, "replicas") - updated);
    Availability replicas =
        replicas(live, wanted, updated, Math.max(0, count(live, "availableReplicas") - old));
    JsonNode progressing = condition(live, "Progressing");
    return !replicas.available()
            && observed(live)
            && progressing.path("reason").asString("").equals("ProgressDeadlineExceeded")
        ? new Availability(State.FAILED, describe(progressing))
        : replicas;
  }

  private static Availability statefulSet(ObjectNode live) {
    int keptOld = live.at("/spec/updateStrategy/rollingUpdate/partition").asInt(0);
    return replicas(
        live,
        live.at("/spec/replicas").asInt(1),
        updatesOnDelete(live) ? Integer.MAX_VALUE : count(live, "updatedReplicas") + keptOld,
        count(live, "availableReplicas"));
  }

  private static Availability daemonSet(ObjectNode live) {
    return replicas(
        live,
        count(live, "desiredNumberScheduled"),
        updatesOnDelete(live) ? Integer.MAX_VALUE : count(live, "updatedNumberScheduled"),
        count(live, "numberAvailable"));
  }

  /** Its spec asks that Pods stay as they are until someone deletes them. */
  private static boolean updatesOnDelete(ObjectNode live) {
    return live.at("/spec/updateStrategy/type").asString("").equals("OnDelete");
  }

  private static Availability replicas(ObjectNode live, int wanted, int updated, int available) {
    if (!observed(live)) {
      return UNOBSERVED;
    }
    // The message has no running count, or each Pod that starts would cost a status write.
    return updated >= wanted && available >= wanted
        ? AVAILABLE
        : pending("Not every replica is " + (updated < wanted ? "updated" : "available"));
  }

  private static Availability job(ObjectNode live) {
    JsonNode failed = condition(live, "Failed");
    if (holds(failed)) {
      return new Availability(State.FAILED, describe(failed));
    }
    boolean suspended = live.at("/spec/suspend").asBoolean(false);
    return suspended || holds(condition(live, "Complete"))
        ? AVAILABLE
        : pending("It is not complete");
  }

  private static Availability service(ObjectNode live) {
    return switch (live.at("/spec/type").asString("")) {
      case "ExternalName" -> AVAILABLE;
      case "LoadBalancer" ->
          live.at("/status/loadBalancer/ingress").isEmpty()
              ? pending("Its load balancer has no ingress")
              : AVAILABLE;
      default ->
          live.at("/spec/clusterIP").asString("").isEmpty() ? pending("It has no IP") : AVAILABLE;
    };
  }

  private static Availability byCondition(ObjectNode live) {
    JsonNode condition = readyCondition(live);
    if (condition.isMissingNode()) {
      return PRESUMED;
    }
    long generation = live.at("/metadata/generation").asLong(0);
    long seenByObject = live.at("/status/observedGeneration").asLong(generation);
    if (condition.path("observedGeneration").asLong(seenByObject) < generation) {
      return UNOBSERVED;
    }
    return holds(condition) ? AVAILABLE : pending(describe(condition));
  }

  private static boolean observed(ObjectNode live) {
    return live.at("/status/observedGeneration").asLong(0)
        >= live.at("/metadata/generation").asLong(1);
  }

  private static int count(ObjectNode live, String statusField) {
    return live.path("status").path(statusField).asInt(0);
  }

  private static JsonNode condition(ObjectNode live, String type) {
    return live.at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asString("").equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static boolean holds(JsonNode condition) {
    return condition.path("status").asString("").equals("True");
  }

  private static String describe(JsonNode condition) {
    String verdict =
        condition.path("type").asString("") + " is " + condition.path("status").asString("");
    String why = condition.path("message").asString(condition.path("reason").asString(""));
    return StatusText.shorten(why.isEmpty() ? verdict : verdict + ": " + why, 300);
  }

  private static Availability pending(String message) {
    return new Availability(State.PENDING, message);
  }
}
