package dev.lull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A path below one object, such as a Pod's {@code resize}. No cache holds it, so each call sends a
 * request. Declare its rights with {@link Declaration#needs}.
 */
public interface Subresource {
  /** Reads it. */
  ObjectNode get();

  /** Reads up to 8 MiB of one that is text, such as {@code log}, with these query parameters. */
  String text(Map<String, String> parameters);

  /** Posts a body, such as a Binding, and returns the answer. This is always sent. */
  @CanIgnoreReturnValue
  ObjectNode create(Object body);

  /**
   * Reads it, and replaces it unless it is as wanted. Fails with 409 if the object has been changed
   * or replaced since it was read.
   */
  @CanIgnoreReturnValue
  ObjectNode update(Object body);

  /** As {@link #update}, with a JSON merge patch. */
  @CanIgnoreReturnValue
  ObjectNode patch(JsonNode mergePatch);
}
