package dev.lull.controllers.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.model.Json;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** An HTTP response with a JSON body, in the manner of OAuth 2. */
record Answer(Status status, ObjectNode body) {
  enum Status {
    OK(200, "OK", ""),
    INVALID_REQUEST(400, "Bad Request", ""),
    ACCESS_DENIED(403, "Forbidden", ""),
    NOT_FOUND(404, "Not Found", ""),
    METHOD_NOT_ALLOWED(405, "Method Not Allowed", "Allow: GET\r\n"),
    REQUEST_TIMEOUT(408, "Request Timeout", ""),
    BODY_NOT_ALLOWED(413, "Content Too Large", ""),
    TOO_MANY_REQUESTS(429, "Too Many Requests", "Retry-After: 1\r\n"),
    REQUEST_TOO_LARGE(431, "Request Header Fields Too Large", ""),
    SERVER_ERROR(500, "Internal Server Error", ""),
    TEMPORARILY_UNAVAILABLE(503, "Service Unavailable", "Retry-After: 2\r\n");

    private final String head;

    Status(int code, String phrase, String headers) {
      this.head = "HTTP/1.1 " + code + " " + phrase + "\r\n" + headers;
    }

    Answer because(String description) {
      return new Answer(
          this,
          Json.object()
              .put("error", name().toLowerCase(Locale.ROOT))
              .put("error_description", description));
    }
  }

  static Answer token(String secret, long secondsLeft) {
    return new Answer(
        Status.OK,
        Json.object()
            .put("access_token", secret)
            .put("token_type", "Bearer")
            .put("expires_in", secondsLeft));
  }

  /** All of it, to be sent in one write, which Nagle's algorithm does not delay. */
  byte[] bytes() {
    String json = body + "\n";
    return (status.head
            + "Content-Type: application/json\r\n"
            + "Cache-Control: no-store\r\n"
            + "Connection: close\r\n"
            + ("Content-Length: " + json.getBytes(UTF_8).length + "\r\n\r\n")
            + json)
        .getBytes(UTF_8);
  }

  /** Leaves out the body, which may hold a token. */
  @Override
  public String toString() {
    return status.name();
  }
}
