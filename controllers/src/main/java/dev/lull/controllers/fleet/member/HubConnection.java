package dev.lull.controllers.fleet.member;

import dev.lull.Cluster;
import dev.lull.access.ClusterAccess;
import dev.lull.controllers.fleet.credential.HubAccount;
import dev.lull.controllers.fleet.credential.HubCredential;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Condition;
import dev.lull.model.RawObject;
import java.util.Optional;

/**
 * A pulling member's connection to the hub, made from its Secret. If {@code join} made that, the
 * token is renewed and stored there. Only the Secret's reconcile calls {@link #follow}, and no call
 * waits on the hub.
 */
public final class HubConnection {
  /** The Secret's name, in the namespace of the member's agent. */
  public static final String SECRET = HubCredential.SECRET;

  private final HubAccount account;
  private final Optional<TokenFile> tokenFile;
  private final Optional<TokenRenewer> renewer;
  private final Cluster hub;
  private volatile MemberAccess access;

  /**
   * Connects, without waiting for an answer.
   *
   * @param own holds the Secret, and must allow it to be patched
   * @param onChange hears when {@link #renewal} or the Secret may have changed
   * @throws IllegalArgumentException with the cause, if the Secret is unusable
   */
  public static HubConnection open(Cluster own, RawObject secret, Runnable onChange) {
    HubAccount account = accountIn(secret);
    MemberAccess access = accessIn(secret, account);
    Optional<TokenFile> tokenFile =
        access.joined().flatMap(joined -> TokenFile.holding(joined.credential().token()));
    HubConnection connection;
    try {
      connection = new HubConnection(own, account, access, tokenFile, onChange);
    } catch (RuntimeException e) {
      tokenFile.ifPresent(TokenFile::delete);
      throw e;
    }
    connection.renewer.ifPresent(found -> found.wake("the hub's connection is new"));
    return connection;
  }

  private HubConnection(
      Cluster own,
      HubAccount account,
      MemberAccess first,
      Optional<TokenFile> tokenFile,
      Runnable onChange) {
    this.account = account;
    this.access = first;
    this.tokenFile = tokenFile;
    // No member's name has a colon, so this differs from that of the connection to the member.
    this.hub =
        own.connect(
            account.member() + ":hub",
            new ClusterAccess.KubeconfigText(first.kubeconfigReading(tokenFile)));
    this.renewer =
        first.joined().isEmpty()
            ? Optional.empty()
            : Optional.of(TokenRenewer.ofHubToken(own, hub, () -> access, onChange));
  }

  private static HubAccount accountIn(RawObject secret) {
    return HubCredential.accountIn(secret.tree())
        .filter(
            found ->
                found.member().matches("[-a-z0-9.]{1,63}")
                    && found.namespace().matches("[-a-z0-9]{1,63}"))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The Secret %s needs the member's name in its annotation %s, and a valid hub-namespace if it has one; lull join --pull writes them"
                        .formatted(secret.key(), HubCredential.MEMBER)));
  }

  private static MemberAccess accessIn(RawObject secret, HubAccount account) {
    try {
      return MemberAccess.toHub(secret, account);
    } catch (RefusedException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Takes up what the Secret says now; false if that needs a new connection, or is unusable. */
  public boolean follow(RawObject secret) {
    MemberAccess next;
    try {
      next = accessIn(secret, account);
      if (!account.equals(accountIn(secret)) || !access.isSameButForToken(next)) {
        return false;
      }
    } catch (IllegalArgumentException openNamesTheCause) {
      return false;
    }
    if (!access.kubeconfig().equals(next.kubeconfig())) {
      String token = next.joined().orElseThrow().credential().token();
      // Someone else's token replaces one that was refused, and watches would wait out a back-off.
      if (!renewer.orElseThrow().hasRequested(token)
          || !tokenFile.map(file -> file.replace(token)).orElse(false)) {
        return false;
      }
    }
    boolean changed =
        access
            .joined()
            .filter(last -> !last.secret().resourceVersion().equals(secret.resourceVersion()))
            .isPresent();
    access = next;
    if (changed) {
      renewer.orElseThrow().wake("the hub's Secret has changed");
    }
    return true;
  }

  /** The hub, with the member's rights there. */
  public Cluster hub() {
    return hub;
  }

  /** The member's name on the hub. */
  public String member() {
    return account.member();
  }

  /** The namespace of the hub's agent. */
  public String namespace() {
    return account.namespace();
  }

  /** Where the member's agent has rights on the member. */
  public MemberScope scope() {
    return access.scope();
  }

  /** {@code TokenRenewed}: a failure, or the removal of one; empty while it is not known which. */
  public Optional<Condition> renewal() {
    return renewer.isPresent()
        ? renewer.get().condition()
        : Optional.of(Condition.removed(TokenRenewer.CONDITION));
  }

  /** Ends every watch and loop on the hub, and waits for them. */
  public void close() {
    try {
      hub.close();
    } finally {
      deleteToken();
    }
  }

  /** For when the manager closes the cluster. */
  public void deleteToken() {
    tokenFile.ifPresent(TokenFile::delete);
  }
}
