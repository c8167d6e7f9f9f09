package dev.lull.model;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request that the API server refused, or that got no answer. Holds no credentials. */
public sealed class ApiException extends RuntimeException permits AlreadyOwnedException {
  private final int code;
  private final String reason;
  private final List<String> fields;
  private final @Nullable Duration retryAfter;

  /** An answer from the server. */
  public ApiException(
      int code, String reason, String message, List<String> fields, @Nullable Duration retryAfter) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.fields = List.copyOf(fields);
    this.retryAfter = retryAfter;
  }

  /** A request that was not sent or got no usable answer. */
  public ApiException(String reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = 0;
    this.reason = reason;
    this.fields = List.of();
    this.retryAfter = null;
  }

  /** The HTTP status, or 0 if there was no usable answer. */
  public int code() {
    return code;
  }

  /**
   * The server's one-word reason, such as {@code Conflict} or {@code Invalid}. With code 0: {@code
   * Unreachable}, {@code Timeout}, {@code BadReply}, {@code Closed}, {@code Stale}, {@code
   * NotLeader} or {@code NotServed}.
   */
  public String reason() {
    return reason;
  }

  /** The path of the field of each objection. Unlike the message, they quote no values. */
  public List<String> fields() {
    return fields;
  }

  /** How long the server asked the client to wait. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }
}
