package dev.lull.internal.leader;

import java.time.Duration;
import java.util.Optional;

/** How replicas agree on who may write: one leader, or shards. */
public interface Election {
  /** Takes part until interrupted. */
  void run();

  /** Gives up, from now on, whatever running work does not need. */
  default void beginRelease() {}

  /** Lets others take over at once. Call it when {@link #run} and every writer have ended. */
  void release();

  /** The number of the present term, or 0 while this replica may write nothing at all. */
  long term();

  /** How long this replica may go on writing unless it renews; zero or less if it may not. */
  Duration timeLeft();

  /** Why a Lease cannot be read or written, if it cannot. */
  Optional<String> problem();

  /** Whether the Leases have once proved usable. */
  boolean wasEverUsable();
}
