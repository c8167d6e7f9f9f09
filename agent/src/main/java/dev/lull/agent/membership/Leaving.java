package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import dev.lull.Cluster;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.hub.Hub;
import dev.lull.controllers.fleet.Fleet;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.Optional;
import java.util.function.Consumer;

/** Undoes {@link Joining}. The hub's Secret goes last, so an interrupted leave can be taken up. */
public final class Leaving {
  private final Hub hub;
  private final FleetSettings settings;
  private final String name;
  private final Consumer<String> progress;
  private final Optional<RawObject> secret;

  /** Fails if the hub knows nothing of such a member. */
  public Leaving(Hub hub, FleetSettings settings, String name, Consumer<String> progress) {
    this.hub = hub;
    this.settings = settings;
    this.name = name;
    this.progress = progress;
    this.secret =
        hub.cluster()
            .getLive(Manifests.SECRET, Joining.secretOf(settings.namespace(), name))
            .filter(found -> Joining.accountOf(found).isPresent());
    checkState(registration().isPresent() || secret.isPresent(), "%s is not a member", name);
  }

  /** Connects with the agent's own credentials. */
  public Cluster connect() {
    try {
      return Fleet.openMember(hub.cluster(), settings, name);
    } catch (ApiException | IllegalArgumentException e) {
      throw new Failure(
          Exit.UNREACHABLE,
          "Cannot reach %s: %s; give --member-kubeconfig, or --force to leave it as it is",
          name,
          e.getMessage());
    }
  }

  /** Refuses another cluster than the one that is leaving, since it would be cleared instead. */
  public void checkIdentity(Cluster member) throws InterruptedException {
    String id = HubId.clusterId(member);
    boolean recognised = false;
    for (MemberCluster known : hub.members()) {
      String knownId = known.status().clusterId();
      checkArgument(
          knownId.isEmpty() || knownId.equals(id) == known.metadata().name().equals(name),
          "--member-kubeconfig points at another cluster than %s",
          name);
      recognised |= knownId.equals(id);
    }
    // The hub has no id for a member that never connected, or whose leave was interrupted.
    Optional<Account> account = secret.flatMap(Joining::accountOf);
    if (!recognised && account.isPresent()) {
      checkArgument(
          account.get().isOn(member),
          "--member-kubeconfig points at a cluster without the account %s; give that of %s, or"
              + " --force if the account is already revoked",
          account.get().key(),
          name);
    }
  }

  /**
   * Stops the agent serving the member, clears it, and removes the account.
   *
   * @param asAgent whether the member was opened by {@link #connect}
   * @param delete whether what Lull created there goes too
   */
  public void leave(Cluster member, boolean asAgent, boolean delete) throws InterruptedException {
    unregister();
    int cleared = Fleet.clearMember(hub.cluster(), settings, member, delete);
    progress.accept(
        "member: %s objects %s"
            .formatted(
                cleared, delete ? "are deleted or released" : "stay, and are no longer Lull's"));
    Optional<Account> account = secret.flatMap(Joining::accountOf);
    if (account.isPresent()) {
      account.get().remove(member, asAgent);
      progress.accept("member: ServiceAccount " + account.get().key() + " is revoked");
    }
    deleteSecret();
  }

  /** Removes the member from the hub without reaching it. */
  public void forget() {
    unregister();
    deleteSecret();
    progress.accept("member: not contacted, so the placed objects stay");
    secret
        .flatMap(Joining::accountOf)
        .ifPresent(
            account ->
                progress.accept(
                    "member: to revoke the account, delete ClusterRoleBinding " + account.name()));
  }

  private Optional<RawObject> registration() {
    return hub.cluster().getLive(Manifests.MEMBER, Key.of(name));
  }

  private void unregister() {
    registration().ifPresent(hub.cluster()::delete);
    progress.accept("hub: MemberCluster " + name + " is deleted");
  }

  private void deleteSecret() {
    secret.ifPresent(
        found -> {
          hub.cluster().delete(found);
          progress.accept("hub: Secret " + found.key() + " is deleted");
        });
  }
}
