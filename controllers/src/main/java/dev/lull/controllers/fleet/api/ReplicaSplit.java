package dev.lull.controllers.fleet.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.LabelSelector;
import java.util.List;
import java.util.Map;

/**
 * How the replicas of a placement's workloads are divided among its members.
 *
 * @param capacityProperty the member property that serves as its weight; empty to use {@code
 *     weights}
 * @param workloads empty for every Deployment, StatefulSet and ReplicaSet
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ReplicaSplit(
    List<Weight> weights, String capacityProperty, List<Workload> workloads) {
  public ReplicaSplit {
    weights = Defaults.list(weights);
    capacityProperty = Defaults.text(capacityProperty);
    workloads = Defaults.list(workloads);
  }

  /** The first weight that selects a member with these labels, or else 1. */
  public int weightOf(Map<String, String> labels) {
    return weights.stream()
        .filter(each -> each.labelSelector().matches(labels))
        .mapToInt(Weight::weight)
        .findFirst()
        .orElse(1);
  }

  /** Whether this object's replicas are divided. */
  public boolean covers(ObjectId id) {
    return workloads.isEmpty()
        ? id.group().equals("apps")
        : workloads.stream()
            .anyMatch(it -> it.kind().equals(id.kind()) && it.name().equals(id.name()));
  }

  /** The weight of the members that it selects. */
  public record Weight(LabelSelector labelSelector, int weight) {}

  /** An object with {@code spec.replicas}. */
  public record Workload(String kind, String name) {}
}
