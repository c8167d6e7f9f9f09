package dev.lull.controllers.fleet.member;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import dev.lull.Cluster;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.access.ClusterAccess;
import dev.lull.controllers.fleet.api.StatusText;
import dev.lull.controllers.fleet.credential.Account;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.Renewal;
import dev.lull.controllers.fleet.credential.Token;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.ApiException;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the steps of one credential's {@link Renewal}, in a loop of its connection, which runs only
 * while this replica leads. It changes only the Secret. The connection gets its token from there,
 * so it never uses one that a crash would lose.
 */
final class TokenRenewer {
  static final String CONDITION = "TokenRenewed";

  /** A timer does not notice that the clock has been set, or that the machine has slept. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  private static final int FAILURES_BEFORE_STATUS = 5;

  /** By then the default back-off has reached 20 s. */
  private static final int FAILURES_BEFORE_STEADY_RETRY = 13;

  private static final Duration STEADY_RETRY = Duration.ofSeconds(30);

  private static final Logger log = LoggerFactory.getLogger(TokenRenewer.class);

  private final Cluster store;
  private final Cluster issuer;
  private final Supplier<MemberAccess> access;
  private final BooleanSupplier accepted;
  private final Runnable onChange;
  private final boolean wokenAfterOutage;
  private final Loop loop;

  private volatile @Nullable Condition condition;
  private volatile String replacedVersion = "";
  private volatile String lastToken = "";
  private volatile int failures;

  /**
   * For a pushed member's token. Does nothing until it is woken, as it is after an outage too.
   *
   * @param store holds the Secret
   * @param issuer the connection that uses the token
   * @param access what the connection uses now
   * @param accepted whether the cluster that answers is the one that was joined
   */
  TokenRenewer(
      Cluster store,
      Cluster issuer,
      Supplier<MemberAccess> access,
      BooleanSupplier accepted,
      Runnable onChange) {
    this(store, issuer, access, accepted, onChange, /* wokenAfterOutage= */ true);
  }

  /** For a pulling member's token of the hub. Does nothing until it is woken. */
  static TokenRenewer ofHubToken(
      Cluster member, Cluster hub, Supplier<MemberAccess> access, Runnable onChange) {
    return new TokenRenewer(
        member, hub, access, () -> true, onChange, /* wokenAfterOutage= */ false);
  }

  private TokenRenewer(
      Cluster store,
      Cluster issuer,
      Supplier<MemberAccess> access,
      BooleanSupplier accepted,
      Runnable onChange,
      boolean wokenAfterOutage) {
    this.wokenAfterOutage = wokenAfterOutage;
    this.store = store;
    this.issuer = issuer;
    this.access = access;
    this.accepted = accepted;
    this.onChange = onChange;
    this.loop = issuer.loop("fleet-renewal", 1, key -> run());
  }

  void wake(String cause) {
    loop.trigger(Key.of(issuer.name()), cause);
  }

  /** A failure, or the removal of one; empty while it is not known which. */
  Optional<Condition> condition() {
    return Optional.ofNullable(condition);
  }

  /** Whether this is the last token that it asked for. */
  boolean hasRequested(String token) {
    return lastToken.equals(token);
  }

  private Outcome run() {
    MemberAccess current = access.get();
    MemberAccess.Joined joined = current.joined().orElseThrow();
    String version = joined.secret().resourceVersion();
    if (!accepted.getAsBoolean() || version.equals(replacedVersion)) {
      return Outcome.done();
    }
    Renewal step = Renewal.next(joined.credential(), issuer.clock().instant());
    if (step instanceof Renewal.Wait wait) {
      failures = 0;
      report(Condition.removed(CONDITION));
      return Outcome.requeueAfter(Comparators.min(wait.time(), LONGEST_WAIT));
    }
    try {
      RawObject stored = store.patch(joined.secret(), take(step, current, joined).patch());
      if (stored.resourceVersion().equals(version)) {
        return Outcome.requeueAfter(LONGEST_WAIT);
      }
    } catch (ApiException e) {
      return failed(step, joined.credential(), e);
    }
    replacedVersion = version;
    onChange.run();
    return Outcome.done();
  }

  /** Does the step's part on the member, and returns what to store. */
  private Credential take(Renewal step, MemberAccess current, MemberAccess.Joined joined) {
    Credential credential = joined.credential();
    if (step instanceof Renewal.NewToken renewal) {
      Token token = Token.request(issuer, joined.account(), renewal.lifetime());
      lastToken = token.text();
      return credential.renewed(token);
    }
    if (step instanceof Renewal.RemoveRetired) {
      credential.retired().forEach(account -> account.remove(issuer));
      return credential.withoutRetired();
    }
    Account successor = credential.successor();
    successor.ensure(issuer, credential.scope());
    Token token = Token.request(issuer, successor.key(), Credential.DEFAULT_LIFETIME);
    // The old account is given up only for one that is seen to work.
    ClusterAccess asSuccessor =
        new ClusterAccess.KubeconfigText(current.kubeconfigWith("token", token.text()));
    try (Cluster trial = store.connect(issuer.name() + ":successor", asSuccessor)) {
      HubId.clusterId(trial);
    }
    return credential.succeeded(token);
  }

  private Outcome failed(Renewal step, Credential credential, ApiException e) {
    int count = failures + 1;
    failures = count;
    if (count >= FAILURES_BEFORE_STATUS) {
      String what =
          step instanceof Renewal.NewToken
              ? "The token expires at " + credential.validity().expires() + ", and is not renewed"
              : "An earlier token is not revoked yet";
      String message = what + "; lull join mends that: " + Strings.nullToEmpty(e.getMessage());
      if (count == FAILURES_BEFORE_STATUS) {
        log.warn("{}: {}", issuer.name(), message);
      }
      report(Condition.of(CONDITION, false, "RenewalFailed", StatusText.abbreviate(message)));
    }
    // A back-off that grew through a long outage could outlast what is left of the token.
    return wokenAfterOutage || count < FAILURES_BEFORE_STEADY_RETRY
        ? Outcome.retry()
        : Outcome.requeueAfter(STEADY_RETRY);
  }

  private void report(Condition next) {
    if (!next.equals(condition)) {
      condition = next;
      onChange.run();
    }
  }
}
