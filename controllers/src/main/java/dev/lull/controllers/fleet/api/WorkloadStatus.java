package dev.lull.controllers.fleet.api;

import com.fasterxml.jackson.annotation.JsonInclude;

/**
 * The replicas of one workload on one member. Neither count exceeds {@code wanted}.
 *
 * @param ready of any revision
 * @param updated those that have the workload's current Pod template, ready or not
 * @param message why it is not available; otherwise empty
 */
public record WorkloadStatus(
    ObjectId object,
    int wanted,
    int ready,
    int updated,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) String message) {
  public WorkloadStatus {
    message = Defaults.text(message);
  }
}
