package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.access.ClusterAccess;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.hub.Observer;
import dev.lull.agent.view.FleetView;
import dev.lull.controllers.fleet.api.FleetApi;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/** Makes a cluster a member. Each step changes only what is missing, so it can be run again. */
public final class Joining {
  /** On the hub's Secret: says that {@code join} made it, and names the account on the member. */
  static final String ACCOUNT_ANNOTATION = FleetApi.GROUP + "/account";

  static final String ENTRY = "kubeconfig";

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
    this.secret = secretOf(namespace, name);
    this.progress = progress;
  }

  static Key secretOf(String namespace, String member) {
    return Key.of(namespace, member + "-kubeconfig");
  }

  /** The account that a Secret's kubeconfig is for, if {@code join} made it. */
  static Optional<Account> accountOf(RawObject secret) {
    return secret
        .tree()
        .at("/metadata/annotations")
        .path(ACCOUNT_ANNOTATION)
        .stringValueOpt()
        .map(Account::new);
  }

  /**
   * Refuses a cluster that the agent would refuse, before anything is written.
   *
   * @param member with an administrator's rights
   * @param labels added to those that the MemberCluster has
   */
  public void join(Cluster member, MemberServer server, Map<String, String> labels)
      throws InterruptedException {
    labels.forEach(Joining::checkLabel);
    String hubId = HubId.clusterId(hub.cluster());
    checkIdentity(hubId, HubId.clusterId(member));
    Optional<RawObject> stored = hub.cluster().getLive(Manifests.SECRET, secret);
    checkState(
        stored.isEmpty() || accountOf(stored.get()).isPresent(),
        "The hub's Secret %s was not made by join; delete it, or choose another name",
        secret);

    Account account = stored.flatMap(Joining::accountOf).orElseGet(() -> Account.of(hubId, name));
    account.ensure(member);
    progress.accept("member: ServiceAccount " + account.key() + " is bound to cluster-admin");

    String kubeconfig = stored.map(found -> Manifests.entry(found, ENTRY)).orElse("");
    if (!isUsable(kubeconfig, server)) {
      kubeconfig = server.kubeconfig(account.newToken(member));
    }
    store(kubeconfig, account);
    progress.accept("hub: Secret " + secret + " holds its kubeconfig, for " + server.address());

    register(labels);
    progress.accept("hub: MemberCluster " + name + " refers to that Secret");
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

  /** A stored token is kept unless the server has changed, or refuses it. */
  private boolean isUsable(String kubeconfig, MemberServer server) {
    String token = MemberServer.tokenOf(kubeconfig);
    if (!kubeconfig.equals(server.kubeconfig(token))) {
      return false;
    }
    String fromHere = server.fromHere().kubeconfig(token);
    try (Cluster member =
        hub.cluster().connect("stored", new ClusterAccess.KubeconfigText(fromHere))) {
      return member.getLive(HubId.NAMESPACE, HubId.KUBE_SYSTEM).isPresent();
    } catch (ApiException refusedOrOutOfReach) {
      return false;
    }
  }

  private void store(String kubeconfig, Account account) {
    Key namespace = Key.of(secret.namespace());
    if (hub.cluster().getLive(HubId.NAMESPACE, namespace).isEmpty()) {
      hub.cluster().apply(Manifests.of(HubId.NAMESPACE, namespace));
    }
    ObjectNode manifest = Manifests.of(Manifests.SECRET, secret);
    manifest.withObject("/metadata/annotations").put(ACCOUNT_ANNOTATION, account.name());
    manifest
        .putObject("data")
        .put(ENTRY, Base64.getEncoder().encodeToString(kubeconfig.getBytes(UTF_8)));
    hub.cluster().apply(manifest);
  }

  /** A patch, not an apply, so that labels from an earlier join stay. */
  private void register(Map<String, String> labels) {
    ObjectNode manifest = Manifests.of(Manifests.MEMBER, Key.of(name));
    labels.forEach((key, value) -> manifest.withObject("/metadata/labels").put(key, value));
    manifest.withObject("/spec/kubeconfigSecret").put("name", secret.name()).put("key", ENTRY);
    hub.cluster()
        .getLive(Manifests.MEMBER, Key.of(name))
        .ifPresentOrElse(
            existing -> hub.cluster().patch(existing, manifest),
            () -> hub.cluster().apply(manifest, ApplyOption.CREATE_ONLY));
  }
}
