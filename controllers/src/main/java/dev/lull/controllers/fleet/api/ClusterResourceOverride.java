package dev.lull.controllers.fleet.api;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.lang.annotation.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Overrides cluster-scoped objects, and what is inside a Namespace that it names. */
@ApiKind(group = FleetApi.GROUP, version = FleetApi.VERSION)
public record ClusterResourceOverride(Metadata metadata, Spec spec) implements OverridePolicy {
  @Override
  public List<Target> targets() {
    return spec.clusterResourceSelectors();
  }

  /** What to override, and how. */
  public record Spec(
      @Nullable PlacementReference placement, List<Target> clusterResourceSelectors, Rules policy)
      implements CommonSpec {
    public Spec {
      clusterResourceSelectors = Defaults.list(clusterResourceSelectors);
      policy = Defaults.record(policy, Rules.class);
    }
  }
}
