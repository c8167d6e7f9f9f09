package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.lull.model.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * What to place, where, and how.
 *
 * @param bundle null if it has none, and so are the other optional parts
 */
public record PlacementSpec(
    List<ResourceSelector> resourceSelectors,
    @Nullable BundleReference bundle,
    @JsonDeserialize(converter = Interning.OfPolicies.class) Policy policy,
    @JsonDeserialize(converter = Interning.OfStrategies.class) Strategy strategy,
    @Nullable Failover failover,
    @Nullable ReplicaSplit replicaSplit,
    boolean suspend,
    boolean paused,
    @Nullable RollbackTo rollbackTo,
    Integer revisionHistoryLimit,
    StatusReportingScope statusReportingScope) {
  /** Every report of a member causes a decision, which asks for the digest again. */
  private static final LoadingCache<List<ResourceSelector>, String> DIGESTS =
      CacheBuilder.newBuilder()
          .maximumSize(256)
          .build(CacheLoader.from(selectors -> Json.digest(Json.MAPPER.valueToTree(selectors))));

  public PlacementSpec {
    resourceSelectors = Defaults.list(resourceSelectors);
    policy = Defaults.record(policy, Policy.class);
    strategy = Defaults.record(strategy, Strategy.class);
    revisionHistoryLimit = requireNonNullElse(revisionHistoryLimit, 10);
    statusReportingScope =
        requireNonNullElse(statusReportingScope, StatusReportingScope.ClusterScopeOnly);
  }

  /** Whether it says what to place. One that does not is waiting for a bundle. */
  public boolean hasSource() {
    return bundle != null || !resourceSelectors.isEmpty();
  }

  /** Tells whether the selectors have been edited. */
  public String selectorsDigest() {
    return DIGESTS.getUnchecked(resourceSelectors);
  }

  /** Replaces a member of a PickN placement that has not been Ready for this long. */
  public record Failover(Integer tolerationSeconds) {
    public Failover {
      tolerationSeconds = requireNonNullElse(tolerationSeconds, 300);
    }
  }

  /**
   * Asks for an earlier revision.
   *
   * @param from the newest revision at the time; once there is a newer one, the request does
   *     nothing
   */
  public record RollbackTo(long revision, long from) {}

  /** Whether a cluster placement's status is also copied into the namespace that it selects. */
  public enum StatusReportingScope {
    ClusterScopeOnly,
    NamespaceAccessible
  }
}
