package dev.lull.controllers.fleet.api;

/**
 * The names of what the hub's agent namespace holds for a pulling member. Each is the member's
 * name, a dot, and a word with no dot in it, so no two members have one in common. The member's
 * Role lists them, so they never change.
 */
public final class PullNames {
  /** How many Secrets a member's work may take. */
  public static final int MOST_PARTS = 128;

  private PullNames() {}

  /** A Secret with part of the member's assignments, counted from 0. */
  public static String work(String member, int part) {
    return member + ".work-" + part;
  }

  /** The Secret that the member writes its report to. */
  public static String report(String member) {
    return member + ".report";
  }

  /** The Lease that the member renews. */
  public static String heartbeat(String member) {
    return member + ".heartbeat";
  }

  /** The member's ServiceAccount, and its Role and RoleBinding. */
  public static String account(String member) {
    return member + ".member-agent";
  }
}
