package dev.lull.reliability.hostile;

import static dev.lull.reliability.oracle.World.HUB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.stage.Agent;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Call;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.contract.SharedOutBackends;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.zip.GZIPOutputStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ArgumentsSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Two of three members turn hostile at once. North attacks in another way for each kind that is
 * placed on it, and west answers every request with an endless line.
 */
@Tag("long")
class HostileMemberIT {
  private static final int HEAP_MIB = 96;

  /** Objects that are each small, and together more than the heap. */
  private static final int MANY = 500_000;

  private static final String LIST = "{\"metadata\":{\"resourceVersion\":\"1\"},\"items\":[";
  private static final String EVENT = "{\"type\":\"ADDED\",\"object\":";
  private static final String TOO_MUCH = "sends more than fits";

  /** With several at once, the member's share of the heap may run out first. */
  private static final String TOO_LONG = "(larger than 8388608 bytes|" + TOO_MUCH + ")";

  private static final String TOO_DEEP = "nested more than 10000 deep";

  private record Attack(
      String apiVersion, String kind, Predicate<Call> on, Fault fault, String limit) {}

  private static final List<Attack> ATTACKS =
      List.of(
          new Attack(
              "v1",
              "ConfigMap",
              Match.list("configmaps"),
              Fault.endless(LIST + '"', "a"),
              TOO_LONG),
          new Attack(
              "v1", "Secret", Match.watch("secrets"), Fault.endless(EVENT + '"', "a"), TOO_LONG),
          new Attack(
              "v1",
              "ServiceAccount",
              Match.list("serviceaccounts"),
              Fault.endless(LIST, "["),
              TOO_DEEP),
          new Attack(
              "v1",
              "ResourceQuota",
              Match.watch("resourcequotas"),
              Fault.endless(EVENT, "{\"a\":"),
              TOO_DEEP),
          new Attack(
              "rbac.authorization.k8s.io/v1",
              "Role",
              Match.list("roles"),
              bomb(LIST + '"', 2 * HEAP_MIB, number -> "a".repeat(1 << 20)),
              TOO_LONG),
          new Attack(
              "v1",
              "LimitRange",
              Match.list("limitranges"),
              bomb(LIST, MANY, number -> item(number) + ","),
              TOO_MUCH),
          new Attack(
              "v1",
              "Endpoints",
              Match.watch("endpoints"),
              bomb("", MANY, number -> EVENT + item(number) + "}"),
              TOO_MUCH));

  private final Stage stage = Stage.shared();

  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void isCutOffWhileTheOthersGoOn(String backend) {
    stage.clear();
    Agent.Launch launch =
        new Agent.Launch(
            backend, "-Xmx" + HEAP_MIB + "m", "--leader-elect=false", "--connect-deadline=1s");
    try (Relay north = Relay.http(stage.cluster("north"));
        Relay west = Relay.http(stage.cluster("west"));
        Agent agent = new Agent("hostile", stage.cluster(HUB).kubeconfig(), launch)) {
      ATTACKS.forEach(attack -> north.on(attack.on()).inject(attack.fault()));
      west.on(Match.any()).inject(Fault.endless("{\"kind\":\"", "a"));
      stage.join("east", stage.cluster("east").kubeconfig());
      stage.join("north", north.kubeconfig());
      stage.join("west", west.kubeconfig());
      String namespace = place();

      for (Attack attack : ATTACKS) {
        String line = " " + attack.kind() + " .* on north is out of step: .*" + attack.limit();
        eventually(agent, () -> assertThat(agent.output()).containsPattern(line));
      }
      eventually(
          agent,
          () ->
              assertThat(status("ClusterResourcePlacement", namespace)).containsPattern(TOO_LONG));
      eventually(
          agent,
          () -> assertThat(status("MemberCluster", "west")).contains("larger than 2097152 bytes"));

      Address edited = new Address("east", "ConfigMap", namespace, "thing");
      stage
          .hub()
          .patch(stage.hub().path("v1", "ConfigMap", namespace, "thing"), "data: {edited: 'yes'}");
      eventually(agent, () -> assertThat(find(edited).path("data").has("edited")).isTrue());
      assertThat(agent.get("/readyz")).startsWith("ok");

      north.heal();
      eventually(
          agent, () -> assertThat(find(edited.on("north")).path("data").has("edited")).isTrue());
    }
  }

  /**
   * Places one object of each attacked kind, and returns the name of the namespace and placement.
   */
  private String place() {
    String namespace = stage.hub().newNamespace();
    for (Attack attack : ATTACKS) {
      stage
          .hub()
          .apply(
              namespace,
              "{apiVersion: %s, kind: %s, metadata: {name: thing}}"
                  .formatted(attack.apiVersion(), attack.kind()));
    }
    stage
        .hub()
        .apply(
            """
            apiVersion: fleet.lull.dev/v1
            kind: ClusterResourcePlacement
            metadata: {name: %1$s}
            spec:
              resourceSelectors: [{group: "", version: v1, kind: Namespace, name: %1$s}]
              strategy: {rollingUpdate: {maxUnavailable: 100%%}}
            """
                .formatted(namespace));
    return namespace;
  }

  private String status(String kind, String name) {
    return find(new Address(HUB, kind, "", name)).path("status").toString();
  }

  private JsonNode find(Address address) {
    return stage
        .journal()
        .find(address)
        .map(JsonNode.class::cast)
        .orElse(MissingNode.getInstance());
  }

  private static void eventually(Agent agent, ThrowingRunnable assertion) {
    Stage.patiently("the agent").failFast(agent::assertAlive).untilAsserted(assertion);
  }

  private static String item(int number) {
    return "{\"metadata\":{\"resourceVersion\":\"1\",\"name\":\"" + number + "\"}}";
  }

  /** A small reply that unpacks to a beginning and so many parts. */
  private static Fault bomb(String beginning, int parts, IntFunction<String> part) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new BufferedOutputStream(new GZIPOutputStream(packed))) {
      out.write(beginning.getBytes(UTF_8));
      for (int number = 0; number < parts; number++) {
        out.write(part.apply(number).getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Fault.reply(200, Map.of("Content-Encoding", "gzip"), packed.toByteArray());
  }
}
