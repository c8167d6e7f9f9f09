package dev.lull.model;

import com.google.common.base.Strings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code status.conditions}. Leave {@code lastTransitionTime} unset: a status write
 * fills it in, and moves it only when {@code status} changes.
 *
 * @param status {@code True}, {@code False} or {@code Unknown}
 * @param reason one CamelCase word for programs
 * @param message a sentence for people
 */
public record Condition(
    String type,
    String status,
    String reason,
    String message,
    @Nullable Long observedGeneration,
    @Nullable Instant lastTransitionTime) {

  /** Turns what JSON left out into empty values. */
  public Condition {
    status = Strings.nullToEmpty(status);
    reason = Strings.nullToEmpty(reason);
    message = Strings.nullToEmpty(message);
  }

  /** A condition that is {@code True} or {@code False}. */
  public static Condition of(String type, boolean holds, String reason, String message) {
    return new Condition(type, holds ? "True" : "False", reason, message, null, null);
  }

  /** A condition that is {@code Unknown}. */
  public static Condition unknown(String type, String reason, String message) {
    return new Condition(type, "Unknown", reason, message, null, null);
  }

  /** In a status write, removes the stored condition of this type. Leaving it out would keep it. */
  public static Condition removed(String type) {
    return new Condition(type, "", "", "", null, null);
  }

  /** A copy that says which generation of the object it describes. */
  public Condition atGeneration(long generation) {
    return new Condition(type, status, reason, message, generation, lastTransitionTime);
  }

  /** Whether the status is {@code True}. */
  public boolean holds() {
    return status.equals("True");
  }
}
