package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import dev.lull.model.Json;
import java.util.List;

/** What to place, where, and how. */
public record PlacementSpec(
    List<ResourceSelector> resourceSelectors,
    Policy policy,
    Strategy strategy,
    boolean suspend,
    Integer revisionHistoryLimit) {
  public PlacementSpec {
    resourceSelectors = Defaults.list(resourceSelectors);
    policy = Defaults.record(policy, Policy.class);
    strategy = Defaults.record(strategy, Strategy.class);
    revisionHistoryLimit = requireNonNullElse(revisionHistoryLimit, 10);
  }

  /** Tells whether the selectors have been edited. */
  public String selectorsDigest() {
    return Json.digest(Json.MAPPER.valueToTree(resourceSelectors));
  }
}
