package dev.lull.internal.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.internal.discovery.DiscoveryDocuments.Listed;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiRequest;
import dev.lull.internal.http.ApiResponse;
import dev.lull.internal.thread.Scope;
import dev.lull.model.ApiException;
import dev.lull.model.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One pass over a cluster's discovery: aggregated where it can be, else by group-version. */
final class CatalogFetcher {
  static final int PARALLELISM = 8;

  /** Short, because everything that waits for the catalog waits for its slowest extension. */
  private static final Duration LEGACY_TIME_LIMIT = Duration.ofSeconds(5);

  private static final long MAX_LEGACY_BYTES_IN_ALL = 16 << 20;

  private final ApiCalls calls;
  private final DocumentSource source;

  CatalogFetcher(ApiCalls calls) {
    this.calls = calls;
    this.source = new DocumentSource(calls, () -> {});
  }

  /**
   * What is served now, with the earlier catalog's resources wherever that cannot be learned.
   *
   * <p>A kube-apiserver that is starting answers discovery without its CRDs, and nothing in the
   * reply says so. So a first list, or one that has lost a kind, counts only if the server was seen
   * to have started before it was asked.
   */
  ApiCatalog fetch(ApiCatalog earlier) {
    try {
      if (earlier.failure().isEmpty()) {
        ApiCatalog found = list(earlier);
        if (earlier.kinds().stream().allMatch(kind -> found.find(kind).isPresent())) {
          return found;
        }
      }
      return isStarting() ? earlier.failed("The API server is still starting") : list(earlier);
    } catch (ApiException e) {
      return earlier.failed(reason(e));
    }
  }

  /** Whether a post-start hook is pending. Other failed checks do not affect discovery. */
  private boolean isStarting() {
    try (ApiResponse reply =
        calls.send(ApiRequest.get("/readyz", calls.time(Timing.REQUEST_TIMEOUT)))) {
      String checks = new String(reply.bytes(DocumentSource.MAX_LEGACY_BYTES), UTF_8);
      return checks.contains("[-]poststarthook/");
    }
  }

  private ApiCatalog list(ApiCatalog earlier) {
    List<ApiGroupVersion> named = fetchRoot("/apis", DiscoveryDocuments::groups);
    return ApiCatalog.of(
        Stream.concat(fetchCore().stream(), named.stream())
            .map(each -> each.orLastGood(earlier.groupVersion(each.apiVersion())))
            .toList());
  }

  private List<ApiGroupVersion> fetchCore() {
    String reason = "GET /api lists no version";
    try {
      List<ApiGroupVersion> core = fetchRoot("/api", DiscoveryDocuments::coreVersions);
      if (!core.isEmpty()) {
        return core;
      }
    } catch (ApiException e) {
      reason = reason(e);
    }
    return List.of(ApiGroupVersion.unknown("", "v1", reason));
  }

  private List<ApiGroupVersion> fetchRoot(String path, Function<JsonNode, List<Listed>> reader) {
    return source.root(
        path,
        calls.time(Timing.REQUEST_TIMEOUT),
        aggregated -> aggregated,
        legacy -> {
          byte[] body = legacy.successful().bytes(DocumentSource.MAX_LEGACY_BYTES);
          legacy.close();
          return new LegacyPass(DocumentSource.parse(path, body, reader)).run();
        });
  }

  private static String reason(ApiException failure) {
    return requireNonNullElse(failure.getMessage(), failure.reason());
  }

  /** Fetches many group-versions, a few at a time, within one budget of time and bytes. */
  private final class LegacyPass {
    private final List<Listed> listed;
    private final Map<Listed, ApiGroupVersion> fetched = new ConcurrentHashMap<>();
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    LegacyPass(List<Listed> listed) {
      this.listed = listed;
    }

    List<ApiGroupVersion> run() {
      int workers = Math.min(PARALLELISM, listed.size());
      Semaphore ended = new Semaphore(0);
      try (Scope scope = calls.settings().scope().child()) {
        for (int i = 0; i < workers; i++) {
          scope.run("discovery", () -> work(scope, ended));
        }
        Duration budget = calls.time(Timing.REQUEST_TIMEOUT).multipliedBy(2);
        boolean unused = ended.tryAcquire(workers, budget.toNanos(), TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      String skipped = "The cluster's discovery took too long or was too large to get to it";
      return listed.stream()
          .map(
              each ->
                  fetched.getOrDefault(
                      each, ApiGroupVersion.unknown(each.group(), each.version(), skipped)))
          .toList();
    }

    private void work(Scope scope, Semaphore ended) {
      try {
        int index;
        while (!scope.isCancelled()
            && bytes.get() < MAX_LEGACY_BYTES_IN_ALL
            && (index = next.getAndIncrement()) < listed.size()) {
          fetched.put(listed.get(index), fetchOne(listed.get(index)));
        }
      } finally {
        ended.release();
      }
    }

    private ApiGroupVersion fetchOne(Listed one) {
      Duration limit = Comparators.min(LEGACY_TIME_LIMIT, calls.time(Timing.REQUEST_TIMEOUT));
      try {
        return source.legacy(one.group(), one.version(), limit, bytes::addAndGet);
      } catch (ApiException e) {
        return ApiGroupVersion.unknown(one.group(), one.version(), reason(e));
      }
    }
  }
}
