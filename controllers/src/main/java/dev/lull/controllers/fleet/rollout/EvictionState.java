package dev.lull.controllers.fleet.rollout;

/** What has become of an eviction that is not over. */
public sealed interface EvictionState {
  /** The members have yet to report, so it cannot be judged. */
  record Pending() implements EvictionState {}

  /** It names nothing that can be evicted. */
  record Invalid(String cause) implements EvictionState {}

  /** The placement may not leave the member now. */
  record Blocked(String cause) implements EvictionState {}

  /** The member is no longer picked, and is cleared once the others can stand in. */
  record Moving() implements EvictionState {}

  /** The member is cleared. */
  record Executed() implements EvictionState {}
}
