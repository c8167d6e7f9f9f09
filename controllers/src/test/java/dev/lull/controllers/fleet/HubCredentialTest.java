package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.FleetCrds;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.HubAccount;
import dev.lull.controllers.fleet.credential.HubCredential;
import dev.lull.controllers.fleet.credential.Manifests;
import dev.lull.controllers.fleet.credential.Token;
import dev.lull.controllers.fleet.member.HubConnection;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Reply;
import dev.lull.testkit.Request;
import dev.lull.testkit.TestCluster;
import dev.lull.testkit.contract.SharedOutBackends;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;
import tools.jackson.databind.JsonNode;

/** What a pulling member's token can do on the hub, and how it is renewed and revoked. */
@ParameterizedClass
@ArgumentsSource(SharedOutBackends.class)
class HubCredentialTest {
  private static final Duration LIFETIME = Duration.ofHours(1);
  private static final String SECRET = HubConnection.SECRET;

  @Parameter String backend;

  private final List<TestCluster> clusters = TestCluster.sharedAll("fleet-hub", "fleet-east");
  private final Side hub = inNewNamespace("hub", clusters.get(0));
  private final Side edge = inNewNamespace("edge", clusters.get(1));
  private final HubAccount account = new HubAccount(hub.namespace(), "edge");
  private final String secrets = hub.path("Secret", "");
  private final String leases =
      "/apis/coordination.k8s.io/v1/namespaces/" + hub.namespace() + "/leases";

  private Manager manager;
  private Cluster hubAdmin;
  private Token token;

  private static Side inNewNamespace(String name, TestCluster cluster) {
    return new Side(name, cluster, cluster.admin().newNamespace());
  }

  @BeforeEach
  void join() {
    manager = Agent.builder(backend, edge.cluster().kubeconfig()).start();
    hubAdmin = manager.cluster().connect("admin", hub.cluster().kubeconfig().access());
    for (String member : List.of("edge", "other")) {
      new HubAccount(hub.namespace(), member).ensure(hubAdmin);
      for (String name : List.of(".work-0", ".work-127", ".report")) {
        hub.apply("Secret", member + name, "");
      }
      hubAdmin.apply(Manifests.of(Manifests.LEASE, Key.of(hub.namespace(), member + ".heartbeat")));
    }
    token = Token.request(hubAdmin, account.key(), LIFETIME);
    eventually(() -> assertThat(code("GET " + secrets + "/edge.work-0")).isEqualTo(200));
  }

  @AfterEach
  void close() {
    manager.close();
  }

