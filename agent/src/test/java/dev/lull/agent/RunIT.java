package dev.lull.agent;

import static dev.lull.agent.Scene.EAST;
import static dev.lull.agent.Scene.HUB;
import static dev.lull.agent.Scene.json;
import static dev.lull.agent.Scene.patiently;
import static dev.lull.agent.testing.Cli.assertFails;
import static dev.lull.agent.testing.Http.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.testing.AgentProcess;
import dev.lull.agent.testing.Cli;
import dev.lull.agent.testing.Result;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.Rule;
import dev.lull.testkit.contract.SharedOutBackends;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;

/** The life of {@code run}, mostly as the packaged jar in a process of its own. */
@ParameterizedClass
@ArgumentsSource(SharedOutBackends.class)
@Timeout(300)
class RunIT {
  private final Scene scene;

  @TempDir Path folder;

  RunIT(String backend) {
    scene = new Scene(backend);
  }

  @AfterEach
  void clear() {
    scene.close();
  }

  @Test
  void servesItsRoutesOnceSyncedWithOnlyTheDerivedRoles() throws IOException {
    String all = "fleet,discovery,identity";
    Path settings =
        Files.writeString(
            folder.resolve("lull.yaml"), "log-format: json\nbackend: loses to the variable\n");
    AuditLog audit = HUB.audit().mark();
    try (Relay relay = Relay.http(HUB);
        Rule held =
            relay
                .on(Match.list("memberclusters").or(Match.watch("memberclusters")))
                .inject(Fault.hang());
        AgentProcess agent =
            scene.agent(
                scene.leastRights(all).withServer(relay.url()),
                "--controllers",
                all,
                "--config",
                settings)) {
      URI url = agent.url();
      assertThat(get(url, "/healthz")).startsWith("HTTP/1.1 200");
      assertThat(get(url, "/readyz")).startsWith("HTTP/1.1 503").contains("not ready");

      held.close();
      patiently().untilAsserted(() -> assertThat(get(url, "/readyz")).startsWith("HTTP/1.1 200"));

      assertThat(get(url, "/metrics"))
          .contains(
              "lull_agent{backend=\"" + scene.backend,
              "lull_informer_objects",
              "jvm_memory_used_bytes");
      assertThat(get(url, "/apis", "rebound.example.com")).startsWith("HTTP/1.1 403");
      assertThat(get(url, "/api/v1/secrets")).startsWith("HTTP/1.1 404");
      Path anonymous =
          Files.writeString(
              folder.resolve("agent.yaml"),
              "{current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: '%s'}}]}"
                  .formatted(url));
      String direct = HUB.kubectl("api-resources", "-o", "wide");
      patiently()
          .untilAsserted(
              () ->
                  assertThat(
                          HUB.kubectl("--kubeconfig=" + anonymous, "api-resources", "-o", "wide"))
                      .isEqualTo(direct));

      Result stopped = agent.stop();
      assertThat(stopped.output()).isEmpty();
      assertThat(stopped.err().lines().map(line -> json(line).path("level").asString()))
          .as(stopped.err())
          .containsOnly("INFO");
    }
    assertThat(audit.requests()).isNotEmpty().noneMatch(request -> request.code() == 403);
  }

