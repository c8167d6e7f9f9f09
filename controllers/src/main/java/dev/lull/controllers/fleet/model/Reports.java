package dev.lull.controllers.fleet.model;

import java.time.Instant;
import java.util.Optional;

/** What the members have said about one placement. No call waits. */
public interface Reports {
  /** Knows nothing. */
  Reports NONE =
      new Reports() {
        @Override
        public Optional<MemberReport> on(String member, Work work) {
          return Optional.empty();
        }

        @Override
        public boolean isUntouched(String member, Instant since) {
          return false;
        }

        @Override
        public boolean hasPlaced(String member, String namespace) {
          return false;
        }
      };

  /** How a member stands with exactly this work; empty if that is not known. */
  Optional<MemberReport> on(String member, Work work);

  /** Whether the member is known to have accepted no write for the assignment of this time. */
  boolean isUntouched(String member, Instant since);

  /** Whether a cluster placement of this hub is known to have placed a namespace on a member. */
  boolean hasPlaced(String member, String namespace);
}
