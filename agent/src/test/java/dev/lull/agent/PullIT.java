package dev.lull.agent;

import static dev.lull.agent.Scene.EAST;
import static dev.lull.agent.Scene.FLEET;
import static dev.lull.agent.Scene.HUB;
import static dev.lull.agent.Scene.WEST;
import static dev.lull.agent.Scene.page;
import static dev.lull.agent.Scene.patiently;
import static dev.lull.agent.testing.Cli.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.testing.AgentProcess;
import dev.lull.agent.testing.Cli;
import dev.lull.agent.testing.Result;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.model.Json;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Reply;
import dev.lull.testkit.Request;
import dev.lull.testkit.TestCluster;
import dev.lull.testkit.contract.SharedOutBackends;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** West joins as a member that pulls. The test starts its agent, as a kubelet would. */
@ParameterizedClass
@ArgumentsSource(SharedOutBackends.class)
@Timeout(300)
@Tag("long")
class PullIT {
  private static final Path WEST_FILE = WEST.kubeconfig().file();
  private static final String MEMBER = FLEET + "memberclusters/west";
  private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1/";

  @Parameter String backend;

  private Scene scene;
  private Cli lull;

  /** The namespace of the member's agent. */
  private String home = "lull-system";

  @BeforeEach
  void open() {
    scene = new Scene(backend);
    lull = scene.lull;
  }

  @AfterEach
  void close() {
    scene.close();
  }

  @Test
  void aMemberPullsSwitchesToPushAndBackWithNoWriteToWhatIsPlacedAndLeaves() {
    try (AgentProcess hubAgent = scene.agent(scene.leastRights("fleet"))) {
      assertThat(join("--pull").output()).contains("turns Ready once its agent has started");
      assertThat(HUB.admin().get(MEMBER).path("spec").has("kubeconfigSecret")).isFalse();
      assertThat(HUB.admin().find(pushSecret())).isEmpty();
      assertPodIsClosedToIngress();
      String first = hubCredential().token();
      String application;
      AuditLog placed;
      try (AgentProcess pod = startPod()) {
        awaitMember();
        assertThat(
                WEST.admin()
                    .find("/apis/coordination.k8s.io/v1/namespaces/lull-system/leases/lull-member"))
            .isPresent();
        application = scene.place();
        assertThat(WEST.admin().find(page(application))).isPresent();
        placed = requestsAbout(application);

        assertFails(join("--label=tier=edge"), Exit.USAGE, "Give --pull to keep it so");
        assertThat(HUB.admin().find(pushSecret())).isEmpty();
        assertThat(join("--push").output()).contains("west is Ready");
        assertThat(pod.log().toString() + hubAgent.log()).doesNotContain(first);
      }
      assertAgentIsGone();
      patiently()
          .until(() -> Set.of(401, 403).contains(code(HUB, first, hubSecrets() + "/west.report")));
      assertThat(HUB.admin().find(hubAccount())).isEmpty();
      scene.awaitReady(application);
      Credential pushed = Credential.in(HUB.admin().get(pushSecret())).orElseThrow();

      join("--pull").output();
      assertThat(HUB.admin().find(pushSecret())).isEmpty();
      patiently().until(() -> code(WEST, pushed.token(), page(application)) != 200);
      placed.assertNoWrites();

      assertFails(
          lull.run("leave", "west", "--objects", "delete"), Exit.USAGE, "--member-kubeconfig");
      leave("keep").output();
      assertAgentIsGone();
      assertThat(WEST.admin().get(page(application)).at("/metadata/labels").toString())
          .doesNotContain("lull.dev");
      assertThat(HUB.admin().find(hubAccount())).isEmpty();
    }
  }

  @Test
  @Tag("long")
  void aMembersOwnAgentTakesOverWhatWasPushedAndWritesOnlyTheNextEdit() {
    try (AgentProcess hubAgent = scene.agent(scene.leastRights("fleet"))) {
      join().output();
      String application = scene.place();
      AuditLog placed = requestsAbout(application);

      join("--pull").output();
      try (AgentProcess pod = startPod()) {
        HUB.admin().patch(page(application), "data: {text: closed}");
        awaitText(application, "closed");
        scene.awaitReady(application);
        assertThat(placed.writes())
            .extracting(Request::verb, Request::name, Request::user)
            .containsExactly(
                tuple("patch", "page", "system:serviceaccount:lull-system:lull-member"));

        String token = hubCredential().token();
        leave("delete").output();
        assertThat(pod.log().toString() + hubAgent.log()).doesNotContain(token);
      }
      assertAgentIsGone();
      assertThat(WEST.admin().find(page(application))).isEmpty();
    }
  }

