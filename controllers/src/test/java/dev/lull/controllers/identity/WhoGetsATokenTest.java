package dev.lull.controllers.identity;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.lull.Cache;
import dev.lull.Listener;
import dev.lull.controllers.identity.Caller.Response;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WhoGetsATokenTest extends AgentScenario {
  @Test
  void aBoundPodGetsATokenThatIsValidForThatAudienceOnly() throws Exception {
    tenant.grant("reader", "vault, https://sts.example.com/a");
    tenant.pod("web", WEB, "reader");
    Caller web = agent().from(WEB);

    Response response = web.awaitCode(200, VAULT);
    assertThat(response.head()).contains("Cache-Control: no-store");
    assertThat(response.body().propertyNames())
        .containsExactly("access_token", "token_type", "expires_in");
    assertThat(response.body().path("token_type").asString()).isEqualTo("Bearer");
    assertThat(response.body().path("expires_in").asInt()).isBetween(3500, 3600);
    assertThat(userOf(response, "vault")).isEqualTo(user(tenant, "reader"));
    assertThat(userOf(response, "https://sts.example.com/a")).isEmpty();
    assertThat(userOf(response, "https://kubernetes.default.svc")).isEmpty();

    Response other = web.ask("audience=https%3A%2F%2Fsts.example.com%2Fa");
    assertThat(userOf(other, "https://sts.example.com/a")).isEqualTo(user(tenant, "reader"));

    tenant.admin().patch(tenant.path("Identity", "reader"), "spec: {tokenSeconds: 600}");
    Tenant.soon().until(() -> web.ask(VAULT).body().path("expires_in").asInt(0) / 100, n -> n == 5);
  }

  @Test
  void everyDenialLooksTheSame() throws Exception {
    tenant.account("reader", "vault,only-on-the-account");
    tenant.identity("reader", "vault, only-on-the-identity");
    tenant.bind("reader", "reader", "{matchExpressions: [{key: reader, operator: Exists}]}");
    tenant.grant("writer", "vault");
    tenant.identity("orphan", "vault");
    tenant.bind("orphan", "orphan", "{matchLabels: {orphan: 'yes'}}");
    tenant.apply("IdentityException", "debug", "{podSelector: {matchLabels: {debug: 'yes'}}}");
    tenant.pod("web", WEB, "reader");
    tenant.pod("unbound", "127.0.0.21");
    tenant.pod("twin-a", "127.0.0.22", "reader");
    tenant.pod("excepted", "127.0.0.23", "reader", "debug");
    tenant.pod("succeeded", "127.0.0.24", "reader");
    tenant.podStatus("succeeded", "phase: Succeeded");
    tenant.pod("failed", "127.0.0.25", "reader");
    tenant.podStatus("failed", "phase: Failed");
    tenant.pendingPod("host", "hostNetwork: true", "reader");
    tenant.podStatus("host", "{phase: Running, podIP: 127.0.0.26}");
    tenant.pod("no-account", "127.0.0.27", "orphan");
    Tenant neighbour = newTenant();
    neighbour.pod("twin-b", "127.0.0.22");
    neighbour.pod("same-labels", "127.0.0.28", "reader");
    Agent agent = agent();
    agent.from(WEB).awaitCode(200, VAULT);

    Response noSuchPod = agent.from("127.0.0.20").ask(VAULT);
    assertThat(noSuchPod.code()).isEqualTo(403);
    for (int last = 21; last <= 28; last++) {
      assertThat(agent.from("127.0.0." + last).ask(VAULT)).as("%d", last).isEqualTo(noSuchPod);
    }
    for (String query :
        List.of(
            "audience=only-on-the-account",
            "audience=only-on-the-identity",
            "audience=vault,only-on-the-account",
            "audience=vaul",
            VAULT + "&identity=writer",
            VAULT + "&identity=absent")) {
      assertThat(agent.from(WEB).ask(query)).as(query).isEqualTo(noSuchPod);
    }

    neighbour.podStatus("twin-b", "phase: Succeeded");
    agent.from("127.0.0.22").awaitCode(200, VAULT);
  }

  @Test
  void aPodWithSeveralIdentitiesNamesOne() throws Exception {
    tenant.grant("reader", "vault");
    tenant.grant("writer", "vault");
    tenant.bind("again", "reader", "{matchLabels: {reader: 'yes'}}");
    tenant.pod("web", WEB, "reader", "writer");
    tenant.pod("bound-twice", OTHER, "reader");
    Agent agent = agent();

    assertThat(agent.from(WEB).awaitCode(400, VAULT).description()).contains("reader, writer");
    Response writer = agent.from(WEB).awaitCode(200, VAULT + "&identity=writer");
    assertThat(userOf(writer, "vault")).isEqualTo(user(tenant, "writer"));
    assertThat(userOf(agent.from(OTHER).ask(VAULT), "vault")).isEqualTo(user(tenant, "reader"));
  }

  @Test
  void aNewPodInheritsNothingWithANameOrAnAddress() throws Exception {
    tenant.grant("reader", "vault");
    tenant.pod("web", WEB, "reader");
    Agent agent = agent();
    agent.from(WEB).awaitCode(200, VAULT);
    tenant.awaitAssignments("web=reader");

    tenant.delete("Pod", "web");
    tenant.pod("web", WEB);
    // One watch carries all Pods, so once it has shown this one it has shown those before.
    tenant.pod("later", OTHER, "reader");
    agent.from(OTHER).awaitCode(200, VAULT);
    assertThat(agent.from(WEB).ask(VAULT).code()).isEqualTo(403);
    tenant.awaitAssignments("later=reader");

    tenant.grant("writer", "vault");
    tenant.delete("Pod", "later");
    tenant.pod("successor", OTHER, "writer");
    agent.from(OTHER).awaitCode(200, VAULT + "&identity=writer");
    assertThat(agent.from(OTHER).ask(VAULT + "&identity=reader").code()).isEqualTo(403);
  }

  @Test
  void aWithdrawalHoldsAsSoonAsTheCacheShowsItButIssuedTokensLiveOn() throws Exception {
    tenant.grant("reader", "vault");
    tenant.pod("web", WEB, "reader");
    Agent agent = agent();
    Caller web = agent.from(WEB);
    Response issued = web.awaitCode(200, VAULT);
    Cache<IdentityBinding> bindings =
        agent.manager().cluster().watch("test", IdentityBinding.SOURCE, Listener.NONE);

    tenant.delete("IdentityBinding", "reader");
    Tenant.soon().until(() -> bindings.inNamespace(tenant.namespace()).isEmpty());
    assertThat(web.ask(VAULT).code()).isEqualTo(403);
    assertThat(userOf(issued, "vault")).isEqualTo(user(tenant, "reader"));

    tenant.grant("reader", "vault");
    web.awaitCode(200, VAULT);
    tenant.account("reader", "elsewhere");
    web.awaitCode(403, VAULT);

    tenant.delete("ServiceAccount", "reader");
    tenant.account("reader", "vault");
    Response ofTheNewAccount = web.awaitCode(200, VAULT);
    assertThat(ofTheNewAccount.token()).isNotEqualTo(issued.token());
    assertThat(userOf(ofTheNewAccount, "vault")).isEqualTo(user(tenant, "reader"));
  }

  @Test
  void anInitContainerThatOutrunsItsPodsStatusIsAnsweredWhenThatArrives() throws Exception {
    tenant.grant("reader", "vault");
    tenant.pod("other", OTHER, "reader");
    tenant.pendingPod("web", "nodeName: one", "reader");
    Launch launch = new Launch();
    launch.newPodWait = Duration.ofMinutes(5);
    Agent agent = launch.ready();

    try (Socket early = agent.from(WEB).begin(Caller.request(VAULT))) {
      agent.from(OTHER).awaitCode(200, VAULT);
      assertThat(early.getInputStream().available()).isZero();
      tenant.podStatus("web", "{phase: Pending, podIP: " + WEB + "}");
      assertThat(Response.from(early).code()).isEqualTo(200);
    }
  }

  @Test
  void aDualStackPodIsKnownByEitherAddress() throws Exception {
    tenant.grant("reader", "vault");
    tenant.pendingPod("web", "nodeName: one", "reader");
    tenant.podStatus("web", "{podIP: %1$s, podIPs: [{ip: %1$s}, {ip: '::1'}]}".formatted(WEB));
    Launch overSix = new Launch();
    overSix.listen = new InetSocketAddress(InetAddresses.forString("::1"), 0);

    assertThat(userOf(overSix.ready().from("::1").awaitCode(200, VAULT), "vault"))
        .isEqualTo(user(tenant, "reader"));
  }

  @Test
  void aNamespaceWithoutTheRightToRequestTokensIsToldSo() throws Exception {
    tenant.grant("reader", "vault");
    tenant.pod("web", WEB, "reader");
    Launch withoutRoles = new Launch();
    withoutRoles.namespaces = Set.of();

    assertThat(withoutRoles.ready().from(WEB).awaitCode(500, VAULT).description())
        .contains(tenant.namespace(), "--identity-namespaces");
  }

  @Test
  void anUnlistedNamespaceGetsNoTokenEvenFromAnAdministratorsAgent() throws Exception {
    Tenant unlisted = newTenant();
    unlisted.grant("reader", "vault");
    unlisted.pod("web", WEB, "reader");
    Launch asAdministrator = new Launch();
    asAdministrator.route = derived -> cluster.kubeconfig();

    assertThat(asAdministrator.ready().from(WEB).awaitCode(500, VAULT).description())
        .contains(unlisted.namespace(), "--identity-namespaces");
  }

  private static String user(Tenant of, String account) {
    return "system:serviceaccount:" + of.namespace() + ":" + account;
  }

  /** Whom a TokenReview for this audience finds; empty if it refuses the token. */
  private static String userOf(Response response, String audience) {
    return cluster
        .admin()
        .create(
            "/apis/authentication.k8s.io/v1/tokenreviews",
            "spec: {token: '%s', audiences: ['%s']}".formatted(response.token(), audience))
        .at("/status/user/username")
        .asString("");
  }
}
