package dev.lull.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ticker;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.internal.metrics.SharedMeters;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Timing;
import dev.lull.spi.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Sends one cluster's requests over a backend's transport, under that cluster's limits. */
public final class ApiCalls {
  /** The most bytes of JSON that one object may take. */
  public static final int MAX_OBJECT_BYTES = 8 << 20;

  private static final String USER_AGENT = readUserAgent();

  private final Transport transport;
  private final ConnectionSettings settings;
  private final TokenBucket rateLimit;
  private final SharedMeters meters;
  private final ServerWarnings warnings;

  /** Calls that end when the settings' scope closes. The caller still owns the transport. */
  public ApiCalls(Transport transport, ConnectionSettings settings) {
    this.transport = transport;
    this.settings = settings;
    double rate = settings.requestsPerSecond();
    this.rateLimit = new TokenBucket(rate, 2 * rate, Ticker.systemTicker());
    this.meters = new SharedMeters(settings.meters(), settings.scope());
    this.warnings = new ServerWarnings(settings.cluster(), meters);
  }

  /** The cluster's settings. */
  public ConnectionSettings settings() {
    return settings;
  }

  /** Shorthand for one of the cluster's timings. */
  public Duration time(Timing timing) {
    return settings.timings().of(timing);
  }

  /** As {@link Transport#detectsSilence}. */
  public boolean detectsSilence() {
    return transport.detectsSilence();
  }

  /** Sends a request and returns the body of a 2xx reply. */
  @CanIgnoreReturnValue
  public byte[] fetch(ApiRequest request) {
    try (ApiResponse reply = send(request).successful()) {
      return reply.bytes(MAX_OBJECT_BYTES);
    }
  }

  /** As {@link #fetch}, parsed. */
  public ObjectNode fetchTree(ApiRequest request) {
    byte[] body = fetch(request);
    try {
      if (Json.MAPPER.readTree(body) instanceof ObjectNode tree) {
        return tree;
      }
    } catch (JacksonException | NumberFormatException e) {
      // Reported below, without the parser's message, which quotes the reply.
    }
    throw new ApiException("BadReply", "The reply to " + request + " is no JSON object", null);
  }

  /** Sends a request and returns when the headers have come, whatever the status. */
  public ApiResponse send(ApiRequest request) {
    Map<String, String> headers = new HashMap<>(request.headers());
    headers.putIfAbsent("Accept", "application/json");
    headers.put("User-Agent", USER_AGENT);
    byte[] body = request.encodedBody();
    admit(request);
    Transport.Call call =
        transport.newCall(new Transport.Request(request.method(), request.target(), headers, body));
    ApiResponse reply = new ApiResponse(request, transport, call, settings.scope());
    try {
      reply.awaitHeaders();
    } catch (RuntimeException e) {
      reply.close();
      count(request, "<error>");
      throw e;
    }
    count(request, Integer.toString(reply.code()));
    reply.headers("Warning").forEach(header -> warnings.report(request, header));
    return reply;
  }

  private void admit(ApiRequest request) {
    try {
      if (request.lane() != ApiRequest.Lane.EXEMPT) {
        TimeUnit.NANOSECONDS.sleep(rateLimit.reserve());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (settings.scope().isCancelled() || Thread.currentThread().isInterrupted()) {
      throw new ApiException("Closed", request + " was not sent: its owner is stopping", null);
    }
    if (request.lane() == ApiRequest.Lane.WRITE) {
      settings.writeGate().run();
    }
  }

  private void count(ApiRequest request, String code) {
    String host = requireNonNullElse(transport.server().getAuthority(), "");
    meters
        .counter("rest_client_requests", "code", code, "method", request.method(), "host", host)
        .increment();
  }

  /** The build writes Lull's version into this resource. */
  private static String readUserAgent() {
    try {
      return Resources.toString(Resources.getResource(ApiCalls.class, "user-agent.txt"), UTF_8)
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
