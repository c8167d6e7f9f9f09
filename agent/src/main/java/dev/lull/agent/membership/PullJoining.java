package dev.lull.agent.membership;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Sets;
import dev.lull.Cluster;
import dev.lull.access.ClusterAccess;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.PullNames;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.HubAccount;
import dev.lull.controllers.fleet.credential.HubCredential;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.credential.Token;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes a cluster a member that pulls. Each step changes only what is missing, so it can be run
 * again. Nothing of the member's kubeconfig reaches the hub.
 */
public final class PullJoining {
  private final Registration registration;
  private final Cluster hub;
  private final MemberAgent agent;
  private final Leaving leaving;
  private final ApiServer server;
  private final Optional<String> route;
  private final Consumer<String> progress;

  /**
   * Refuses a proxy's URL that is unusable.
   *
   * @param server the hub, as the member's agent reaches it
   */
  public PullJoining(Registration registration, ApiServer server, Consumer<String> progress) {
    this.registration = registration;
    this.hub = registration.hub().cluster();
    this.agent = registration.agent();
    this.leaving = new Leaving(registration, progress);
    this.server = server;
    this.route = server.proxyRoute();
    this.progress = progress;
  }

  /**
   * The agent's image.
   *
   * @param usual for a member that has no agent yet, if none is given
   */
  public record Image(Optional<String> given, String usual) {
    /** Refuses what is plainly no image. */
    public Image {
      checkArgument(
          given.orElse(usual).matches("\\w[-\\w.:/@\\[\\]]*"),
          "--image must be like registry.example.com/lull-agent:1.0, not '%s'",
          given.orElse(usual));
    }
  }

  /**
   * Installs the agent. Refuses a cluster that the hub would refuse, before anything is written.
   *
   * @param member with an administrator's rights
   */
  public void install(Cluster member, Grant asked, Map<String, String> labels, Image image)
      throws InterruptedException {
    registration.checkJoinable(labels);
    registration.checkIdentity(member);
    agent.checkRoom(member, other -> hub.getLive(Manifests.MEMBER, Key.of(other)).isPresent());
    Grant grant = complete(asked, registration.pullGrant(Optional.of(member)));
    MemberScope scope = MemberScope.of(grant.namespacesOrAll(), member.apis());
    Optional<Credential> stored =
        member.getLive(Manifests.SECRET, agent.secret()).flatMap(it -> Credential.in(it.tree()));
    String chosen = image.given().or(() -> agent.image(member)).orElse(image.usual());

    ObjectNode secret = admit(grant, scope, stored);
    Namespaces.ensureAgents(member, agent.namespace());
    scope.namespaces().forEach(namespace -> Namespaces.ensure(member, namespace, progress));
    agent.install(member, scope, agent.manifests(grant, scope, secret, chosen));
    describe("member: ", scope, chosen);

    register(labels, grant);
    leaving.endPush(Optional.of(member), /* asAgent= */ false);
  }

  /**
   * Does the hub's part, without an administrator's rights on the member.
   *
   * @param print is given what to apply there, which holds a token
   */
  public void print(
      Grant asked, Map<String, String> labels, Image image, Consumer<List<ObjectNode>> print) {
    registration.checkJoinable(labels);
    Grant earlier = registration.pullGrant(Optional.empty());
    Grant grant = complete(asked, earlier);
    // The member cannot be asked which groups it serves. Most of what is placed is of the hub's.
    MemberScope scope = MemberScope.of(grant.namespacesOrAll(), hub.apis());
    String chosen = image.given().orElse(image.usual());

    List<ObjectNode> manifests = new ArrayList<>();
    manifests.add(Manifests.of(HubId.NAMESPACE, Key.of(agent.namespace())));
    manifests.addAll(agent.manifests(grant, scope, admit(grant, scope, Optional.empty()), chosen));
    print.accept(manifests);
    describe("manifests: ", scope, chosen);
    if (scope.isLimited()) {
      progress.accept("member: those namespaces must exist first, with Pod Security enforced");
    }
    for (String dropped : Sets.difference(earlier.namespacesOrAll(), scope.namespaces())) {
      progress.accept(
          "member: warning: its agent keeps its rights in %s until you delete the Role and RoleBinding %s there"
              .formatted(dropped, agent.role()));
    }

    Optional<Cluster> pushed = leaving.tryConnect();
    register(labels, grant);
    leaving.endPush(pushed, /* asAgent= */ true);
  }

