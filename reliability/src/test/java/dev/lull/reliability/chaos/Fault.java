package dev.lull.reliability.chaos;

/** The kinds of fault. Their order gives the seeds their meaning, so add new ones at the end. */
enum Fault {
  KILL,
  PAUSE,
  CUT,
  STALL,
  SLOW,
  SERVER,
  STARVE,
  FULL_ETCD,
  RESTORE,
  UPGRADE,
  NEW_SHARD,
  KILL_MEMBER_AGENT,
  CUT_OFF_MEMBER;

  boolean appliesTo(Layout layout) {
    return switch (this) {
      case NEW_SHARD -> layout.sharded();
      case KILL_MEMBER_AGENT, CUT_OFF_MEMBER -> !layout.pulling().isEmpty();
      default -> true;
    };
  }

  /** Whether it is cheap, and can overlap any other fault. */
  boolean isLight() {
    return switch (this) {
      case SERVER, STARVE, FULL_ETCD, RESTORE, UPGRADE -> false;
      default -> true;
    };
  }
}
