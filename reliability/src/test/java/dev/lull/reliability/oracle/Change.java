package dev.lull.reliability.oracle;

import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * One write that a cluster stored.
 *
 * @param revision that of its etcd: the hub's, or the one that the members share
 * @param object its new state, or its last one if it was removed
 * @param horizon for a placement, a revision of the members' etcd: their changes up to it may have
 *     come first, though a history lists them later
 */
public record Change(
    long revision, String cluster, ObjectNode object, boolean removed, long horizon) {
  public Change(long revision, String cluster, ObjectNode object, boolean removed) {
    this(revision, cluster, object, removed, 0);
  }

  /** The beginning or the end of the changes that stand for a restore of the hub. */
  public static Change restore(long revision, boolean end) {
    ObjectNode object = JsonNodeFactory.instance.objectNode().put("kind", Address.RESTORE);
    return new Change(revision, World.HUB, object, end);
  }

  public Change withHorizon(long membersRevision) {
    return new Change(revision, cluster, object, removed, membersRevision);
  }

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