  private Grant complete(Grant asked, Grant earlier) {
    Grant grant =
        asked.orElse(earlier).orElse(leaving.credential().map(Grant::of).orElse(Grant.NONE));
    checkArgument(
        !grant.namespacesOrAll().contains(agent.namespace()),
        "%s holds the member's agent, so leave it out of --namespaces, or give another --member-namespace",
        agent.namespace());
    return grant;
  }

  /**
   * Makes the account on the hub, and returns the member's Secret. A stored token is kept while it
   * is as good as a new one.
   */
  private ObjectNode admit(Grant grant, MemberScope scope, Optional<Credential> stored) {
    HubAccount account = registration.account();
    Duration lifetime = grant.lifetimeOrDefault();
    // A server goes on accepting the token of a deleted account for some seconds.
    boolean intact = account.find(hub).isPresent();
    registration.ensureNamespace();
    account.ensure(hub);
    Token token =
        stored
            .filter(last -> intact && last.lifetime().equals(Optional.of(lifetime)))
            .filter(last -> !last.validity().untilRenewal(lifetime, hub.clock().instant()).isZero())
            .filter(last -> isUsable(last, account))
            .map(last -> new Token(last.token(), last.validity()))
            .orElseGet(() -> Token.request(hub, account.key(), lifetime));
    progress.accept(
        "hub: ServiceAccount %s may read the member's work and write its report; the member's agent must run before %s, to renew its token"
            .formatted(account.key(), token.validity().expires()));
    return HubCredential.manifest(
        agent.namespace(),
        account,
        scope,
        server.kubeconfig(token.text()),
        lifetime,
        token.validity());
  }

  private boolean isUsable(Credential stored, HubAccount account) {
    if (!stored.holdsTokenOf(account.key())) {
      return false;
    }
    String fromHere = server.fromHere().kubeconfig(stored.token());
    try (Cluster asMember = hub.connect("stored", new ClusterAccess.KubeconfigText(fromHere))) {
      asMember.getLive(
          Manifests.SECRET, Key.of(account.namespace(), PullNames.report(account.member())));
      return true;
    } catch (ApiException refused) {
      return false;
    }
  }

  private void describe(String where, MemberScope scope, String image) {
    progress.accept(
        "%sDeployment %s runs %s, with rights in %s"
            .formatted(
                where,
                agent.deployment(),
                image,
                scope.isLimited() ? String.join(", ", scope.namespaces()) : "the whole cluster"));
    progress.accept(
        "%sSecret %s leads to the hub, %s"
            .formatted(
                where,
                agent.secret(),
                route
                    .map(both -> "by the proxy and server " + both)
                    .orElse("at " + server.address())));
    if (route.isEmpty() && server.isLoopback()) {
      progress.accept(
          where + "warning: a Pod cannot reach a loopback address; give another in --hub-server");
    }
  }

  private void register(Map<String, String> labels, Grant grant) {
    Optional<MemberCluster.SecretReference> own =
        registration
            .find()
            .map(member -> member.spec().kubeconfigSecret())
            .filter(
                reference ->
                    leaving.credential().isEmpty()
                        || !reference.name().equals(leaving.secretKey().name()));
    registration.storePulling(labels, grant);
    progress.accept("hub: MemberCluster " + registration.name() + " pulls");
    own.ifPresent(
        reference ->
            progress.accept(
                "hub: warning: join did not make the Secret %s, so delete it and revoke its credential yourself"
                    .formatted(reference.name())));
  }
}
