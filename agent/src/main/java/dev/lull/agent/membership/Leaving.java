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
import dev.lull.controllers.fleet.credential.Account;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.member.ProxyRoutes;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Undoes {@link Joining}. The hub's Secret goes last, so an interrupted leave can be taken up. */
public final class Leaving {
  private final Hub hub;
  private final FleetSettings settings;
  private final String name;
  private final Consumer<String> progress;

  /** Fails if the hub knows nothing of such a member. */
  public Leaving(Hub hub, FleetSettings settings, String name, Consumer<String> progress) {
    this.hub = hub;
    this.settings = settings;
    this.name = name;
    this.progress = progress;
    checkState(registration().isPresent() || secret().isPresent(), "%s is not a member", name);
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
    Optional<Account> account = credential().map(Credential::account);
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
    Optional<Credential> credential = credential();
    MemberScope scope =
        credential.filter(any -> asAgent).map(Credential::scope).orElse(MemberScope.ALL);
    int cleared = Fleet.clearMember(hub.cluster(), settings, member, scope, delete);
    progress.accept(
        "member: %s objects %s"
            .formatted(
                cleared, delete ? "are deleted or released" : "stay, and are no longer Lull's"));
    // The agent may have finished a change of accounts meanwhile.
    credential().ifPresent(last -> revoke(last, member, asAgent));
    clearHub();
  }

  private void revoke(Credential credential, Cluster member, boolean asAgent) {
    if (asAgent && credential.scope().isLimited()) {
      credential.retired().forEach(this::sayHowToRevoke);
    } else {
      credential.otherAccounts().forEach(other -> other.remove(member));
    }
    if (asAgent) {
      credential.account().removeItself(member, credential.scope());
    } else {
      credential.account().remove(member);
    }
    progress.accept("member: ServiceAccount " + credential.account().key() + " is revoked");
  }

  /** Removes the member from the hub without reaching it. */
  public void forget() {
    unregister();
    Optional<Credential> credential = credential();
    clearHub();
    progress.accept("member: not contacted, so the placed objects stay");
    credential.ifPresent(
        last -> {
          sayHowToRevoke(last.account());
          last.retired().forEach(this::sayHowToRevoke);
        });
  }

  private void sayHowToRevoke(Account account) {
    progress.accept("member: to revoke the account, delete ClusterRoleBinding " + account.name());
  }

  /** Read anew each time, since the agent renews it for as long as the member is registered. */
  private Optional<RawObject> secret() {
    return hub.cluster()
        .getLive(Manifests.SECRET, Credential.secretOf(settings.namespace(), name))
        .filter(found -> Credential.in(found.tree()).isPresent());
  }

  private Optional<Credential> credential() {
    return secret().flatMap(found -> Credential.in(found.tree()));
  }

  private Optional<RawObject> registration() {
    return hub.cluster().getLive(Manifests.MEMBER, Key.of(name));
  }

  private void unregister() {
    registration().ifPresent(hub.cluster()::delete);
    progress.accept("hub: MemberCluster " + name + " is deleted");
  }

  static void forgetProxy(Cluster hub, String namespace, String member) {
    ObjectNode removal = Json.object();
    removal.putObject("data").putNull(member);
    hub.getLive(Manifests.CONFIG_MAP, ProxyRoutes.keyIn(namespace))
        .filter(routes -> routes.tree().path("data").has(member))
        .ifPresent(routes -> hub.patch(routes, removal));
  }

  private void clearHub() {
    forgetProxy(hub.cluster(), settings.namespace(), name);
    secret()
        .ifPresent(
            found -> {
              hub.cluster().delete(found);
              progress.accept("hub: Secret " + found.key() + " is deleted");
            });
  }
}
