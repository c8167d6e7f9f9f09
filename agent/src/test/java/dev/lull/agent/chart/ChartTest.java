package dev.lull.agent.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.lull.agent.testing.Cli;
import dev.lull.agent.testing.Result;
import dev.lull.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the chart renders, held against what the agent says that it needs. */
class ChartTest {
  private static final String NO_CRDS = "crds.install=false,";
  private static final String ON_NODES =
      "controllers={identity},identity.namespaces={shop},identity.daemonSet.enabled=true";

  private Helm helm;

  @BeforeEach
  void isolateHelm(@TempDir Path home) {
    helm = Helm.withoutCluster(home);
  }

  @Test
  void itsCrdsAreTheAgents() {
    List<JsonNode> rendered = helm.render("").ofKind("CustomResourceDefinition").toList();
    rendered.forEach(
        crd ->
            assertThat(((ObjectNode) crd.path("metadata")).remove("annotations"))
                .isEqualTo(Json.object().put("helm.sh/resource-policy", "keep")));
    List<JsonNode> printed = Manifests.parse(Cli.with().run("crds").output()).all();

    assertThat(rendered)
        .withFailMessage(
            "Run: java -jar agent/target/lull-agent.jar crds >deploy/lull/files/crds.yaml")
        .containsExactlyInAnyOrderElementsOf(printed);
  }

  @Test
  void itsVersionIsTheProjects() throws IOException {
    JsonNode chart =
        Manifests.parse(Files.readString(Helm.CHART.resolve("Chart.yaml"))).all().get(0);
    String version = chart.path("version").asString();

    assertThat(chart.path("appVersion").asString()).isEqualTo(version);
    assertThat(Files.readString(Path.of("pom.xml")))
        .containsIgnoringWhitespaces("lull-parent</artifactId><version>" + version + "<");
  }

  static Stream<String> choices() {
    return Sets.powerSet(Set.of("fleet", "discovery", "identity")).stream()
        .filter(chosen -> !chosen.isEmpty())
        .map(chosen -> "controllers={" + String.join(",", chosen) + "}")
        .flatMap(
            values ->
                values.contains("identity")
                    ? Stream.of(values, values + ",identity.daemonSet.enabled=true")
                    : Stream.of(values));
  }

  static Stream<String> shardedChoices() {
    return Stream.of("shard=true", "shard=true," + ON_NODES);
  }

  @ParameterizedTest
  @MethodSource({"choices", "shardedChoices"})
  void eachPodHasExactlyTheRightsThatItsArgumentsNeed(String choice) {
    Manifests chart =
        helm.render(
            NO_CRDS
                + "identity.namespaces={shop,platform},mirroredResources={services,a.example.com},"
                + choice);

    assertThat(chart.pods()).hasSize(choice.contains("daemonSet") ? 2 : 1);
    for (JsonNode pod : chart.pods()) {
      Object[] flags =
          Manifests.strings(pod.at("/spec/containers/0/args")).stream()
              .filter(
                  flag ->
                      flag.matches(
                          "--(namespace|controllers|identity-namespaces|mirrored-resources|node|shard)=.*"))
              .map(flag -> flag.replace("$(NODE_NAME)", ChartPod.NODE))
              .toArray();
      Set<String> derived = Manifests.parse(Cli.with(flags).run("rbac").output()).rightsOf("lull");

      assertThat(chart.rightsOf(pod.at("/spec/serviceAccountName").asString()))
          .as("deploy/lull/templates/rbac.yaml")
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(derived);
    }
  }

