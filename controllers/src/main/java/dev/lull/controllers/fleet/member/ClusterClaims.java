package dev.lull.controllers.fleet.member;

import static java.util.Objects.requireNonNullElse;

import dev.lull.Cache;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one cluster from being served as two members, and one member from changing its cluster. */
final class ClusterClaims {
  static final String BY_CLUSTER = "cluster";

  private static final Comparator<MemberCluster> OLDEST =
      Comparator.comparing(
              (MemberCluster it) ->
                  requireNonNullElse(it.metadata().creationTimestamp(), Instant.EPOCH))
          .thenComparing(it -> it.metadata().name());

  private final Cache<MemberCluster> members;
  private final Cache<RawObject> hubIdentity;

  /** Which member serves each cluster. Status says so too, but only once it is written. */
  private final Map<String, String> claims = new ConcurrentHashMap<>();

  /** The members must have the index {@link #BY_CLUSTER}. */
  ClusterClaims(Cache<MemberCluster> members, Cache<RawObject> hubIdentity) {
    this.members = members;
    this.hubIdentity = hubIdentity;
  }

  /**
   * Refuses a cluster that this member may not be.
   *
   * @param accepted the cluster that this process serves as that member; empty if none
   */
  void accept(MemberCluster member, String clusterId, String accepted) throws RefusedException {
    String name = member.metadata().name();
    String way = member.spec().pulls() ? "Its agent runs in" : "The kubeconfig leads to";
    if (hubIdentity.all().stream().anyMatch(own -> own.uid().equals(clusterId))) {
      throw new RefusedException("IsHub", way + " the hub itself");
    }
    String joined = member.status().clusterId().isEmpty() ? accepted : member.status().clusterId();
    if (!joined.isEmpty() && !joined.equals(clusterId)) {
      throw new RefusedException(
          "ClusterChanged",
          "%s the cluster %s, not %s; to join that one, delete this MemberCluster and make it again"
              .formatted(way, clusterId, joined));
    }
    // Two replicas may have accepted one cluster at the same moment. The older member keeps it.
    String holder =
        members.byIndex(BY_CLUSTER, clusterId).stream()
            .min(OLDEST)
            .map(other -> other.metadata().name())
            .orElseGet(() -> claims.computeIfAbsent(clusterId, unclaimed -> name));
    if (!holder.equals(name)) {
      throw new RefusedException("AlreadyJoined", "The cluster is already joined as " + holder);
    }
  }

  void release(String member) {
    claims.values().remove(member);
  }
}