  @Test
  void itReadsItsOwnWorkAndWritesItsOwnReportAndHeartbeatAndNothingElse() {
    FleetCrds.all().stream().limit(1).forEach(hub.admin()::apply);
    hub.apply("Secret", "lull-hub", "");
    String named = "?fieldSelector=metadata.name%3D";
    String accounts = hub.path("ServiceAccount", "");

    assertThat(
            List.of(
                "GET " + secrets + named + "edge.work-0",
                "GET " + secrets + "/edge.work-127",
                "GET " + secrets + named + "edge.report",
                "PATCH " + secrets + "/edge.report",
                "GET " + leases + named + "edge.heartbeat",
                "PATCH " + leases + "/edge.heartbeat",
                "POST " + accounts + "/edge.member-agent/token"))
        .allSatisfy(request -> assertThat(code(request)).as(request).isIn(200, 201));
    assertThat(
            List.of(
                "GET " + secrets + "/other.work-0",
                "GET " + secrets + named + "other.work-0",
                "GET " + secrets + "/other.report",
                "PATCH " + secrets + "/other.report",
                "PATCH " + leases + "/other.heartbeat",
                "POST " + accounts + "/other.member-agent/token",
                "GET " + secrets,
                "GET " + secrets + "?watch=true&timeoutSeconds=1",
                "GET " + leases,
                "GET /api/v1/secrets" + named + "edge.work-0",
                "GET " + secrets + "/lull-hub",
                "GET /apis/fleet.lull.dev/v1/memberclusters",
                "GET /apis/fleet.lull.dev/v1/memberclusters/edge",
                "PATCH /apis/fleet.lull.dev/v1/memberclusters/edge/status",
                "PATCH " + secrets + "/edge.work-0",
                "PATCH " + accounts + "/edge.member-agent",
                "PUT " + secrets + "/edge.report",
                "POST " + secrets,
                "POST " + leases,
                "DELETE " + secrets + "/edge.report",
                "DELETE " + leases + "/edge.heartbeat"))
        .allSatisfy(request -> assertThat(code(request)).as(request).isEqualTo(403));

    // An apply is a patch that can create, and a Secret of the member's own making could ask the
    // hub for any ServiceAccount's token.
    hub.delete("Secret", "edge.report");
    Reply created =
        send(
            token.text(),
            "PATCH " + secrets + "/edge.report?fieldManager=edge",
            "application/apply-patch+yaml",
            "{apiVersion: v1, kind: Secret, metadata: {name: edge.report}}");
    assertThat(created.code()).isEqualTo(403);

    Set<String> expected = new HashSet<>();
    IntStream.range(0, 128).forEach(part -> expected.add("get secrets edge.work-" + part));
    for (String verb : List.of("get", "list", "watch", "patch")) {
      expected.add(verb + " secrets edge.report");
      expected.add(verb + " leases edge.heartbeat");
    }
    expected.add("list secrets edge.work-0");
    expected.add("watch secrets edge.work-0");
    expected.add("create serviceaccounts/token edge.member-agent");
    hub.apply("ServiceAccount", "anyone", "");
    Set<String> granted = rightsOf(token.text());
    granted.removeAll(rightsOf(hub.cluster().kubeconfig(hub.namespace(), "anyone").token()));
    assertThat(granted).isEqualTo(expected);
  }

  @Test
  void removingTheAccountEndsItsAccessAndLeavesOtherMembersAlone() {
    account.remove(hubAdmin);

    eventually(() -> assertThat(code("GET " + secrets + "/edge.work-0")).isIn(401, 403));
    assertThat(account.find(hubAdmin)).isEmpty();
    assertThat(hub.list("Secret").toString() + hub.admin().list(leases) + hub.list("Role"))
        .doesNotContain("edge.")
        .contains("other.work-0", "other.report", "other.heartbeat", "other.member-agent");
  }

  @Test
  void aRenewalIsOneWriteOnEachSideAndKeepsTheConnection() {
    store(token);
    HubConnection connection = HubConnection.open(manager.cluster(), secret(), () -> {});
    try {
      Cache<RawObject> work =
          connection
              .hub()
              .watch(
                  "test",
                  Source.of(Manifests.SECRET)
                      .inNamespace(connection.namespace())
                      .named("edge.work-0"),
                  Listener.NONE);
      Waiting.patiently().until(() -> work.freshness().isCurrent());
      assertThat(work.all()).hasSize(1);
      eventually(
          () -> assertThat(connection.renewal()).contains(Condition.removed("TokenRenewed")));
      AuditLog onHub = hub.mark();
      AuditLog onEdge = edge.mark();

      makeDue();
      assertThat(connection.follow(secret())).isTrue();
      eventually(() -> assertThat(stored().validity().issued()).isAfter(minutesAgo(10)));

      assertThat(connection.follow(secret())).isTrue();
      assertThat(stored().token()).isNotEqualTo(token.text());
      assertThat(onHub.writes()).extracting(Request::subresource).containsExactly("token");
      assertThat(onEdge.writes()).extracting(Request::name).containsExactly(SECRET);
      onHub.assertNoLists();
      Key last = Key.of(hub.namespace(), "edge.work-127");
      assertThat(connection.hub().getLive(Manifests.SECRET, last)).isPresent();

      hub.delete("RoleBinding", account.key().name());
      eventually(() -> assertThat(code("GET " + secrets + "/edge.work-0")).isEqualTo(403));
      makeDue();
      assertThat(connection.follow(secret())).isTrue();
      eventually(
          () ->
              assertThat(connection.renewal().orElseThrow().message())
                  .contains("is not renewed")
                  .doesNotContain(stored().token()));

      store(Token.request(hubAdmin, account.key(), LIFETIME));
      assertThat(connection.follow(secret())).as("after another join").isFalse();
    } finally {
      connection.close();
    }
  }

