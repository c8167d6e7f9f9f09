package dev.lull.internal.http;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import dev.lull.model.ApiException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Turns a server's refusals into exceptions. */
public final class Failures {
  private static final int MAX_MESSAGE = 2000;
  private static final long MAX_RETRY_AFTER_SECONDS = 600;

  private Failures() {}

  /** For a {@code Status} object, as in a reply or a watch's ERROR event. */
  public static ApiException of(int code, JsonNode status, Optional<String> retryAfterHeader) {
    JsonNode details = status.path("details");
    // A 404 that names no object is about the resource itself, and says nothing of any object.
    String reason =
        code == 404 && !details.has("name") ? "NotServed" : status.path("reason").asString("");
    String message = status.path("message").asString("The server answered with HTTP " + code);
    List<String> fields =
        details
            .path("causes")
            .valueStream()
            .map(cause -> cause.path("field").asString(""))
            .filter(field -> !field.isEmpty())
            .toList();
    long seconds =
        retryAfterHeader
            .map(Longs::tryParse)
            .orElseGet(() -> details.path("retryAfterSeconds").asLong(0));
    return new ApiException(
        code,
        reason,
        oneLine(message),
        fields,
        seconds > 0 ? Duration.ofSeconds(Math.min(seconds, MAX_RETRY_AFTER_SECONDS)) : null);
  }

  /** Text from outside, made fit for one line of a log. */
  public static String oneLine(String text) {
    return Ascii.truncate(text, MAX_MESSAGE, "...").replaceAll("[\\p{Cc}\\u2028\\u2029]+", " ");
  }
}
