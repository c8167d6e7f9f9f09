package dev.lull.controllers.fleet.member;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.access.ClusterAccess;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.model.ApiException;
import dev.lull.model.Change;
import dev.lull.model.Condition;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.Metadata;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a member, made from one kubeconfig, whose token may be renewed. At first it
 * only watches the namespace {@code kube-system}, which tells both that the member answers and
 * which cluster it is, with no polling. Once that cluster is accepted, the connection {@link #serve
 * serves} it.
 *
 * <p>Only the MemberCluster's reconcile calls it, and no call waits on the member.
 */
final class MemberConnection {
  static final Source<RawObject> KUBE_SYSTEM =
      Source.of(HubId.NAMESPACE).where("metadata.name", HubId.KUBE_SYSTEM.name()).metadataOnly();

  private final String uid;
  private final Optional<TokenFile> tokenFile;
  private final Optional<TokenRenewer> renewer;
  private final Cluster cluster;
  private final Runnable onChange;
  private final Instant opened;
  private final Loop greeter;
  private final Cache<RawObject> identity;

  private volatile MemberAccess access;
  private volatile String acceptedId = "";
  private volatile @Nullable MemberWorker worker;
  private volatile @Nullable String version;
  private volatile boolean greeted;
  private @Nullable Cache<RawObject> nodes;
  private volatile boolean nodesChanged = true;
  private Map<String, String> properties = Map.of();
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
    this.onChange = onChange;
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
    greeter = cluster.loop("fleet-greeting", 1, key -> greet());
    renewer =
        access.joined().isEmpty()
            ? Optional.empty()
            : Optional.of(
                new TokenRenewer(hub, cluster, this::access, this::answersAsAccepted, onChange));
    identity =
        cluster.watch(
            "fleet-identity",
            KUBE_SYSTEM,
            new Listener() {
              @Override
              public void changed(Change change) {
                onChange.run();
              }

              @Override
              public void recheck() {
                reconnected();
              }
            });
  }

  /** Takes up what the Secret says now; false if that needs a new connection. */
  boolean follow(Metadata member, MemberAccess next) {
    if (!uid.equals(member.uid()) || !access.isSameButForToken(next)) {
      return false;
    }
    if (!access.kubeconfig().equals(next.kubeconfig())) {
      String token = next.joined().orElseThrow().credential().token();
      // One that is being refused would wait out its back-off before it tried the new token.
      if (freshness().state() == Freshness.State.STALE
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

  Freshness freshness() {
    return identity.freshness();
  }

  /** Which cluster answers now, if any does. */
  Optional<String> clusterId() {
    return identity.freshness().isCurrent()
        ? identity.get(HubId.KUBE_SYSTEM).map(RawObject::uid)
        : Optional.empty();
  }

  /** The cluster that it serves; empty until it does. */
  String acceptedId() {
    return acceptedId;
  }

  private void reconnected() {
    if (!acceptedId.isEmpty()) {
      greeter.trigger(Key.of(cluster.name()), "the member answers again, or has stopped");
      wakeRenewer("the member answers again, or has stopped");
    }
    onChange.run();
  }

  /** Starts the watches and the worker, unless they run. */
  MemberWorker serve(
      String clusterId, String hubId, FleetSettings settings, Dispatcher dispatcher) {
    MemberWorker running = worker;
    if (running != null) {
      return running;
    }
    nodes =
        cluster.watch(
            "fleet-nodes",
            NodeProperties.SOURCE,
            new Listener() {
              @Override
              public void changed(Change change) {
                if (!change.initial() && NodeProperties.affectedBy(change)) {
                  recheck();
                }
              }

              @Override
              public void recheck() {
                nodesChanged = true;
                onChange.run();
              }
            });
    running =
        new MemberWorker(
            cluster, access.scope(), hubId, settings, this::isConnected, dispatcher, onChange);
    worker = running;
    acceptedId = clusterId;
    dispatcher.attach(cluster.name(), running);
    // Every start greets every member, and no backlog should pause for that.
    greeter.triggerInBackground(Key.of(cluster.name()), "the member has been accepted");
    wakeRenewer("the member has been accepted");
    return running;
  }

  private boolean isConnected() {
    return greeted && answersAsAccepted();
  }

  private boolean answersAsAccepted() {
    return clusterId().filter(acceptedId::equals).isPresent();
  }

  /** A member that has been away may have been upgraded. */
  private Outcome greet() {
    Outcome outcome = Outcome.done();
    if (answersAsAccepted()) {
      try {
        cluster.refreshApis();
        version = cluster.serverVersion();
      } catch (ApiException e) {
        outcome = Outcome.retry();
      }
      greeted = true;
    }
    requireNonNull(worker).recheck();
    onChange.run();
    return outcome;
  }

  /** Whether the first answers about the version and the Nodes are still to come. */
  boolean isSettling() {
    return !greeted || requireNonNull(nodes).freshness().state() == Freshness.State.SYNCING;
  }

  /** Whether it has ever seen as many orphans as status had, so that fewer is news. */
  boolean hasFoundAll(int orphans, int stored) {
    foundAllOrphans |= orphans >= stored;
    return foundAllOrphans;
  }

  Optional<String> version() {
    return Optional.ofNullable(version);
  }

  /** What the Nodes add up to, if they can be read. */
  Optional<Map<String, String>> properties() {
    if (nodes == null || !nodes.freshness().isCurrent()) {
      return Optional.empty();
    }
    if (nodesChanged) {
      nodesChanged = false;
      properties = NodeProperties.of(nodes.all());
    }
    return Optional.of(properties);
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
