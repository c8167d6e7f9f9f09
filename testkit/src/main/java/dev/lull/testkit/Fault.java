package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.model.Json;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a relay does to a request in place of passing it on. The faults named for events act on each
 * event of a watch, one that is already open too; the others act when a request arrives.
 */
public final class Fault {
  sealed interface Effect permits OnRequest, OnEvent {}

  non-sealed interface OnRequest extends Effect {
    void apply(RelaySession.Exchange exchange, Rule rule) throws IOException, InterruptedException;
  }

  non-sealed interface OnEvent extends Effect {
    String apply(String event, long arrivedNanos, Rule rule) throws InterruptedException;
  }

  private static final Map<Integer, String> REASONS =
      Map.of(
          400, "BadRequest",
          401, "Unauthorized",
          403, "Forbidden",
          404, "NotFound",
          409, "Conflict",
          410, "Expired",
          429, "TooManyRequests",
          500, "InternalError",
          503, "ServiceUnavailable",
          504, "Timeout");

  private final Effect effect;

  private Fault(Effect effect) {
    this.effect = effect;
  }

  /** Answers with this code and a Kubernetes Status that gives the usual reason for it. */
  public static Fault status(int code) {
    return status(code, "Injected by the relay");
  }

  /** As {@link #status(int)}, with this message. */
  public static Fault status(int code, String message) {
    return reply(code, Map.of(), statusObject(code, message).toString());
  }

  /** Answers 429 with a Retry-After. */
  public static Fault tooManyRequests(int retryAfterSeconds) {
    ObjectNode status = statusObject(429, "Too many requests, please try again later.");
    status.putObject("details").put("retryAfterSeconds", retryAfterSeconds);
    return reply(429, Map.of("Retry-After", String.valueOf(retryAfterSeconds)), status.toString());
  }

  /** Answers a new watch with HTTP 200 and one ERROR event of this code, and ends it. */
  public static Fault errorEvent(int code) {
    ObjectNode event = Json.object().put("type", "ERROR");
    event.set("object", statusObject(code, "Injected by the relay"));
    return reply(200, Map.of(), event + "\n");
  }

  /** Answers without asking the server. The content is JSON unless the headers say otherwise. */
  public static Fault reply(int code, Map<String, String> headers, String body) {
    return reply(code, headers, body.getBytes(UTF_8));
  }

  /** As {@link #reply(int, Map, String)}, for a body that is not text. */
  public static Fault reply(int code, Map<String, String> headers, byte[] body) {
    Http1Connection.Head head = head(code, headers);
    byte[] copy = body.clone();
    return onRequest((exchange, rule) -> exchange.client().send(head, copy));
  }

  /** Answers 200 with a beginning, and then the same text again and again. */
  public static Fault endless(String beginning, String repeated) {
    checkArgument(!repeated.isEmpty(), "An endless body needs something to repeat");
    byte[] block = repeated.repeat(1 + 16_384 / repeated.length()).getBytes(UTF_8);
    return onRequest(
        (exchange, rule) -> {
          exchange.client().begin(head(200, Map.of()));
          if (!beginning.isEmpty()) {
            exchange.client().chunk(beginning.getBytes(UTF_8));
          }
          while (true) {
            exchange.client().chunk(block);
          }
        });
  }

  /**
   * Sends nothing, not even headers, until the rule is removed. If the client still waits then, the
   * request goes on to the other rules and the server.
   */
  public static Fault hang() {
    return onRequest(
        (exchange, rule) -> {
          rule.awaitRemoval();
          exchange.dispatch();
        });
  }

  /** Lets the server carry the request out, and then hangs up without a reply. */
  public static Fault dropReply() {
    return onRequest(
        (exchange, rule) -> {
          exchange.forward();
          throw new EOFException("The reply was dropped");
        });
  }

  /** Passes on this many bytes of the reply's body, and then hangs up. */
  public static Fault truncate(int bytes) {
    checkArgument(bytes > 0, "Pass at least one byte, or use dropReply()");
    return onRequest(
        (exchange, rule) -> {
          RelaySession.Answer answer = exchange.forwardForReading();
          exchange.client().begin(answer.head());
          exchange.client().chunk(answer.body().readNBytes(bytes));
          throw new EOFException("The reply was truncated");
        });
  }

  /** Changes the body of the server's reply. For a watch, use {@link #rewriteEvents}. */
  public static Fault rewrite(UnaryOperator<String> change) {
    return onRequest(
        (exchange, rule) -> {
          RelaySession.Answer answer = exchange.forwardForReading();
          String body = change.apply(new String(answer.body().readAllBytes(), UTF_8));
          exchange.client().send(answer.head(), body.getBytes(UTF_8));
        });
  }

  /** Changes the path and query, and hands the request on to the other rules and the server. */
  public static Fault rewriteTarget(UnaryOperator<String> change) {
    return onRequest(
        (exchange, rule) -> {
          exchange.retarget(change);
          exchange.dispatch();
        });
  }

  /** Makes a watch lag by this much. */
  public static Fault delayEvents(Duration lag) {
    return onEvent(
        (event, arrived, rule) -> {
          TimeUnit.NANOSECONDS.sleep(arrived + lag.toNanos() - System.nanoTime());
          return event;
        });
  }

  /** Holds a watch's events back until the rule is removed. */
  public static Fault holdEvents() {
    return onEvent(
        (event, arrived, rule) -> {
          rule.awaitRemoval();
          return event;
        });
  }

  /** Changes each event, a line of JSON. An empty result drops the event. */
  public static Fault rewriteEvents(UnaryOperator<String> change) {
    return onEvent((event, arrived, rule) -> change.apply(event));
  }

  Effect effect() {
    return effect;
  }

  private static Fault onRequest(OnRequest effect) {
    return new Fault(effect);
  }

  private static Fault onEvent(OnEvent effect) {
    return new Fault(effect);
  }

  private static Http1Connection.Head head(int code, Map<String, String> headers) {
    Http1Connection.Head head = new Http1Connection.Head("HTTP/1.1 " + code + " Injected", headers);
    head.headers().putIfAbsent("Content-Type", "application/json");
    return head;
  }

  private static ObjectNode statusObject(int code, String message) {
    return Json.object("{\"kind\":\"Status\",\"apiVersion\":\"v1\",\"metadata\":{}}")
        .put("status", "Failure")
        .put("message", message)
        .put("reason", REASONS.getOrDefault(code, ""))
        .put("code", code);
  }
}
