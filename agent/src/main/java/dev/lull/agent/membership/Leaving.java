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
import dev.lull.controllers.fleet.credential.HubCredential;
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

/**
 * Undoes a join. What shows which cluster the member is goes last, so an interrupted leave can be
 * taken up: the hub's Secret, or the ClusterRole of the member's own agent.
 */
public final class Leaving {
  private final Registration registration;
  private final Hub hub;
  private final FleetSettings settings;
  private final String name;
  private final MemberAgent agent;
  private final Consumer<String> progress;

  /** Does nothing yet. */
  public Leaving(Registration registration, Consumer<String> progress) {
    this.registration = registration;
    this.hub = registration.hub();
    this.settings = registration.settings();
    this.name = registration.name();
    this.agent = registration.agent();
    this.progress = progress;
  }

  /** Fails if the hub knows nothing of such a member. */
  public void checkIsMember() {
    checkState(
        registration.find().isPresent() || secret().isPresent() || registration.hasPulled(),
        "%s is not a member",
        name);
  }

  /** Whether the hub has no way to the member. */
  public boolean pulls() {
    return registration
        .find()
        .map(member -> member.spec().pulls())
        .orElseGet(registration::hasPulled);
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

  /** As {@link #connect}, if {@code join} made those credentials and they work. */
  Optional<Cluster> tryConnect() {
    try {
      return credential().map(any -> connect());
    } catch (Failure outOfReach) {
      return Optional.empty();
    }
  }

  /** Refuses another cluster than the one that is leaving, since it would be cleared instead. */
  public void checkIdentity(Cluster member) throws InterruptedException {
    // The hub has forgotten a pulling member that left without being contacted.
    boolean hasAgent = agent.find(member).isPresent();
    if (!hasAgent) {
      checkIsMember();
    }
    String id = HubId.clusterId(member);
    boolean recognised = hasAgent;
    for (MemberCluster known : hub.members()) {
      String knownId = known.status().clusterId();
      checkArgument(
          knownId.isEmpty() || knownId.equals(id) == known.metadata().name().equals(name),
          "--member-kubeconfig points at another cluster than %s",
          name);
      recognised |= knownId.equals(id);
    }
    // The hub has no id for a member that never connected, or whose leave was interrupted.
    checkArgument(
        recognised || !pulls(),
        "--member-kubeconfig points at a cluster without the agent of %s in %s; give that of %s, or leave the flag out",
        name,
        agent.namespace(),
        name);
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
    boolean hasAgent = !asAgent && agent.find(member).isPresent();
    unregister();
    if (hasAgent) {
      agent.stop(member, progress);
    }
    Optional<Credential> credential = credential();
    MemberScope scope =
        credential.filter(any -> asAgent).map(Credential::scope).orElse(MemberScope.ALL);
    int cleared = Fleet.clearMember(hub.cluster(), settings, member, scope, delete);
    progress.accept(
        "member: %s objects %s"
            .formatted(
                cleared, delete ? "are deleted or released" : "stay, and are no longer Lull's"));
    if (hasAgent) {
      agent.forget(member);
    }
    endPush(Optional.of(member), asAgent);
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
    boolean pulled = pulls();
    unregister();
    progress.accept("member: not contacted, so the placed objects stay");
    if (pulled) {
      progress.accept(
          "member: its agent stops work, or if it is cut off, goes on repairing drift; to remove it and Lull's marks, run this again with --member-kubeconfig");
    }
    endPush(Optional.empty(), /* asAgent= */ false);
  }

  private void sayHowToRevoke(Account account) {
    progress.accept("member: to revoke the account, delete ClusterRoleBinding " + account.name());
  }

  /** Read anew each time, since the agent renews it for as long as the member is registered. */
  private Optional<RawObject> secret() {
    return hub.cluster()
        .getLive(Manifests.SECRET, secretKey())
        .filter(found -> pushCredentialIn(found).isPresent());
  }

  Key secretKey() {
    return Credential.secretOf(settings.namespace(), name);
  }

  /** A hub that pulls from another has a Secret with the name of that of a member called hub. */
  static Optional<Credential> pushCredentialIn(RawObject secret) {
    ObjectNode tree = secret.tree();
    return Credential.in(tree).filter(any -> HubCredential.accountIn(tree).isEmpty());
  }

  Optional<Credential> credential() {
    return secret().flatMap(Leaving::pushCredentialIn);
  }

  private void unregister() {
    boolean pulled = registration.hasPulled();
    // First, or the hub's agent would write the member's work again.
    registration.delete();
    progress.accept("hub: MemberCluster " + name + " is deleted");
    if (pulled) {
      endPull();
    }
  }

  /** Revokes the member's account on the hub. */
  void endPull() {
    registration.account().remove(hub.cluster());
    progress.accept("hub: ServiceAccount " + registration.account().key() + " is revoked");
  }

  /**
   * Revokes the hub's account on the member, or says how to, and deletes its Secret.
   *
   * @param member empty if it is out of reach
   * @param asAgent whether the member was opened by {@link #connect}
   */
  void endPush(Optional<Cluster> member, boolean asAgent) {
    // Read only now, since the agent may have finished a change of accounts meanwhile.
    Optional<Credential> credential = credential();
    if (credential.isPresent() && member.isPresent()) {
      revoke(credential.get(), member.get(), asAgent);
    } else if (credential.isPresent()) {
      sayHowToRevoke(credential.get().account());
      credential.get().retired().forEach(this::sayHowToRevoke);
    }
    clearHub();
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
              Manifests.delete(hub.cluster(), Manifests.SECRET, found.key());
              progress.accept("hub: Secret " + found.key() + " is deleted");
            });
  }
}
