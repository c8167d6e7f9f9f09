package dev.lull.internal.discovery;

import com.google.common.base.Splitter;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.discovery.DiscoverySource;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.http.ApiResponse;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntConsumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Fetches one server's discovery documents, and remembers the aggregated ones by their ETags. */
public final class DocumentSource implements DiscoverySource {
  static final int MAX_AGGREGATED_BYTES = 8 << 20;
  static final int MAX_LEGACY_BYTES = 2 << 20;

  private static final String AGGREGATED =
      "application/json;g=apidiscovery.k8s.io;v=%s;as=APIGroupDiscoveryList";
  private static final String ACCEPT =
      String.join(
          ",", AGGREGATED.formatted("v2"), AGGREGATED.formatted("v2beta1"), "application/json");

  private final ApiCalls calls;
  private final Runnable onClose;
  private final Map<String, Tagged> byPath = new ConcurrentHashMap<>();

  /** A source whose {@code onClose} ends the calls' scope and transport. */
  public DocumentSource(ApiCalls calls, Runnable onClose) {
    this.calls = calls;
    this.onClose = onClose;
  }

  @Override
  public Optional<ApiCatalog> aggregated(Duration timeLimit) {
    return root(
        "/apis",
        timeLimit,
        found -> Optional.of(ApiCatalog.of(found)),
        other -> {
          if (other.code() == 503) {
            other.successful().close();
          }
          return Optional.empty();
        });
  }

  @Override
  public ApiGroupVersion legacy(String group, String version, Duration timeLimit) {
    return legacy(group, version, timeLimit, bytes -> {});
  }

  ApiGroupVersion legacy(String group, String version, Duration timeLimit, IntConsumer received) {
    String path =
        (group.isEmpty() ? "/api" : "/apis" + ApiPaths.segment(group)) + ApiPaths.segment(version);
    try (ApiResponse reply = calls.send(ApiRequest.get(path, timeLimit)).successful()) {
      byte[] body = reply.bytes(MAX_LEGACY_BYTES);
      received.accept(body.length);
      return ApiGroupVersion.current(group, version, parse(path, body, DiscoveryDocuments::legacy));
    }
  }

  @Override
  public void close() {
    onClose.run();
  }

  /**
   * Asks {@code /api} or {@code /apis}.
   *
   * @param ifAggregated takes the document, be it new or unchanged
   * @param otherwise takes any other reply, unread
   */
  <T> T root(
      String path,
      Duration timeLimit,
      Function<List<ApiGroupVersion>, T> ifAggregated,
      Function<ApiResponse, T> otherwise) {
    Tagged known = byPath.get(path);
    ApiRequest request = ApiRequest.get(path, timeLimit).with("Accept", ACCEPT);
    try (ApiResponse reply =
        calls.send(known == null ? request : request.with("If-None-Match", known.etag))) {
      if (known != null && reply.code() == 304) {
        return ifAggregated.apply(known.groupVersions);
      }
      byPath.remove(path);
      if (reply.code() != 200 || !isAggregated(reply.header("Content-Type").orElse(""))) {
        return otherwise.apply(reply);
      }
      List<ApiGroupVersion> found =
          parse(path, reply.bytes(MAX_AGGREGATED_BYTES), DiscoveryDocuments::aggregated);
      reply
          .header("ETag")
          .filter(etag -> etag.matches("[ -~]{1,1000}"))
          .ifPresent(etag -> byPath.put(path, new Tagged(etag, found)));
      return ifAggregated.apply(found);
    }
  }

  static <T> T parse(String path, byte[] body, Function<JsonNode, T> reader) {
    String fault;
    try {
      return reader.apply(Json.MAPPER.readTree(body));
    } catch (JacksonException e) {
      fault = "it is no valid JSON"; // The parser's own message quotes the reply.
    } catch (IllegalArgumentException e) {
      fault = e.getMessage();
    }
    throw new ApiException(
        "BadReply", "The reply to GET " + path + " is malformed: " + fault, null);
  }

  private static boolean isAggregated(String contentType) {
    List<String> parts = Splitter.on(';').trimResults().splitToList(contentType.replace("\"", ""));
    return parts.contains("as=APIGroupDiscoveryList")
        && (parts.contains("v=v2") || parts.contains("v=v2beta1"));
  }

  private record Tagged(String etag, List<ApiGroupVersion> groupVersions) {}
}
