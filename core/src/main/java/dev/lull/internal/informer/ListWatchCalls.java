package dev.lull.internal.informer;

import com.google.common.collect.ObjectArrays;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.http.ApiResponse;
import dev.lull.model.Timing;
import dev.lull.spi.Selection;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The two requests that an informer makes. */
final class ListWatchCalls {
  private static final String METADATA =
      "application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadata";

  private final ApiCalls calls;

  ListWatchCalls(ApiCalls calls) {
    this.calls = calls;
  }

  /** One page of a list. */
  ApiResponse page(ApiResource resource, Selection selection, int limit, String continueToken) {
    return send(resource, selection, limit, continueToken).successful();
  }

  /**
   * As {@link #page}, but goes on from a newer snapshot if the token has expired. A server that
   * offers no token for that is asked for the whole list in one page.
   */
  ApiResponse pageOfAnySnapshot(
      ApiResource resource, Selection selection, int limit, String continueToken) {
    ApiResponse reply = send(resource, selection, limit, continueToken);
    if (reply.code() != 410) {
      return reply.successful();
    }
    String offered;
    try (reply) {
      offered = reply.status().at("/metadata/continue").asString("");
    }
    return page(resource, selection, offered.isEmpty() ? 0 : limit, offered);
  }

  /**
   * A whole list from the server's own cache, which spares it decoding each object. That cache gets
   * 3 s to reach the version. Some hear of it only every 5 s, so this asks twice.
   */
  ApiResponse notOlderThan(ApiResource resource, Selection selection, String version) {
    String target =
        target(
            resource,
            selection,
            "resourceVersion",
            version,
            "resourceVersionMatch",
            "NotOlderThan");
    ApiResponse reply = list(target, selection);
    if (reply.code() == 504) {
      reply.close();
      reply = list(target, selection);
    }
    return reply.successful();
  }

  private ApiResponse send(
      ApiResource resource, Selection selection, int limit, String continueToken) {
    return list(
        target(resource, selection, "limit", Integer.toString(limit), "continue", continueToken),
        selection);
  }

  private ApiResponse list(String target, Selection selection) {
    ApiRequest request =
        ApiRequest.get(target, calls.time(Timing.LIST_PAGE_TIMEOUT))
            .with("Accept", accept(selection, "List"))
            .with("Accept-Encoding", "gzip");
    return calls.send(request);
  }

  /**
   * How long to ask the server to keep a watch open. Random, so that watches do not end together.
   */
  Duration watchLength() {
    double spread = ThreadLocalRandom.current().nextDouble();
    double millis = calls.time(Timing.WATCH_TIMEOUT).toMillis() * (1 + spread);
    if (!calls.detectsSilence()) {
      // Without pings, a dead connection shows only when its watch fails to end on time.
      millis = Math.min(millis, calls.time(Timing.SILENCE_LIMIT).toMillis() * (0.6 + 0.2 * spread));
    }
    return Duration.ofSeconds(Math.max(1, (long) (millis / 1000)));
  }

  ApiResponse watch(ApiResource resource, Selection selection, String version, Duration length) {
    String target =
        target(
            resource,
            selection,
            "watch",
            "true",
            "allowWatchBookmarks",
            "true",
            "resourceVersion",
            version,
            "timeoutSeconds",
            Long.toString(length.toSeconds()));
    ApiRequest request =
        ApiRequest.get(target, calls.time(Timing.REQUEST_TIMEOUT))
            .with("Accept", accept(selection, ""));
    ApiResponse reply = calls.send(request).successful();
    reply.allow(length.plus(calls.time(Timing.SILENCE_LIMIT).dividedBy(5)).plusMillis(500));
    return reply;
  }

  private static String target(ApiResource resource, Selection selection, String... query) {
    String[] selectors = {
      "labelSelector", selection.labels().toString(), "fieldSelector", selection.fieldSelector()
    };
    return ApiPaths.collection(resource, selection.namespace())
        + ApiPaths.query(ObjectArrays.concat(query, selectors, String.class));
  }

  private static String accept(Selection selection, String suffix) {
    return selection.metadataOnly() ? METADATA + suffix + ",application/json" : "application/json";
  }
}
