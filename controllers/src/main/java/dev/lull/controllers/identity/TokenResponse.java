package dev.lull.controllers.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import dev.lull.model.Json;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.jetty.http.HttpStatus;
import tools.jackson.databind.node.ObjectNode;

/** An HTTP response with a JSON body, in the manner of OAuth 2. */
record TokenResponse(Status status, ObjectNode body) {
  enum Status {
    OK(200),
    INVALID_REQUEST(400),
    ACCESS_DENIED(403),
    NOT_FOUND(404),
    METHOD_NOT_ALLOWED(405),
    REQUEST_TIMEOUT(408),
    BODY_NOT_ALLOWED(413),
    TOO_MANY_REQUESTS(429),
    REQUEST_TOO_LARGE(431),
    SERVER_ERROR(500),
    TEMPORARILY_UNAVAILABLE(503);

    private final int code;

    Status(int code) {
      this.code = code;
    }

    int code() {
      return code;
    }

    TokenResponse because(String description) {
      return new TokenResponse(
          this,
          Json.object()
              .put("error", name().toLowerCase(Locale.ROOT))
              .put("error_description", description));
    }
  }

  /** Jetty's debug log shows the two ends of a buffer, so the token's signature stays inside. */
  static TokenResponse token(String secret, long secondsLeft) {
    return new TokenResponse(
        Status.OK,
        Json.object()
            .put("access_token", secret)
            .put("token_type", "Bearer")
            .put("expires_in", secondsLeft));
  }

  Map<String, String> headers() {
    Map<String, String> headers =
        new TreeMap<>(
            Map.of(
                "Content-Type",
                "application/json",
                "Cache-Control",
                "no-store",
                "Connection",
                "close"));
    switch (status) {
      case METHOD_NOT_ALLOWED -> headers.put("Allow", "GET");
      case TOO_MANY_REQUESTS -> headers.put("Retry-After", "1");
      case TEMPORARILY_UNAVAILABLE -> headers.put("Retry-After", "2");
      default -> {}
    }
    return headers;
  }

  byte[] content() {
    return (body + "\n").getBytes(UTF_8);
  }

  /** With its status line and headers, for a connection that has sent no request. */
  byte[] message() {
    return "HTTP/1.1 %s %s\r\n%s\r\nContent-Length: %s\r\n\r\n%s\n"
        .formatted(
            status.code,
            HttpStatus.getMessage(status.code),
            Joiner.on("\r\n").withKeyValueSeparator(": ").join(headers()),
            content().length,
            body)
        .getBytes(UTF_8);
  }

  /** Leaves out the body, which may hold a token. */
  @Override
  public String toString() {
    return status.name();
  }
}
