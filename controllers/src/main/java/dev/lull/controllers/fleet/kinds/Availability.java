package dev.lull.controllers.fleet.kinds;

import dev.lull.controllers.fleet.api.StatusText;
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

  static final Availability AVAILABLE = new Availability(State.AVAILABLE, "");
  static final Availability PRESUMED = new Availability(State.PRESUMED, "");
  static final Availability UNOBSERVED =
      pending("Its controller has not observed the current generation");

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

  /** Judges an object as the member has it. */
  public static Availability of(ObjectNode live) {
    if (Exclusions.terminating(live)) {
      return pending("It is being deleted on the member");
    }
    return Kinds.rules(live).availability.apply(live);
  }

  /**
   * Whether the object's status cannot tell which of its generations works: it has no condition to
   * judge it by, or one with no {@code observedGeneration}.
   */
  public static boolean isUnversioned(ObjectNode live) {
    return !Kinds.rules(live).provesGeneration
        && !live.path("status").has("observedGeneration")
        && !readyCondition(live).has("observedGeneration");
  }

  private static JsonNode readyCondition(ObjectNode live) {
    JsonNode ready = condition(live, "Ready");
    return ready.isMissingNode() ? condition(live, "Available") : ready;
  }

  static Availability byCondition(ObjectNode live) {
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

  static JsonNode condition(ObjectNode live, String type) {
    return live.at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asString("").equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  static boolean holds(JsonNode condition) {
    return condition.path("status").asString("").equals("True");
  }

  static String describe(JsonNode condition) {
    String verdict =
        condition.path("type").asString("") + " is " + condition.path("status").asString("");
    String why = condition.path("message").asString(condition.path("reason").asString(""));
    return StatusText.shorten(why.isEmpty() ? verdict : verdict + ": " + why, 300);
  }

  static Availability once(boolean available, String otherwise) {
    return available ? AVAILABLE : pending(otherwise);
  }

  static Availability failed(String message) {
    return new Availability(State.FAILED, message);
  }

  static Availability pending(String message) {
    return new Availability(State.PENDING, message);
  }
}
