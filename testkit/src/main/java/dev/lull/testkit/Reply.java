package dev.lull.testkit;

import dev.lull.model.Json;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a server answered.
 *
 * @param headers by name, in any case
 */
public record Reply(int code, Map<String, String> headers, String body) {
  /** The body, which must be a JSON object. */
  public ObjectNode json() {
    return Json.object(body);
  }
}
