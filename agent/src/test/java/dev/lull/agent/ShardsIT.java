package dev.lull.agent;

import static dev.lull.agent.Scene.EAST;
import static dev.lull.agent.Scene.HUB;
import static dev.lull.agent.Scene.WEST;
import static dev.lull.agent.Scene.json;
import static dev.lull.agent.Scene.patiently;
import static dev.lull.agent.testing.Http.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.run.Agent;
import dev.lull.agent.run.Replica;
import dev.lull.agent.testing.AgentProcess;
import dev.lull.agent.testing.Cli;
import dev.lull.agent.testing.Result;
import dev.lull.agent.testing.Settings;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.TestCluster;
import dev.lull.testkit.contract.SharedOutBackends;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;
import tools.jackson.databind.JsonNode;

/** {@code run --shard}, with only the rights that {@code rbac} prints. */
@ParameterizedClass
@ArgumentsSource(SharedOutBackends.class)
@Timeout(600)
class ShardsIT {
  private static final List<TestCluster> MEMBERS = List.of(EAST, WEST);

  private final Scene scene;

  ShardsIT(String backend) {
    scene = new Scene(backend);
  }

  @AfterEach
  void clear() {
    scene.close();
  }

  @Test
  void theReplicaThatDoesNotHoldAKeyAsksTheOneThatDoes() throws IOException {
    Kubeconfig credentials = leastRights("identity");
    String app = HUB.admin().newNamespace();
    HUB.admin()
        .apply(
            app,
            """
            apiVersion: identity.lull.dev/v1
            kind: Identity
            metadata: {name: orders}
            spec: {serviceAccountName: orders, audiences: [vault]}
            """);
    AuditLog log = HUB.audit().mark();
    AuditLog secrets = log.where(request -> request.resource().equals("secrets"));
    try (Agent first = inThisJvm(credentials, "first");
        Agent second = inThisJvm(credentials, "second")) {
      List.of(first, second).forEach(agent -> agent.start(new PrintWriter(Writer.nullWriter())));
      patiently().until(() -> replicas().size() == 2);
      secrets.assertNoWrites();
      patiently().until(() -> scene.lull.run("explain", "id/orders", "-n", app).code() == 0);

      for (Replica replica : replicas()) {
        Result answer =
            Cli.with("--http", "127.0.0.1:" + replica.port())
                .run("explain", "id/orders", "-n", app);
        assertThat(answer.err()).isEmpty();
        assertThat(answer.output()).containsOnlyOnce("identities: Identity " + app + "/orders");
      }
      assertThat(HUB.admin().list("/api/v1/namespaces/" + scene.namespace + "/secrets")).isEmpty();
      assertThat(log.requests()).noneMatch(request -> request.code() == 403);
    } finally {
      HUB.admin().delete("/apis/identity.lull.dev/v1/namespaces/" + app + "/identities/orders");
    }
  }

  @Test
  @Tag("long")
  void anyReplicaExplainsTheFleetAndAKilledOnesWorkMovesWithNoWrite() {
    Kubeconfig credentials = leastRights("fleet");
    AuditLog hubLog = HUB.audit().mark();
    try (AgentProcess first = shard(credentials, "first");
        AgentProcess second = shard(credentials, "second")) {
      patiently().until(() -> share(first) > 0 && share(second) > 0);
      scene.lull.run("join", "east", "--member-kubeconfig", EAST.kubeconfig().file()).output();
      scene.lull.run("join", "west", "--member-kubeconfig", WEST.kubeconfig().file()).output();
      List<String> placed = Stream.generate(scene::place).limit(3).toList();

      for (Cli asking : List.of(at(first), at(second), scene.lull)) {
        for (String name : placed) {
          Result answer = asking.run("explain", "crp/" + name, "-o", "json");
          assertThat(answer.err()).isEmpty();
          assertThat(json(answer.output()).path("explanations").findValuesAsString("loop"))
              .anyMatch(loop -> loop.endsWith("@east"))
              .anyMatch(loop -> loop.endsWith("@west"));
        }
      }
      for (AgentProcess replica : List.of(first, second)) {
        assertThat(get(replica.url(), "/page/overview")).contains(placed).contains("\"share\"");
      }

      List<AuditLog> memberLogs = MEMBERS.stream().map(member -> member.audit().mark()).toList();
      boolean firstServesEast = get(first.url(), "/metrics").contains("cluster=\"east\"");
      AgentProcess survivor = firstServesEast ? second : first;
      (firstServesEast ? first : second).close();
      patiently().until(() -> share(survivor) == 1);
      HUB.admin().patch(Scene.page(placed.get(0)), "data: {text: closed}");

      for (TestCluster member : MEMBERS) {
        patiently()
            .until(
                () -> member.admin().get(Scene.page(placed.get(0))).toString().contains("closed"));
      }
      placed.forEach(scene::awaitReady);
      for (String name : placed) {
        patiently().until(() -> loopsThatAreDone(survivor, name).size() >= 2);
      }
      for (AuditLog log : memberLogs) {
        assertThat(log.writes()).singleElement().asString().contains("configmaps/page");
      }
      assertThat(hubLog.requests()).noneMatch(request -> request.code() == 403);
    }
  }

  private Kubeconfig leastRights(String controllers) {
    Cli rbac = Cli.with("-n", scene.namespace, "--service-account", scene.namespace);
    HUB.admin().apply(rbac.run("rbac", "--shard", "--controllers", controllers).output());
    return HUB.kubeconfig(scene.namespace, scene.namespace);
  }

  private Agent inThisJvm(Kubeconfig credentials, String name) {
    return new Agent(
        Settings.of(
            "--shard",
            "--controllers=identity",
            "--kubeconfig=" + credentials.file(),
            "--backend=" + scene.backend,
            "--namespace=" + scene.namespace,
            "--http=127.0.0.1:0",
            "--replica-name=" + name,
            "--lease-retry=250ms"));
  }

  private List<Replica> replicas() {
    return HUB
        .admin()
        .list("/apis/coordination.k8s.io/v1/namespaces/" + scene.namespace + "/leases")
        .stream()
        .flatMap(lease -> Replica.ofHolder(lease.at("/spec/holderIdentity").asString("")).stream())
        .toList();
  }

  private AgentProcess shard(Kubeconfig credentials, String name) {
    return scene.agent(
        credentials,
        "--shard",
        "--replica-name=" + name,
        "--lease-retry=500ms",
        "--lease-renew-deadline=8s",
        "--lease-duration=10s");
  }

  private static Cli at(AgentProcess replica) {
    return Cli.with("--http", replica.url().getAuthority());
  }

  /** The members' loops that have finished with a placement. */
  private static List<JsonNode> loopsThatAreDone(AgentProcess replica, String placement) {
    return json(at(replica).run("explain", "crp/" + placement, "-o", "json").out())
        .path("explanations")
        .valueStream()
        .filter(each -> each.path("loop").asString().matches(".*@(east|west)"))
        .filter(each -> each.findValuesAsString("outcome").contains("done"))
        .toList();
  }

  private static double share(AgentProcess replica) {
    return get(replica.url(), "/metrics")
        .lines()
        .filter(line -> line.startsWith("lull_shard_share{"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }
}
