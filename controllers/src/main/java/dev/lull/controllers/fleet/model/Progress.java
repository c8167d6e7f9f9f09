package dev.lull.controllers.fleet.model;

/**
 * How far a placement's rollout has come.
 *
 * @param target the revision that waves are given
 * @param stable the last revision that was proved and reached every member; new members get it
 * @param restarts how often a newer revision has replaced the target since then
 */
public record Progress(long target, long stable, int restarts) {
  /** Before the first revision. */
  public static final Progress NONE = new Progress(0, 0, 0);
}
