package dev.lull.internal.leader;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;

/**
 * One replica's Lease.
 *
 * @param uid empty, like the version, before it is stored
 * @param active false once its replica is leaving
 * @param claims the slots that its replica holds or is about to
 */
record ShardLease(
    String name, String uid, String version, boolean active, Duration duration, BitSet claims) {

  /** The Leases of one group of replicas. A write fails unless it names the stored version. */
  interface Store {
    /** All of them at one instant, which lies after the call began. */
    List<ShardLease> list();

    void write(ShardLease lease);

    void delete(ShardLease lease);
  }

  ShardLease with(boolean nowActive, BitSet nowClaimed) {
    return new ShardLease(name, uid, version, nowActive, duration, nowClaimed);
  }
}
