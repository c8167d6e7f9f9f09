package dev.lull.discovery;

import java.time.Duration;
import java.util.Optional;

/**
 * One server's discovery documents. Safe to call from any thread. No redirect is followed, and a
 * reply that is too large, too slow or malformed throws {@link dev.lull.model.ApiException}.
 */
public interface DiscoverySource extends AutoCloseable {
  /**
   * Asks {@code /apis} for the aggregated document, with the ETag of the last one. A 503 or no
   * answer throws.
   *
   * @return empty after any other answer, which means that the server has only legacy documents
   */
  Optional<ApiCatalog> aggregated(Duration timeLimit);

  /** Fetches the legacy document of one group-version, which is never cached. */
  ApiGroupVersion legacy(String group, String version, Duration timeLimit);

  /** Cancels its requests and closes its connections. */
  @Override
  void close();
}
