package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.access.ClusterAccess;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.hub.Observer;
import dev.lull.agent.view.FleetView;
import dev.lull.controllers.fleet.api.MemberCluster;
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
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Makes a cluster a member. Each step changes only what is missing, so it can be run again. */
public final class Joining {
  private static final int ATTEMPTS = 3;
  private static final String POD_SECURITY = "pod-security.kubernetes.io/enforce";
  private static final String LABEL_WORD = "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?";

  private final Hub hub;
  private final String name;
  private final Key secret;
  private final Consumer<String> progress;

  /** For the member of this name, whose Secret goes into the agent's namespace. */
  public Joining(Hub hub, String namespace, String name, Consumer<String> progress) {
    checkArgument(
        name.matches("[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?"),
        "A member's name must be 1 to 63 lower-case letters, digits, inner dots and hyphens, not '%s'",
        name);
    this.hub = hub;
    this.name = name;
    this.secret = Credential.secretOf(namespace, name);
    this.progress = progress;
  }

  /**
   * What to give the agent. Each part that is absent stays as an earlier join left it.
   *
   * @param namespaces an empty set for the whole cluster
   */
  public record Grant(Optional<Set<String>> namespaces, Optional<Duration> tokenLifetime) {
    /** Refuses what could not be granted. */
    public Grant {
      for (String namespace : namespaces.orElse(Set.of())) {
        checkArgument(
            namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
            "'%s' is not the name of a namespace",
            namespace);
        checkArgument(
            !namespace.startsWith("kube-"),
            "%s is Kubernetes' own, and rights there reach beyond it; leave it out of --namespaces",
            namespace);
      }
      checkArgument(
          tokenLifetime.map(Credential::isLifetime).orElse(true),
          "--token-lifetime must be from 10m to 720h");
    }
  }

  /**
   * Refuses a cluster that the agent would refuse, before anything is written.
   *
   * @param member with an administrator's rights
   * @param labels added to those that the MemberCluster has
   */
  public void join(Cluster member, MemberServer server, Grant grant, Map<String, String> labels)
      throws InterruptedException {
    labels.forEach(Joining::checkLabel);
    Optional<String> route = server.proxyRoute();
    String hubId = HubId.clusterId(hub.cluster());
    checkIdentity(hubId, HubId.clusterId(member));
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
    register(labels);
    progress.accept("hub: MemberCluster " + name + " refers to that Secret");
  }

