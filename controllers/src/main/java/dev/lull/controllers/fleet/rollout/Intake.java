package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.model.Hold;

/** What became of the content that the hub holds. */
public sealed interface Intake {
  /** It is the newest revision. */
  record Current() implements Intake {}

  /** It becomes a revision once the edits pause. */
  record Pending() implements Intake {}

  /** The hub's caches are still syncing. */
  record Syncing() implements Intake {}

  /** Part of it cannot be read, and nothing stands in for that part. */
  record Incomplete() implements Intake {}

  /** It exceeds the limits. */
  record TooLarge(String excess) implements Intake {}

  /** It looks like an accident. */
  record Held(Hold hold) implements Intake {}
}
