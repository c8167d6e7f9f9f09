package dev.lull.controllers.fleet.member;

import com.google.common.base.Strings;
import dev.lull.Cluster;
import dev.lull.access.ClusterAccess;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.model.Condition;
import dev.lull.model.Freshness;
import dev.lull.model.Metadata;
import java.time.Instant;
import java.util.Optional;

/**
 * One connection to a pushed member, made from one kubeconfig, whose token may be renewed. Only the
 * MemberCluster's reconcile calls it, and no call waits on the member.
 */
final class MemberConnection {
  private final String uid;
  private final Optional<TokenFile> tokenFile;
  private final Optional<TokenRenewer> renewer;
  private final Cluster cluster;
  private final Instant opened;
  private final ServedMember served;

  private volatile MemberAccess access;

  private boolean foundAllOrphans;

  /**
   * Connects, without waiting for an answer.
   *
   * @param onChange hears when the MemberCluster's status may need to change
   */
  static MemberConnection open(Cluster hub, Metadata member, MemberAccess access, Runnable onChange)
      throws RefusedException {
    Optional<TokenFile> tokenFile =
        access.joined().flatMap(joined -> TokenFile.holding(joined.credential().token()));
    try {
      return new MemberConnection(hub, member, access, tokenFile, onChange);
    } catch (RefusedException | RuntimeException e) {
      tokenFile.ifPresent(TokenFile::delete);
      throw e;
    }
  }

  private MemberConnection(
      Cluster hub,
      Metadata member,
      MemberAccess access,
      Optional<TokenFile> tokenFile,
      Runnable onChange)
      throws RefusedException {
    this.uid = member.uid();
    this.access = access;
    this.tokenFile = tokenFile;
    this.opened = hub.clock().instant();
    String kubeconfig =
        tokenFile
            .map(
                file -> access.kubeconfigWith("tokenFile", file.path().toAbsolutePath().toString()))
            .orElse(access.kubeconfig());
    try {
      cluster = hub.connect(member.name(), new ClusterAccess.KubeconfigText(kubeconfig));
    } catch (IllegalArgumentException e) {
      throw RefusedException.bad(Strings.nullToEmpty(e.getMessage()));
    }
    served =
        new ServedMember(
            cluster, onChange, () -> wakeRenewer("the member answers, or has stopped"));
    renewer =
        access.joined().isEmpty()
            ? Optional.empty()
            : Optional.of(
                new TokenRenewer(hub, cluster, this::access, served::answersAsAccepted, onChange));
  }

  /** Takes up what the Secret says now; false if that needs a new connection. */
  boolean follow(Metadata member, MemberAccess next) {
    if (!uid.equals(member.uid()) || !access.isSameButForToken(next)) {
      return false;
    }
    if (!access.kubeconfig().equals(next.kubeconfig())) {
      String token = next.joined().orElseThrow().credential().token();
      // One that is being refused would wait out its back-off before it tried the new token.
      if (served.freshness().state() == Freshness.State.STALE
          || !tokenFile.map(file -> file.replace(token)).orElse(false)) {
        return false;
      }
    }
    boolean changed = !versionOf(access).equals(versionOf(next));
    access = next;
    if (changed) {
      wakeRenewer("the member's Secret has changed");
    }
    return true;
  }

  private static Optional<String> versionOf(MemberAccess access) {
    return access.joined().map(joined -> joined.secret().resourceVersion());
  }

  private void wakeRenewer(String cause) {
    renewer.ifPresent(found -> found.wake(cause));
  }

  MemberAccess access() {
    return access;
  }

  /** See {@link TokenRenewer#condition}. */
  Optional<Condition> renewal() {
    return renewer.isPresent()
        ? renewer.get().condition()
        : Optional.of(Condition.removed(TokenRenewer.CONDITION));
  }

  Instant opened() {
    return opened;
  }

  ServedMember served() {
    return served;
  }

  String name() {
    return cluster.name();
  }

  /** Whether it has ever seen as many orphans as status had, so that fewer is news. */
  boolean hasFoundAll(int orphans, int stored) {
    foundAllOrphans |= orphans >= stored;
    return foundAllOrphans;
  }

  /** Ends every watch and pass, and waits for them. */
  void close(Dispatcher dispatcher) {
    dispatcher.detach(cluster.name());
    try {
      cluster.close();
    } finally {
      deleteToken();
    }
  }

  /** For when the manager closes the cluster. */
  void deleteToken() {
    tokenFile.ifPresent(TokenFile::delete);
  }
}
