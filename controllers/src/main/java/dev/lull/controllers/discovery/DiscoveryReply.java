package dev.lull.controllers.discovery;

import dev.lull.model.Json;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * An HTTP reply, for any server to send.
 *
 * @param body JSON, to be sent as UTF-8; empty with status 304
 */
public record DiscoveryReply(int status, Map<String, String> headers, String body) {
  /** Copies the map. */
  public DiscoveryReply {
    headers = Map.copyOf(headers);
  }

  /** A Kubernetes {@code Status}, whose message kubectl shows. */
  static DiscoveryReply failure(int status, String reason, String message) {
    ObjectNode body =
        Json.object()
            .put("kind", "Status")
            .put("apiVersion", "v1")
            .put("status", "Failure")
            .put("message", message)
            .put("reason", reason)
            .put("code", status);
    return new DiscoveryReply(status, Map.of("Content-Type", "application/json"), body.toString());
  }

  static DiscoveryReply unavailable(String message) {
    return failure(503, "ServiceUnavailable", message);
  }
}
