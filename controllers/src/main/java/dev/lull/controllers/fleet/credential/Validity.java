package dev.lull.controllers.fleet.credential;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/** When a token works, by the clock of whoever asked for it and not by the issuer's. */
public record Validity(Instant issued, Instant expires) {
  /** That of a token of which nothing is known. Its renewal is due. */
  public static final Validity UNKNOWN = new Validity(Instant.EPOCH, Instant.EPOCH);

  /** An issuer that grants only moments must not cause a write every moment. */
  private static final Duration SHORTEST_INTERVAL = Duration.ofMinutes(1);

  /**
   * How long a renewal can wait; zero if it is due. That is after a third of the token's life,
   * which leaves two thirds for an outage.
   *
   * @param asked the life that was asked for, which counts if the issuer granted more
   */
  public Duration untilRenewal(Duration asked, Instant now) {
    Duration life = Comparators.min(asked, Duration.between(issued, expires));
    Duration interval = Comparators.max(life.dividedBy(3), SHORTEST_INTERVAL);
    Duration age = Duration.between(issued, now);
    // A token from well into the future was dated by a wrong clock, so its age is unknown.
    return age.abs().compareTo(interval) >= 0 ? Duration.ZERO : interval.minus(age);
  }

  /** Whether it is known to be over. */
  public boolean hasExpired(Instant now) {
    return !equals(UNKNOWN) && !now.isBefore(expires);
  }
}
