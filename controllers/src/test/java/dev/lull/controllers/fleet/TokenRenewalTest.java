package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Manager;
import dev.lull.controllers.fleet.credential.Account;
import dev.lull.controllers.fleet.credential.Credential;
import dev.lull.controllers.fleet.credential.Validity;
import dev.lull.model.Condition;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The agent keeps the tokens that {@code join} made short-lived, and leaves all others alone. */
class TokenRenewalTest extends JoinedScenario {
  private static final String NODES = "/api/v1/nodes";

  private final Account endless = new Account("lull-" + namespace);

  @Test
  void anEndlessTokenIsReplacedAndRevokedAndARenewalIsOneWriteOnEachSide() throws IOException {
    String first = storeEndless(SECRET, east.cluster().kubeconfig());
    useSecret(SECRET);
    awaitMoved();
    eventually(() -> assertThat(codeFor(first, NODES)).isIn(401, 403));
    hub.putConfig("config", "1");
    place(ON_EAST, "ConfigMap").awaitReady();
    awaitRest();
    Credential before = stored();
    List<AuditLog> logs = markAll();

    makeDue();
    eventually(() -> assertThat(stored().token()).isNotEqualTo(before.token()));
    awaitRest();

    assertThat(logs.get(0).writes()).extracting(Request::name).containsExactly(SECRET);
    assertThat(logs.get(1).requests()).extracting(Request::subresource).containsExactly("token");
    logs.forEach(AuditLog::assertNoLists);
    assertThat(filesWith(before.token())).isEmpty();
    String token = stored().token();
    assertThat(filesWith(token))
        .singleElement()
        .satisfies(
            file ->
                assertThat(Files.getPosixFilePermissions(file.getParent()))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------")));
    east.delete("ConfigMap", "config");
    east.awaitConfig("config", "1");

    assertRestartWritesNothing();
    assertThat(filesWith(token)).hasSize(1);
  }

  @Test
  @Tag("long")
  void aMoveThatIsCutShortAtEachStepLeavesAWorkingTokenAndIsFinishedAfterARestart() {
    Relay toHub = relayTo(hub);
    Relay toEast = relayTo(east);
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    Rule noToken = toEast.on(Match.path(".*/token")).inject(Fault.status(403, "no token"));
    Rule noStore = toHub.on(Match.write("secrets")).inject(Fault.status(403, "no store"));
    Rule noRemoval =
        toEast
            .on(Match.method("DELETE").and(Match.resource("clusterrolebindings")))
            .inject(Fault.status(403, "no removal"));
    String first = storeEndless(SECRET, toEast.kubeconfig());
    useSecret(SECRET);
    AuditLog log = east.mark().where(request -> request.namespace().equals(namespace));

    List<Rule> faults = List.of(noToken, noStore, noRemoval);
    List<String> causes = List.of("no token", SECRET + " was refused", "no removal");
    for (int step = 0; step < faults.size(); step++) {
      restart(toHub.kubeconfig(), settings -> {});
      hub.awaitCondition("MemberCluster", "east", "TokenRenewed", "False", causes.get(step));
      assertThat(testbed.statusOf("east").ready()).isTrue();
      stop();
      assertThat(codeFor(stored().token(), NODES)).isEqualTo(200);
      faults.get(step).close();
    }
    restart();

    awaitMoved();
    eventually(
        () ->
            assertThat(testbed.statusOf("east").conditions())
                .extracting(Condition::type)
                .containsExactly("Ready"));
    eventually(() -> assertThat(codeFor(first, NODES)).isEqualTo(401));
    placed.awaitReady();
    log.assertNoWrites();
    assertThat(hub.in("default").list("Event").toString())
        .contains("RenewalFailed")
        .doesNotContain(first, stored().token());
  }

  @Test
  @Tag("long")
  void aSecretThatJoinDidNotMakeOrThatHoldsAnotherKubeconfigNowIsNotTouched() {
    storeEndless("copy", east.cluster().kubeconfig());
    storeEndless(SECRET, east.cluster().kubeconfig());
    system.patch("Secret", SECRET, "metadata: {annotations: null}");
    List<AuditLog> logs = markAll();

    for (String secret : List.of("copy", SECRET)) {
      useSecret(secret);
      testbed.awaitSeen("MemberCluster");
      awaitRest();
    }
    String theirs = json(east.cluster().kubeconfig("default", "own"));
    system.patch(
        "Secret",
        SECRET,
        "{metadata: {annotations: {fleet.lull.dev/account: %s}}, data: {kubeconfig: '%s'}}"
            .formatted(endless.name(), encode(theirs)));
    eventually(() -> assertThat(logs.get(1).requests()).anyMatch(it -> it.user().endsWith(":own")));
    testbed.agent().awaitIdle();

    logs.get(0).where(request -> request.resource().equals("secrets")).assertNoWrites();
    logs.get(1).assertNoWrites();
    system.delete("Secret", "copy");
  }

  @Test
  @Tag("long")
  void afterALongOutageTheMemberKeepsItsObjectsAndStatusSaysToJoinAgain() throws IOException {
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    Credential lost = grant(east.cluster().kubeconfig());
    // No server issues a token for under ten minutes, and it refuses this one just as it would
    // then.
    east.in("kube-system").delete("ServiceAccount", lost.account().name());
    stop();
    AuditLog log = east.mark().where(request -> request.namespace().equals(namespace));
    store(lost);
    restart(settings -> settings.connectDeadline = Duration.ofSeconds(1));
    testbed.awaitMember("east", "Unreachable", "refuses its token; run lull join again");

    Instant end = Instant.now().minusSeconds(60);
    Validity over = new Validity(end.minus(Credential.DEFAULT_LIFETIME), end);
    store(
        new Credential(
            lost.account(), lost.scope(), lost.kubeconfig(), lost.lifetime(), over, List.of()));
    testbed.awaitMember("east", "TokenExpired", end + "; run lull join again");

    store(grant(east.cluster().kubeconfig()));
    testbed.awaitMember("east", "Connected", "");
    placed.awaitReady();
    log.assertNoWrites();
    stop();
    assertThat(filesWith(lost.token())).isEmpty();
    assertThat(filesWith(stored().token())).isEmpty();
  }

  @Test
  @Tag("long")
  void aStandbyRenewsNothingUntilItLeads() {
    Credential credential = grant(east.cluster().kubeconfig());
    stop();
    store(credential);
    makeDue();
    AuditLog tokens = east.mark().where(request -> request.subresource().equals("token"));
    Manager.Builder replica = replica();
    Fleet.controllers(new Agent.Settings().build()).forEach(replica::add);

    Manager holder = replica().start();
    try {
      Waiting.patiently().until(() -> holder.health().leading());
      try (Manager standby = replica.start()) {
        Waiting.patiently().during(Duration.ofSeconds(1)).until(() -> standby.health().ready());
        tokens.assertNoWrites();

        holder.close();
        eventually(() -> assertThat(stored().token()).isNotEqualTo(credential.token()));
      }
    } finally {
      holder.close();
    }
    assertThat(tokens.writes()).hasSize(1);
  }

  private Manager.Builder replica() {
    return Agent.builder(backend, hub.cluster().kubeconfig()).leaderElection(namespace, "lull");
  }

  /** What {@code join} made before tokens were renewed. Returns the token. */
  private String storeEndless(String secret, Kubeconfig route) {
    Side kubeSystem = east.in("kube-system");
    kubeSystem.apply("ServiceAccount", endless.name(), "");
    kubeSystem.apply(
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: %1$s, annotations: {kubernetes.io/service-account.name: %1$s}}
        type: kubernetes.io/service-account-token
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: %1$s}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
        subjects: [{kind: ServiceAccount, namespace: kube-system, name: %1$s}]
        """
            .formatted(endless.name()));
    String token =
        east.admin()
            .create(
                kubeSystem.path("ServiceAccount", endless.name()) + "/token",
                "spec: {expirationSeconds: 3153600000}")
            .at("/status/token")
            .asString();
    system.apply(
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: %s, annotations: {fleet.lull.dev/account: %s}}
        data: {kubeconfig: '%s'}
        """
            .formatted(secret, endless.name(), encode(json(route.withToken(token)))));
    return token;
  }

  private void awaitMoved() {
    eventually(
        () -> {
          assertThat(stored().account()).isNotEqualTo(endless);
          assertThat(stored().retired()).isEmpty();
        });
    Validity validity = stored().validity();
    assertThat(Duration.between(validity.issued(), validity.expires())).hasHours(24);
    assertThat(east.in("kube-system").has("ServiceAccount", endless.name())).isFalse();
    assertThat(east.in("kube-system").has("Secret", endless.name())).isFalse();
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static List<Path> filesWith(String token) throws IOException {
    try (Stream<Path> folders = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
      return folders
          .filter(folder -> folder.getFileName().toString().startsWith("lull-token-"))
          .map(folder -> folder.resolve("token"))
          .filter(file -> holds(file, token))
          .toList();
    }
  }

  private static boolean holds(Path file, String token) {
    try {
      return Files.readString(file).equals(token);
    } catch (IOException goneOrAnothers) {
      return false;
    }
  }
}
