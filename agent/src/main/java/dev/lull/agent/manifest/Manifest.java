package dev.lull.agent.manifest;

import com.google.errorprone.annotations.FormatMethod;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object as a user wrote it. It has an apiVersion, a kind, and a name or a generateName.
 *
 * @param where its place, for messages: {@code app.yaml, line 40, document 3, items[2]}
 */
public record Manifest(String where, ObjectNode object) {
  /** Such as {@code apps/v1}. */
  public String apiVersion() {
    return object.path("apiVersion").asString();
  }

  /** Such as {@code Deployment}. */
  public String kind() {
    return object.path("kind").asString();
  }

  /** Empty if it has only a generateName. */
  public String name() {
    return object.at("/metadata/name").asString("");
  }

  /** Empty if it names none. */
  public String namespace() {
    return object.at("/metadata/namespace").asString("");
  }

  /** Unless the condition holds, throws an {@link IllegalArgumentException} that says where. */
  @FormatMethod
  public void check(boolean holds, String problem, Object... arguments) {
    if (!holds) {
      throw new IllegalArgumentException(where + ": " + String.format(problem, arguments));
    }
  }

  /** Leaves out the object, which may be a Secret. */
  @Override
  public String toString() {
    return where;
  }
}