  @Test
  void handsOverOnSigtermWithoutAWriteAndIsThenSilent() {
    Kubeconfig credentials = scene.leastRights("fleet");
    try (AgentProcess first = scene.agent(credentials, "--replica-name", "first")) {
      scene.lull.run("join", "east", "--member-kubeconfig", EAST.kubeconfig().file()).output();
      try (AgentProcess second = scene.agent(credentials, "--replica-name", "second")) {
        String placed = scene.place();
        patiently()
            .untilAsserted(
                () -> assertThat(get(second.url(), "/readyz")).startsWith("HTTP/1.1 200"));
        assertFails(
            Cli.with("--http", second.url().getAuthority()).run("explain", "crp/" + placed),
            Exit.UNREACHABLE,
            "does not lead");
        assertThat(holder()).startsWith("first:");
        Predicate<Request> ofPlaced = request -> request.namespace().equals(placed);
        int watches = HUB.audit().where(ofPlaced).openWatches().size();
        List<AuditLog> handover = List.of(HUB.audit().mark(), EAST.audit().mark());

        Result stopped = first.stop();

        assertThat(stopped.code()).isZero();
        assertThat(stopped.err()).endsWith("INFO  Stopped").doesNotContain("WARN", "ERROR");
        // The Lease lasts ten minutes, so only its release lets the other in.
        patiently().until(() -> holder().startsWith("second:"));
        // The placement, its bundles, its status copies, and its delivery to the member.
        patiently()
            .untilAsserted(
                () -> assertThat(lastOutcomes("crp/" + placed)).hasSize(4).containsOnly("done"));
        patiently()
            .untilAsserted(
                () ->
                    assertThat(scene.lull.run("explain", "member/east").out())
                        .contains("skipped  status MemberCluster east"));

        patiently().until(() -> handover.get(0).where(ofPlaced).openWatches().size() >= watches);

        List<String> logged = second.log();
        List<AuditLog> atRest = List.of(HUB.audit().mark(), EAST.audit().mark());
        patiently().until(() -> atRest.get(0).where(Request::isLease).requests().size() >= 4);
        atRest.forEach(AuditLog::assertNoLists);
        assertThat(second.log()).isEqualTo(logged);

        assertThat(second.stop().code()).isZero();
        assertThat(holder()).isEmpty();
        handover.forEach(AuditLog::assertNoWrites);
      }
    }
  }

  @Test
  void eachReasonNotToStartIsOneLine() throws IOException {
    Path hub = HUB.kubeconfig().file();
    assertFails(run(folder.resolve("absent.yaml")), Exit.USAGE, "absent.yaml does not exist");
    assertFails(
        run(Files.writeString(folder.resolve("torn.yaml"), "clusters: [")),
        Exit.USAGE,
        "torn.yaml",
        "YAML");
    assertFails(run(hub, "--context", "other"), Exit.USAGE, "no context 'other'");
    assertFails(
        run(HUB.kubeconfig().withToken("wrong").file()), Exit.UNREACHABLE, "hub", "Unauthorized");
    assertFails(
        run(EAST.kubeconfig().file()), Exit.NOT_INSTALLED, "MemberCluster", "crds | kubectl apply");
    assertFails(
        run(hub, "--controllers", "discovery", "--discovery-client-cert", hub), Exit.USAGE, "key");
    try (Relay relay = Relay.tcp(HUB)) {
      relay.stallAll();
      assertFails(
          run(relay.kubeconfig().file(), "--request-timeout", "300ms"),
          Exit.UNREACHABLE,
          "Cannot reach the hub");
      relay.refuse();
      assertFails(
          run(relay.kubeconfig().file()),
          Exit.UNREACHABLE,
          "Cannot reach the hub",
          relay.url().getAuthority());
    }
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + taken.getLocalPort();
      assertFails(run(hub, "--http", address), Exit.CANNOT_LISTEN, address, "--http");
      assertFails(
          run(hub, "--controllers", "identity", "--identity-listen", address),
          Exit.CANNOT_LISTEN,
          address);
    }
  }

  private Result run(Path kubeconfig, Object... flags) {
    return Cli.with(flags)
        .run(
            "run", "--kubeconfig", kubeconfig, "--backend", scene.backend, "--http", "127.0.0.1:0");
  }

  /** One for each loop that has reconciled the object. */
  private List<String> lastOutcomes(String object) {
    return json(scene.lull.run("explain", object, "-o", "json").out())
        .path("explanations")
        .valueStream()
        .map(loop -> loop.path("reconciles"))
        .map(all -> all.path(all.size() - 1).path("outcome").asString(""))
        .toList();
  }

  private String holder() {
    return HUB.admin()
        .get("/apis/coordination.k8s.io/v1/namespaces/" + scene.namespace + "/leases/lull")
        .at("/spec/holderIdentity")
        .asString("");
  }
}