  @Test
  @Tag("long")
  void joiningAgainWritesNothingAndKeepsWhatWasGrantedAndAWrongJoinIsRefused() {
    home = "home-" + scene.namespace;
    String shop = "shop-" + scene.namespace;
    join(
            "--pull",
            "--member-namespace=" + home,
            "--namespaces=" + shop,
            "--token-lifetime=2h",
            "--image=example.com/lull:1")
        .output();
    Credential credential = hubCredential();
    assertThat(Duration.between(credential.validity().issued(), credential.validity().expires()))
        .hasHours(2);
    assertPodIsRestricted();
    List<AuditLog> logs = Stream.of(HUB, EAST, WEST).map(each -> each.audit().mark()).toList();

    assertThat(join("--pull").output()).contains("runs example.com/lull:1, with rights in " + shop);
    assertFails(join("--pull", "--namespaces", home), Exit.USAGE, "holds the member's agent");
    assertFails(join("--pull", "--member-namespace=other"), Exit.USAGE, "is in the namespace");
    assertFails(join("--pull", "--hub-server=http://127.0.0.1"), Exit.USAGE, "must be https");
    assertFails(join("--pull", "--hub-proxy=127.0.0.1:1"), Exit.USAGE, "http://");
    Object[] again = {
      "join", "twin", "--pull", "--member-kubeconfig", WEST_FILE, "--member-namespace", home
    };
    assertFails(lull.run(again), Exit.FAILED, "already joined as west");
    assertFails(
        lull.variables(Map.of("LULL_NAMESPACE", "another")).run(again), Exit.FAILED, "another hub");
    assertFails(
        lull.run(
            "leave", "west", "--objects=keep", "--member-kubeconfig", EAST.kubeconfig().file()),
        Exit.USAGE,
        "without the agent of west");
    logs.forEach(AuditLog::assertNoWrites);

    join("--push", "--timeout=0").output();
    assertThat(Credential.in(HUB.admin().get(pushSecret())).orElseThrow().scope())
        .as("a switch of mode widens nothing")
        .isEqualTo(credential.scope());
    assertThat(WEST.admin().find(RBAC + "namespaces/" + shop + "/roles/lull-member." + home))
        .isEmpty();
    assertAgentIsGone();
    assertThat(lull.run("join", "west", "--pull", "--print-manifests").err())
        .contains("with rights in " + shop);
    assertThat(HUB.admin().find(pushSecret())).isEmpty();
  }

  @Test
  @Tag("long")
  void printedManifestsMakeALimitedMemberThatPullsThroughAProxyRenewsIsMendedAndLeaves(
      @TempDir Path folder) throws IOException {
    home = "home-" + scene.namespace;
    String application = Scene.application();
    WEST.admin().apply("{apiVersion: v1, kind: Namespace, metadata: {name: " + application + "}}");
    AuditLog byAgent = WEST.audit().mark().where(it -> it.user().endsWith(home + ":lull-member"));
    try (AgentProcess hubAgent = scene.agent(scene.leastRights("fleet"));
        Relay proxy = Relay.tcp(HUB)) {
      Object[] print = {
        "join",
        "west",
        "--pull",
        "--print-manifests",
        "--member-namespace=" + home,
        "--hub-proxy=" + proxy.proxyUrl()
      };
      Result printed =
          lull.run(
              Stream.concat(Stream.of(print), Stream.of("--namespaces", application)).toArray());
      applyOnWest(folder, printed);
      assertThat(printed.err()).doesNotContain(hubCredential().token());
      try (AgentProcess pod = startPod()) {
        awaitMember();
        HUB.admin().apply(Scene.placement(application));
        awaitText(application, "open");
        assertThat(proxy.connections()).isPositive();

        String due = hubCredential().token();
        WEST.admin()
            .patch(
                hubKubeconfig(),
                "metadata: {annotations: {fleet.lull.dev/token-issued: '%s'}}"
                    .formatted(Instant.now().minus(Duration.ofHours(9))));
        patiently().until(() -> !hubCredential().token().equals(due));

        // The hub refuses a revoked token as it does an expired one.
        String revoked = hubCredential().token();
        HUB.admin().delete(hubAccount());
        patiently().until(() -> code(HUB, revoked, hubSecrets() + "/west.report") == 401);
        applyOnWest(folder, lull.run(print));
        HUB.admin().patch(page(application), "data: {text: closed}");
        awaitText(application, "closed");
        scene.awaitReady(application);
        assertThat(hubCredential().scope().namespaces()).containsExactly(application);
        assertThat(byAgent.requests()).extracting(Request::code).doesNotContain(401, 403);
        String own = WEST.kubeconfig(home, "lull-member").token();
        assertThat(code(WEST, own, "/api/v1/namespaces/default/secrets")).isEqualTo(403);

        String last = hubCredential().token();
        assertThat(lull.run("leave", "west", "--objects", "keep").output())
            .contains("again with --member-kubeconfig");
        patiently().until(() -> code(HUB, last, hubSecrets() + "/west.report") == 401);
        assertThat(WEST.admin().find(page(application))).isPresent();

        leave("delete", "--member-namespace", home).output();
        assertThat(pod.log().toString() + hubAgent.log()).doesNotContain(due, revoked, last);
      }
      assertThat(WEST.admin().find(page(application))).isEmpty();
      assertAgentIsGone();
    }
  }

