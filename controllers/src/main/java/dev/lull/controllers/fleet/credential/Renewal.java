package dev.lull.controllers.fleet.credential;

import java.time.Duration;
import java.time.Instant;

/** What a credential needs next. Each step ends with one write of its Secret. */
public sealed interface Renewal {
  /** Decides, with no I/O. */
  static Renewal next(Credential credential, Instant now) {
    if (credential.lifetime().isEmpty()) {
      return new ReplaceAccount();
    }
    Duration lifetime = credential.lifetime().get();
    Duration wait = credential.validity().untilRenewal(lifetime, now);
    if (wait.isZero()) {
      return new NewToken(lifetime);
    }
    // A limited account has no right to remove another, so join does that.
    return credential.retired().isEmpty() || credential.scope().isLimited()
        ? new Wait(wait)
        : new RemoveRetired();
  }

  /** Nothing, for this long. */
  record Wait(Duration time) implements Renewal {}

  /** A new token of the same account. The old one is left to expire. */
  record NewToken(Duration lifetime) implements Renewal {}

  /** A new account, since a token that does not expire ends only with its account. */
  record ReplaceAccount() implements Renewal {}

  /** The end of the earlier accounts, now that a token of the new one is stored. */
  record RemoveRetired() implements Renewal {}
}
