package dev.lull.controllers.discovery;

import com.google.common.base.Splitter;
import dev.lull.Controller;
import dev.lull.discovery.ApiGroupVersion;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Asks each APIService's server what it serves, merges that with the hub's own group-versions, and
 * {@link #serve serves} the result. It writes nothing, so every replica runs it.
 */
public final class MergedDiscovery {
  private final ApiServiceController controller;
  private DiscoveryDocuments documents = new DiscoveryDocuments(List.of());

  /** Merged discovery for one manager. */
  public MergedDiscovery(DiscoverySettings settings) {
    this.controller = new ApiServiceController(settings);
  }

  /** The controller, named {@code discovery}, to add to the manager. */
  public Controller<?> controller() {
    return controller;
  }

  /**
   * Answers a GET, without sending a request. Until the hub's APIs are known the answer is 503.
   *
   * @param path decoded, without the query
   * @param accept that header, or empty
   * @param ifNoneMatch that header, or empty
   * @return empty unless the path is {@code /api}, {@code /apis} or below them
   */
  public Optional<DiscoveryReply> serve(String path, String accept, String ifNoneMatch) {
    List<String> steps = Splitter.on('/').omitEmptyStrings().splitToList(path);
    if (steps.isEmpty() || !Set.of("api", "apis").contains(steps.get(0))) {
      return Optional.empty();
    }
    return Optional.of(
        controller
            .merged()
            .map(merged -> documentsOf(merged).get(steps, accept, ifNoneMatch))
            .orElseGet(() -> DiscoveryReply.unavailable("The hub's APIs are not known yet")));
  }

  private synchronized DiscoveryDocuments documentsOf(List<ApiGroupVersion> merged) {
    if (!documents.isOf(merged)) {
      documents = new DiscoveryDocuments(merged);
    }
    return documents;
  }
}
