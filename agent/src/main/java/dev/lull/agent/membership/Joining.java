package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.Cluster;
import dev.lull.access.ClusterAccess;
import dev.lull.agent.hub.Hub;
import dev.lull.controllers.fleet.credential.Account;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.credential.Token;
import dev.lull.controllers.fleet.member.ProxyRoutes;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes a cluster a member that the hub pushes to. Each step changes only what is missing, so it
 * can be run again.
 */
public final class Joining {
  static final int ATTEMPTS = 3;

  private final Registration registration;
  private final Hub hub;
  private final String name;
  private final Key secret;
  private final Consumer<String> progress;

  /** The member's Secret goes into the agent's namespace. */
  public Joining(Registration registration, Consumer<String> progress) {
    this.registration = registration;
    this.hub = registration.hub();
    this.name = registration.name();
    this.secret = Credential.secretOf(registration.settings().namespace(), name);
    this.progress = progress;
  }

  /**
   * Refuses a cluster that the agent would refuse, before anything is written.
   *
   * @param member with an administrator's rights
   * @param labels added to those that the MemberCluster has
   */
  public void join(Cluster member, ApiServer server, Grant grant, Map<String, String> labels)
      throws InterruptedException {
    registration.checkJoinable(labels);
    Optional<String> route = server.proxyRoute();
    String hubId = HubId.clusterId(hub.cluster());
    registration.checkIdentity(member);
    for (int attempt = 1; ; attempt++) {
      try {
        storeCredential(member, server, grant, hubId, route);
        break;
      } catch (ApiException e) {
        // The agent writes the Secret too, and another join the list of proxies.
        if (e.code() != 409 || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
    // The member's own agent goes first: if it is cut off, it would undo what the hub pushes.
    MemberAgent agent = registration.agent();
    boolean pulled = registration.hasPulled();
    if (agent.find(member).isPresent()) {
      agent.stop(member, progress);
      agent.forget(member);
    }
    registration.storePushed(labels, secret);
    progress.accept("hub: MemberCluster " + name + " refers to that Secret");
    if (pulled) {
      new Leaving(registration, progress).endPull();
    }
  }

  private void storeCredential(
      Cluster member, ApiServer server, Grant grant, String hubId, Optional<String> route) {
    Optional<RawObject> found = hub.cluster().getLive(Manifests.SECRET, secret);
    Optional<Credential> stored = found.flatMap(Leaving::pushCredentialIn);
    checkState(
        found.isEmpty() || stored.isPresent(),
        "The hub's Secret %s was not made by join; delete it, or choose another name",
        secret);
    Credential credential =
        credential(
            member,
            server,
            grant.orElse(
                stored.map(Grant::of).orElseGet(() -> registration.pullGrant(Optional.of(member)))),
            hubId,
            stored);

    registration.ensureNamespace();
    route.ifPresent(
        allowed -> {
          ObjectNode entry = Json.object();
          entry.putObject("data").put(name, allowed);
          Key routes = ProxyRoutes.keyIn(secret.namespace());
          registration.merge(
              Manifests.CONFIG_MAP,
              routes,
              hub.cluster().getLive(Manifests.CONFIG_MAP, routes),
              entry);
          progress.accept("hub: ConfigMap " + routes + " allows the proxy and server " + allowed);
        });
    ObjectNode written = registration.merge(Manifests.SECRET, secret, found, credential.patch());
    progress.accept(
        "hub: Secret %s holds its kubeconfig, for %s; the agent renews the token before %s"
            .formatted(secret, server.address(), credential.validity().expires()));
    if (route.isEmpty()) {
      Leaving.forgetProxy(hub.cluster(), secret.namespace(), name);
    }

    if (!credential.retired().isEmpty()) {
      for (Account account : credential.retired()) {
        account.remove(member);
        progress.accept("member: the earlier ServiceAccount " + account.key() + " is revoked");
      }
      hub.cluster().patch(written, credential.withoutRetired().patch());
    }
  }

  /** Makes the account on the member. A stored token is kept while it is as good as a new one. */
  private Credential credential(
      Cluster member, ApiServer server, Grant grant, String hubId, Optional<Credential> stored) {
    Set<String> namespaces = grant.namespacesOrAll();
    Duration lifetime = grant.lifetimeOrDefault();
    MemberScope scope = MemberScope.of(namespaces, member.apis());
    Account account =
        stored
            .filter(last -> last.scope().namespaces().equals(namespaces))
            .map(last -> last.lifetime().isPresent() ? last.account() : last.successor())
            .orElseGet(() -> Account.of(hubId, name, namespaces));
    // A server goes on accepting the token of a deleted account for some seconds.
    boolean intact = account.isIntact(member);
    scope.namespaces().forEach(namespace -> Namespaces.ensure(member, namespace, progress));
    account.ensure(member, scope);
    progress.accept(
        "member: ServiceAccount %s %s"
            .formatted(
                account.key(),
                scope.isLimited()
                    ? "has rights in " + String.join(", ", scope.namespaces())
                    : "is bound to cluster-admin"));

    Token token =
        stored
            .filter(last -> intact && last.account().equals(account))
            .filter(last -> last.lifetime().equals(Optional.of(lifetime)))
            .filter(
                last -> !last.validity().untilRenewal(lifetime, member.clock().instant()).isZero())
            .filter(last -> isUsable(last, server))
            .map(last -> new Token(last.token(), last.validity()))
            .orElseGet(() -> Token.request(member, account.key(), lifetime));
    List<Account> retired =
        stored.stream()
            .flatMap(
                last -> Stream.concat(Stream.of(last.account()), last.otherAccounts().stream()))
            .filter(other -> !other.equals(account))
            .distinct()
            .toList();
    return new Credential(
        account,
        scope,
        server.kubeconfig(token.text()),
        Optional.of(lifetime),
        token.validity(),
        retired);
  }

  private boolean isUsable(Credential stored, ApiServer server) {
    if (!stored.holdsAccountsToken()
        || !stored.kubeconfig().equals(server.kubeconfig(stored.token()))) {
      return false;
    }
    String fromHere = server.fromHere().kubeconfig(stored.token());
    try (Cluster member =
        hub.cluster().connect("stored", new ClusterAccess.KubeconfigText(fromHere))) {
      return member.getLive(HubId.NAMESPACE, HubId.KUBE_SYSTEM).isPresent();
    } catch (ApiException refusedOrOutOfReach) {
      return false;
    }
  }
}
