package dev.lull.server;

import dev.lull.model.Json;
import java.util.Map;

/** An answer, whose body is sent as UTF-8. */
public record Response(int status, Map<String, String> headers, String body) {
  /** An answer of any media type. */
  public static Response of(int status, String contentType, String body) {
    return new Response(status, Map.of("Content-Type", contentType), body);
  }

  /** Plain text, to which a line break is added. */
  public static Response text(int status, String text) {
    return of(status, "text/plain; charset=utf-8", text + "\n");
  }

  /** A record or tree, as JSON. */
  public static Response json(Object value) {
    return of(200, "application/json", Json.MAPPER.writeValueAsString(value));
  }
}
