package dev.lull.controllers.fleet.member;

import static java.util.Objects.requireNonNull;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.sync.Dispatcher;
import dev.lull.controllers.fleet.sync.MemberWorker;
import dev.lull.model.ApiException;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A member as the process that writes to it sees it: the hub's agent, or the member's own. At first
 * it only watches the namespace {@code kube-system}, which tells both that the member answers and
 * which cluster it is, with no polling. Once that cluster is accepted, it is {@link #serve served}.
 *
 * <p>No call waits on the member.
 */
public final class ServedMember {
  static final Source<RawObject> KUBE_SYSTEM =
      Source.of(HubId.NAMESPACE).where("metadata.name", HubId.KUBE_SYSTEM.name()).metadataOnly();

  private final Cluster cluster;
  private final Runnable onChange;
  private final Runnable onAnswer;
  private final Loop greeter;
  private final Cache<RawObject> identity;

  private volatile String acceptedId = "";
  private volatile @Nullable MemberWorker worker;
  private volatile @Nullable String version;
  private volatile boolean greeted;
  private volatile @Nullable Cache<RawObject> nodes;
  private volatile boolean nodesChanged = true;
  private Map<String, String> properties = Map.of();

  /**
   * Starts watching, until the cluster closes.
   *
   * @param onChange hears when the MemberCluster's status may need to change
   * @param onAnswer hears when the accepted cluster answers again, or has stopped
   */
  public ServedMember(Cluster cluster, Runnable onChange, Runnable onAnswer) {
    this.cluster = cluster;
    this.onChange = onChange;
    this.onAnswer = onAnswer;
    greeter = cluster.loop("fleet-greeting", 1, key -> greet());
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

  Freshness freshness() {
    return identity.freshness();
  }

  /** Which cluster answers now, if any does. */
  public Optional<String> clusterId() {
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
      onAnswer.run();
    }
    onChange.run();
  }

  /** Empty until it is served. */
  public Optional<MemberWorker> worker() {
    return Optional.ofNullable(worker);
  }

  /** Starts the watches and the worker. Call it once. */
  public MemberWorker serve(
      String clusterId,
      MemberScope scope,
      String hubId,
      FleetSettings settings,
      Dispatcher dispatcher) {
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
    MemberWorker running =
        new MemberWorker(cluster, scope, hubId, settings, this::isConnected, dispatcher, onChange);
    worker = running;
    acceptedId = clusterId;
    dispatcher.attach(cluster.name(), running);
    // Every start greets every member, and no backlog should pause for that.
    greeter.triggerInBackground(Key.of(cluster.name()), "the member has been accepted");
    onAnswer.run();
    return running;
  }

  private boolean isConnected() {
    return greeted && answersAsAccepted();
  }

  boolean answersAsAccepted() {
    return clusterId().filter(acceptedId::equals).isPresent();
  }

  /** A member that has been away may have been upgraded. */
  private Outcome greet() {
    Outcome outcome = Outcome.done();
    if (answersAsAccepted()) {
      try {
        // At the first greeting the catalog is as new as the connection.
        if (greeted || cluster.apis().failure().isPresent()) {
          cluster.refreshApis();
        }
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
  public boolean isSettling() {
    Cache<RawObject> watched = nodes;
    return watched == null || !greeted || watched.freshness().state() == Freshness.State.SYNCING;
  }

  /** Of Kubernetes. */
  public Optional<String> version() {
    return Optional.ofNullable(version);
  }

  /** What the Nodes add up to, if they can be read. For one thread at a time. */
  public Optional<Map<String, String>> properties() {
    Cache<RawObject> watched = nodes;
    if (watched == null || !watched.freshness().isCurrent()) {
      return Optional.empty();
    }
    if (nodesChanged) {
      nodesChanged = false;
      properties = NodeProperties.of(watched.all());
    }
    return Optional.of(properties);
  }
}
