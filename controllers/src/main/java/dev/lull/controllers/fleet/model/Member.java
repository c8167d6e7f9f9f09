package dev.lull.controllers.fleet.model;

import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.model.Condition;
import java.time.Instant;
import java.util.Optional;

/**
 * A MemberCluster, as placements see it.
 *
 * @param transition when it last became Ready, or stopped being so
 */
public record Member(Candidate candidate, Instant transition) {
  /** A member as its object describes it. */
  public static Member of(MemberCluster member) {
    Instant since =
        member.status().conditions().stream()
            .filter(condition -> condition.type().equals("Ready"))
            .findFirst()
            .map(Condition::lastTransitionTime)
            .or(() -> Optional.ofNullable(member.metadata().creationTimestamp()))
            .orElse(Instant.EPOCH);
    return new Member(Candidate.of(member), since);
  }

  /** Empty while it is Ready. */
  public Optional<Instant> unreachableSince() {
    return candidate.ready() ? Optional.empty() : Optional.of(transition);
  }
}