  private static AuditLog requestsAbout(String application) {
    return WEST.audit()
        .mark()
        .where(it -> it.namespace().equals(application) || it.name().equals(application));
  }

  private Result join(Object... flags) {
    return lull.run(
        Stream.concat(Stream.of("join", "west", "--member-kubeconfig", WEST_FILE), Stream.of(flags))
            .toArray());
  }

  private Result leave(String objects, Object... flags) {
    return lull.run(
        Stream.concat(
                Stream.of("leave", "west", "--objects", objects, "--member-kubeconfig", WEST_FILE),
                Stream.of(flags))
            .toArray());
  }

  private static void applyOnWest(Path folder, Result printed) throws IOException {
    Path file = Files.writeString(folder.resolve("west.yaml"), printed.output());
    WEST.kubectl("apply", "--server-side", "--force-conflicts", "-f", file.toString());
  }

  /** With the Deployment's arguments and ServiceAccount, but on loopback. */
  private AgentProcess startPod() {
    JsonNode pod = WEST.admin().get(deployment()).at("/spec/template/spec");
    return scene.agent(
        WEST.kubeconfig(home, pod.path("serviceAccountName").asString()),
        pod.at("/containers/0/args")
            .valueStream()
            .skip(1)
            .map(JsonNode::asString)
            .filter(argument -> !argument.startsWith("--http="))
            .toArray());
  }

  private void assertPodIsRestricted() {
    WEST.admin()
        .patch(
            "/api/v1/namespaces/" + home,
            "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
    ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
    pod.putObject("metadata").put("name", "trial");
    pod.set("spec", WEST.admin().get(deployment()).at("/spec/template/spec"));
    patiently()
        .untilAsserted(
            () -> {
              Reply reply =
                  WEST.admin()
                      .request(
                          "POST",
                          "/api/v1/namespaces/" + home + "/pods?dryRun=All",
                          Map.of("Content-Type", "application/json"),
                          pod.toString());
              assertThat(reply.code()).as(reply.body()).isEqualTo(201);
            });
  }

  private void assertPodIsClosedToIngress() {
    JsonNode policy = WEST.admin().get(networkPolicy()).path("spec");
    assertThat(policy.at("/podSelector/matchLabels"))
        .isEqualTo(WEST.admin().get(deployment()).at("/spec/template/metadata/labels"));
    assertThat(policy.path("policyTypes")).map(JsonNode::asString).containsExactly("Ingress");
    assertThat(policy.has("ingress")).isFalse();
  }

  private void assertAgentIsGone() {
    assertThat(
            List.of(
                deployment(),
                networkPolicy(),
                hubKubeconfig(),
                "/api/v1/namespaces/" + home + "/serviceaccounts/lull-member",
                RBAC + "clusterroles/lull-member." + home,
                RBAC + "clusterrolebindings/lull-member." + home))
        .allSatisfy(path -> assertThat(WEST.admin().find(path)).as(path).isEmpty());
    assertThat(WEST.admin().list("/api/v1/namespaces/" + home + "/secrets")).isEmpty();
  }

  private static void awaitMember() {
    HUB.kubectl("wait", "--for=condition=Ready", "--timeout=100s", "member/west");
  }

  private static void awaitText(String application, String text) {
    patiently()
        .untilAsserted(
            () ->
                assertThat(
                        WEST.admin()
                            .find(page(application))
                            .map(it -> it.at("/data/text").asString()))
                    .contains(text));
  }

  private static int code(TestCluster cluster, String token, String path) {
    return cluster
        .admin()
        .request("GET", path, Map.of("Authorization", "Bearer " + token), "")
        .code();
  }

  private Credential hubCredential() {
    return Credential.in(WEST.admin().get(hubKubeconfig())).orElseThrow();
  }

  private String hubKubeconfig() {
    return "/api/v1/namespaces/" + home + "/secrets/hub-kubeconfig";
  }

  private String deployment() {
    return "/apis/apps/v1/namespaces/" + home + "/deployments/lull-member";
  }

  private String networkPolicy() {
    return "/apis/networking.k8s.io/v1/namespaces/" + home + "/networkpolicies/lull-member";
  }

  private String hubSecrets() {
    return "/api/v1/namespaces/" + scene.namespace + "/secrets";
  }

  private String pushSecret() {
    return hubSecrets() + "/west-kubeconfig";
  }

  private String hubAccount() {
    return "/api/v1/namespaces/" + scene.namespace + "/serviceaccounts/west.member-agent";
  }
}