  @Test
  void aSecretWrittenByHandIsNotRenewedAndABadOneIsRefusedWithTheCause() {
    edge.apply("Secret", SECRET, "");
    assertRefused("fleet.lull.dev/member");
    edge.patch("Secret", SECRET, "metadata: {annotations: {fleet.lull.dev/member: edge}}");
    assertRefused("has no key 'kubeconfig'");
    String kubeconfig = hub.cluster().kubeconfig().text();
    putKubeconfig(kubeconfig.replace("https://", "http://"));
    assertRefused("must be an https URL");

    putKubeconfig(kubeconfig);
    HubConnection connection = HubConnection.open(manager.cluster(), secret(), () -> {});
    try {
      assertThat(connection.member()).isEqualTo("edge");
      assertThat(connection.namespace()).isEqualTo("lull-system");
      assertThat(connection.scope()).isEqualTo(MemberScope.ALL);
      assertThat(connection.renewal()).contains(Condition.removed("TokenRenewed"));
      assertThat(connection.hub().serverVersion()).startsWith("v1.");
      assertThat(connection.follow(secret())).isTrue();

      edge.patch("Secret", SECRET, "metadata: {annotations: {fleet.lull.dev/namespaces: shop}}");
      assertThat(connection.follow(secret())).isFalse();
    } finally {
      connection.close();
    }
  }

  private void assertRefused(String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HubConnection.open(manager.cluster(), secret(), () -> {}))
        .withMessageContaining(cause);
  }

  private void putKubeconfig(String text) {
    String encoded = Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    edge.patch("Secret", SECRET, "data: {kubeconfig: '" + encoded + "'}");
  }

  private void store(Token next) {
    String kubeconfig = JoinedScenario.json(hub.cluster().kubeconfig().withToken(next.text()));
    edge.admin()
        .apply(
            HubCredential.manifest(
                edge.namespace(), account, MemberScope.ALL, kubeconfig, LIFETIME, next.validity()));
  }

  private void makeDue() {
    edge.patch(
        "Secret",
        SECRET,
        "metadata: {annotations: {fleet.lull.dev/token-issued: '%s'}}".formatted(minutesAgo(30)));
  }

  private static Instant minutesAgo(int minutes) {
    return Instant.now().minus(Duration.ofMinutes(minutes));
  }

  private RawObject secret() {
    return manager
        .cluster()
        .getLive(Manifests.SECRET, Key.of(edge.namespace(), SECRET))
        .orElseThrow();
  }

  private Credential stored() {
    return Credential.in(edge.get("Secret", SECRET)).orElseThrow();
  }

  private int code(String request) {
    String type = request.startsWith("PATCH") ? "application/merge-patch+json" : "application/json";
    return send(token.text(), request, type, request.matches("(GET|DELETE) .*") ? "" : "{}").code();
  }

  private Reply send(String bearer, String request, String type, String body) {
    int space = request.indexOf(' ');
    return hub.admin()
        .request(
            request.substring(0, space),
            request.substring(space + 1),
            Map.of("Authorization", "Bearer " + bearer, "Content-Type", type),
            body);
  }

  /** All that the server says a token may do in the agent's namespace. */
  private Set<String> rightsOf(String bearer) {
    JsonNode rules =
        send(
                bearer,
                "POST /apis/authorization.k8s.io/v1/selfsubjectrulesreviews",
                "application/json",
                "{\"spec\": {\"namespace\": \"" + hub.namespace() + "\"}}")
            .json()
            .at("/status/resourceRules");
    Set<String> rights = new HashSet<>();
    for (JsonNode rule : rules) {
      List<String> names =
          rule.has("resourceNames")
              ? rule.path("resourceNames").valueStream().map(JsonNode::asString).toList()
              : List.of("*");
      for (JsonNode verb : rule.path("verbs")) {
        for (JsonNode resource : rule.path("resources")) {
          names.forEach(
              name -> rights.add(verb.asString() + " " + resource.asString() + " " + name));
        }
      }
    }
    return rights;
  }
}
