package dev.lull.reliability.oracle;

import tools.jackson.databind.node.ObjectNode;

/**
 * One write that a cluster stored.
 *
 * @param revision orders the changes of all clusters
 * @param object its new state, or its last one if it was removed
 */
public record Change(long revision, String cluster, ObjectNode object, boolean removed) {
  public Address address() {
    return Address.of(cluster, object);
  }

  /** Whether the object is gone, or on its way. */
  boolean ends() {
    return removed || World.isTerminating(object);
  }

  /** Whether a member left the fleet by it. */
  boolean isDeparture() {
    return removed && address().kind().equals("MemberCluster");
  }
}