  private void storeCredential(
      Cluster member, MemberServer server, Grant grant, String hubId, Optional<String> route) {
    Optional<RawObject> found = hub.cluster().getLive(Manifests.SECRET, secret);
    Optional<Credential> stored = found.flatMap(object -> Credential.in(object.tree()));
    checkState(
        found.isEmpty() || stored.isPresent(),
        "The hub's Secret %s was not made by join; delete it, or choose another name",
        secret);
    Credential credential = credential(member, server, grant, hubId, stored);

    Key namespace = Key.of(secret.namespace());
    if (hub.cluster().getLive(HubId.NAMESPACE, namespace).isEmpty()) {
      hub.cluster().apply(Manifests.of(HubId.NAMESPACE, namespace));
    }
    route.ifPresent(
        allowed -> {
          ObjectNode entry = Json.object();
          entry.putObject("data").put(name, allowed);
          Key routes = ProxyRoutes.keyIn(secret.namespace());
          merge(
              Manifests.CONFIG_MAP,
              routes,
              hub.cluster().getLive(Manifests.CONFIG_MAP, routes),
              entry);
          progress.accept("hub: ConfigMap " + routes + " allows the proxy and server " + allowed);
        });
    ObjectNode written = merge(Manifests.SECRET, secret, found, credential.patch());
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
      Cluster member, MemberServer server, Grant grant, String hubId, Optional<Credential> stored) {
    Set<String> namespaces =
        grant.namespaces().or(() -> stored.map(last -> last.scope().namespaces())).orElse(Set.of());
    Duration lifetime =
        grant
            .tokenLifetime()
            .or(() -> stored.flatMap(Credential::lifetime))
            .orElse(Credential.DEFAULT_LIFETIME);
    MemberScope scope = MemberScope.of(namespaces, member.apis());
    Account account =
        stored
            .filter(last -> last.scope().namespaces().equals(namespaces))
            .map(last -> last.lifetime().isPresent() ? last.account() : last.successor())
            .orElseGet(() -> Account.of(hubId, name, namespaces));
    // A server goes on accepting the token of a deleted account for some seconds.
    boolean intact = account.isIntact(member);
    scope.namespaces().forEach(namespace -> ensureNamespace(member, namespace));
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

  /** Whoever may run a privileged Pod in a namespace owns a node, so a new one allows none. */
  private void ensureNamespace(Cluster member, String namespace) {
    Optional<RawObject> found = member.getLive(HubId.NAMESPACE, Key.of(namespace));
    if (found.isEmpty()) {
      ObjectNode manifest = Manifests.of(HubId.NAMESPACE, Key.of(namespace));
      manifest.withObject("/metadata/labels").put(POD_SECURITY, "baseline");
      member.apply(manifest, ApplyOption.CREATE_ONLY);
      progress.accept("member: Namespace " + namespace + " is made, with baseline Pod Security");
    } else if (!found
        .get()
        .labels()
        .getOrDefault(POD_SECURITY, "")
        .matches("baseline|restricted")) {
      progress.accept(
          "member: warning: a privileged Pod in %s could reach beyond it; label it %s=baseline"
              .formatted(namespace, POD_SECURITY));
    }
  }

  /** Waits until an agent has connected to the member, and returns it as it then is. */
  public FleetView.Member awaitReady(Duration limit) throws InterruptedException {
    Observer observer = new Observer(hub.cluster());
    Cache<MemberCluster> members = observer.watch(Source.of(MemberCluster.class));
    Supplier<FleetView.Member> member =
        () ->
            members
                .get(Key.of(name))
                .map(FleetView::member)
                .orElseThrow(() -> new IllegalStateException("MemberCluster " + name + " is gone"));
    checkState(
        observer.await(limit, () -> member.get().ready()),
        "%s is stored, but is not Ready after %s s: %s",
        name,
        limit.toSeconds(),
        member.get().cause());
    return member.get();
  }

  /** The hub would refuse it too, but only after the member had been written to. */
  private static void checkLabel(String key, String value) {
    checkArgument(
        key.matches("([a-z0-9][-a-z0-9.]{0,252}/)?" + LABEL_WORD)
            && (value.isEmpty() || value.matches(LABEL_WORD)),
        "'%s=%s' is not a label: each side takes up to 63 letters and digits, with '-', '_' or '.' between them",
        key,
        value);
  }

  private void checkIdentity(String hubId, String memberId) throws InterruptedException {
    checkArgument(!memberId.equals(hubId), "The member's kubeconfig points at the hub itself");
    for (MemberCluster other : hub.members()) {
      String otherName = other.metadata().name();
      String otherId = other.status().clusterId();
      if (otherName.equals(name)) {
        checkState(
            otherId.isEmpty() || otherId.equals(memberId),
            "The member %s is another cluster; run 'leave %s' first, or choose another name",
            name,
            name);
      } else {
        checkState(!otherId.equals(memberId), "This cluster has already joined as %s", otherName);
      }
    }
  }

  private boolean isUsable(Credential stored, MemberServer server) {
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

  private void register(Map<String, String> labels) {
    ObjectNode fields = Json.object();
    labels.forEach((key, value) -> fields.withObject("/metadata/labels").put(key, value));
    fields
        .withObject("/spec/kubeconfigSecret")
        .put("name", secret.name())
        .put("key", Credential.ENTRY);
    Key key = Key.of(name);
    merge(Manifests.MEMBER, key, hub.cluster().getLive(Manifests.MEMBER, key), fields);
  }

  /** A patch, not an apply, so that what others or an earlier join have put there stays. */
  @CanIgnoreReturnValue
  private ObjectNode merge(Kind kind, Key key, Optional<RawObject> existing, ObjectNode patch) {
    return existing.isPresent()
        ? hub.cluster().patch(existing.get(), patch).tree()
        : hub.cluster().apply(Manifests.of(kind, key, patch), ApplyOption.CREATE_ONLY);
  }
}