  @Test
  void itsBudgetServicesAndMonitorFindTheirTargets() {
    Manifests chart = helm.render(NO_CRDS + ON_NODES + ",serviceMonitor.enabled=true");
    JsonNode replica = chart.get("Deployment", "lull").at("/spec/template");
    JsonNode onNode = chart.get("DaemonSet", "lull-node").at("/spec/template");
    JsonNode metrics = chart.get("Service", "lull");
    JsonNode tokens = chart.get("Service", "lull-identity");
    JsonNode budget = chart.get("PodDisruptionBudget", "lull");
    JsonNode monitor = chart.get("ServiceMonitor", "lull");

    assertThat(chart.get("Deployment", "lull").at("/spec/replicas").asInt()).isEqualTo(2);
    assertThat(select(budget.at("/spec/selector/matchLabels"), chart.pods()))
        .containsExactly(replica);
    assertThat(select(metrics.at("/spec/selector"), chart.pods())).containsOnly(replica, onNode);
    assertThat(select(tokens.at("/spec/selector"), chart.pods())).containsExactly(onNode);
    assertThat(tokens.at("/spec/internalTrafficPolicy").asString()).isEqualTo("Local");
    assertThat(select(monitor.at("/spec/selector/matchLabels"), chart.ofKind("Service").toList()))
        .contains(metrics);
    assertThat(monitor.at("/spec/endpoints/0/port")).isEqualTo(metrics.at("/spec/ports/0/name"));
  }

  @Test
  void itsNetworkPolicyLetsInEveryPortOfItsPodsAndLimitsEgressOnlyIfAsked() {
    Manifests chart = helm.render(NO_CRDS + ON_NODES);
    JsonNode policy = chart.get("NetworkPolicy", "lull").path("spec");

    assertThat(chart.ofKind("NetworkPolicy")).hasSize(1);
    assertThat(Manifests.strings(policy.path("policyTypes"))).containsExactly("Ingress");
    assertThat(select(policy.at("/podSelector/matchLabels"), chart.pods())).isEqualTo(chart.pods());
    assertThat(policy.findValues("port"))
        .hasSameElementsAs(
            chart.pods().stream()
                .flatMap(pod -> pod.findValues("containerPort").stream())
                .toList());
    assertThat(policy.at("/ingress/0").has("from")).isFalse();
    assertThat(Manifests.strings(policy.at("/ingress/1/from").findValue("values")))
        .containsExactly("shop");

    Manifests narrowed =
        helm.render(
            NO_CRDS
                + "networkPolicy.metricsFrom[0].podSelector.matchLabels.app=prometheus,"
                + "networkPolicy.ingress[0].ports[0].port=15008,"
                + "networkPolicy.egress[0].ports[0].port=6443");
    JsonNode ingress = narrowed.get("NetworkPolicy", "lull").at("/spec/ingress");
    assertThat(ingress.findValuesAsString("port")).containsExactly("8080", "15008");
    assertThat(ingress.at("/0/from").findValuesAsString("app")).containsExactly("prometheus");
    assertThat(narrowed.get("NetworkPolicy", "lull-egress").findValuesAsString("port"))
        .containsExactly("6443");
    assertThat(helm.render(NO_CRDS + "networkPolicy=null").ofKind("NetworkPolicy")).isEmpty();
  }

  @Test
  void itsFlowSchemaIsForTheAccountThatHoldsALease() {
    Manifests chart = helm.render(NO_CRDS + ON_NODES);
    JsonNode schema = chart.get("FlowSchema", "lull-leader-election");

    assertThat(schema.path("apiVersion").asString()).isEqualTo("flowcontrol.apiserver.k8s.io/v1");
    assertThat(schema.at("/spec/rules/0/subjects/0/serviceAccount/name"))
        .isEqualTo(chart.get("Deployment", "lull").at("/spec/template/spec/serviceAccountName"));
    for (String values : List.of("controllers={discovery}", "flowSchema=null")) {
      assertThat(helm.render(NO_CRDS + values).ofKind("FlowSchema")).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          replicaCount=3                  | replicaCount
          controllers={fleet,idenity}     | controllers
          backend=okhttp                  | backend
          config.namespace=elsewhere      | config.namespace is the chart's to set
          config.shard=true               | config.shard is the chart's to set
          shard=true,controllers={discovery} | shard needs fleet or identity
          controllers={identity}          | identity.namespaces must name
          identity.daemonSet.enabled=true | needs identity among the controllers
          """)
  void badValuesAreRefusedByName(String values, String cause) {
    Result refused = helm.template(NO_CRDS + values);

    assertThat(refused.code()).isNotZero();
    assertThat(refused.err()).contains(cause);
  }

  private static List<JsonNode> select(JsonNode labels, List<JsonNode> candidates) {
    return candidates.stream()
        .filter(each -> each.at("/metadata/labels").properties().containsAll(labels.properties()))
        .toList();
  }
}
