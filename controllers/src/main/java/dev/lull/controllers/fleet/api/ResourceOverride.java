package dev.lull.controllers.fleet.api;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.lang.annotation.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Overrides objects of its own namespace. */
@ApiKind(group = FleetApi.GROUP, version = FleetApi.VERSION)
public record ResourceOverride(Metadata metadata, Spec spec) implements OverridePolicy {
  @Override
  public List<Target> targets() {
    return spec.resourceSelectors();
  }

  /** What to override, and how. */
  public record Spec(
      @Nullable PlacementReference placement, List<Target> resourceSelectors, Rules policy)
      implements CommonSpec {
    public Spec {
      resourceSelectors = Defaults.list(resourceSelectors);
      policy = Defaults.record(policy, Rules.class);
    }
  }
}
