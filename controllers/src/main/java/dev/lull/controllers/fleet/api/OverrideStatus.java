package dev.lull.controllers.fleet.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.model.Condition;
import java.util.List;

/**
 * What an override matches, and where it fails. Lists are capped so that it fits etcd.
 *
 * @param matched the number of objects that it covers, over all placements
 */
public record OverrideStatus(
    long observedGeneration, List<Condition> conditions, int matched, List<Match> placements) {

  /**
   * What it does in one placement.
   *
   * @param namespace empty for a ClusterResourcePlacement
   * @param members the number of picked members that one of its rules selects
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Match(
      String namespace,
      String name,
      List<ObjectId> objects,
      int objectTotal,
      int members,
      List<Failure> failures) {}

  /** The first object on which it fails for one member. */
  public record Failure(String clusterName, ObjectId object, String message) {}
}
