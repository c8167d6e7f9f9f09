package dev.lull.internal.http;

import dev.lull.internal.json.ApplyBody;
import dev.lull.model.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A request to the API server, with its time limit and the checks that it must pass.
 *
 * @param target the encoded path and query
 * @param timeout for the whole exchange, from when it is sent
 */
public record ApiRequest(
    String method,
    String target,
    Map<String, String> headers,
    @Nullable JsonNode body,
    Lane lane,
    Duration timeout) {

  /** What a request must pass before it is sent. */
  public enum Lane {
    /** The rate limit. */
    READ,
    /** The rate limit, then the write gate. */
    WRITE,
    /** Nothing, so that the Lease is never held up. */
    EXEMPT
  }

  /** A rate-limited GET for JSON. */
  public static ApiRequest get(String target, Duration timeout) {
    return new ApiRequest("GET", target, Map.of(), null, Lane.READ, timeout);
  }

  /** A write with a JSON body. */
  public static ApiRequest write(String method, String target, JsonNode body, Duration timeout) {
    return new ApiRequest(
        method, target, Map.of("Content-Type", "application/json"), body, Lane.WRITE, timeout);
  }

  /** A copy with this header set. */
  public ApiRequest with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new ApiRequest(method, target, more, body, lane, timeout);
  }

  /** A copy in another lane. */
  public ApiRequest in(Lane other) {
    return new ApiRequest(method, target, headers, body, other, timeout);
  }

  byte[] encodedBody() {
    if (body == null) {
      return new byte[0];
    }
    return ApplyBody.CONTENT_TYPE.equals(headers.get("Content-Type"))
        ? ApplyBody.encode(body)
        : Json.MAPPER.writeValueAsBytes(body);
  }

  /** The method and path. The body may hold a secret. */
  @Override
  public String toString() {
    int query = target.indexOf('?');
    return method + " " + (query < 0 ? target : target.substring(0, query));
  }
}
