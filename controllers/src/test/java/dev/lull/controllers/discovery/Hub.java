package dev.lull.controllers.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Manager;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.Timing;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.TestCluster;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;

/** A manager that runs the discovery controller with two workers, and what it serves. */
final class Hub implements AutoCloseable {
  static final ConditionFactory SOON =
      await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(20));
  static final Duration CHANGE_DELAY = Duration.ofMillis(20);

  /** Checks only when something changes. */
  static final DiscoverySettings ON_CHANGE =
      DiscoverySettings.DEFAULT.withTimes(Duration.ofHours(1), CHANGE_DELAY, Duration.ofMinutes(1));

  /** Checks all the time. */
  static final DiscoverySettings OFTEN =
      ON_CHANGE.withTimes(Duration.ofMillis(100), CHANGE_DELAY, ON_CHANGE.timeLimit());

  final MergedDiscovery discovery;
  final Manager manager;

  Hub(String backend, TestCluster cluster, DiscoverySettings settings) {
    this(builder(backend, cluster.kubeconfig()), settings);
  }

  Hub(Manager.Builder builder, DiscoverySettings settings) {
    discovery = new MergedDiscovery(settings);
    manager = builder.add(discovery.controller()).start();
  }

  /** A cluster apart from other tests', which a broken APIService would disturb. */
  static TestCluster cluster() {
    return TestCluster.shared("discovery");
  }

  static Manager.Builder builder(String backend, Kubeconfig kubeconfig) {
    return Manager.builder()
        .backend(backend)
        .access(kubeconfig.access())
        .workers(2)
        .timing(Timing.DISCOVERY_MIN_INTERVAL, Duration.ofMillis(50));
  }

  /** A CRD of kind Gadget in this group, served at these versions. */
  static String crd(String group, String... versions) {
    StringBuilder yaml =
        new StringBuilder(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: gadgets.%1$s}
            spec:
              group: %1$s
              scope: Namespaced
              names: {kind: Gadget, plural: gadgets, shortNames: [gdg]}
              versions:
            """
                .formatted(group));
    for (String version : versions) {
      yaml.append(
          """
            - {name: %s, served: true, storage: %s, subresources: {status: {}},
               schema: {openAPIV3Schema: {type: object}}}
          """
              .formatted(version, version.equals(versions[0])));
    }
    return yaml.toString();
  }

  static String crdPath(String group) {
    return "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/gadgets." + group;
  }

  DiscoveryReply get(String path, DiscoveryFormat format) {
    return discovery.serve(path, format.contentType(), "").orElseThrow();
  }

  /** A group-version in the aggregated document, such as {@code Current [widgets, orphans]}. */
  String shown(String apiVersion) {
    Kind wanted = Kind.of(apiVersion, "Any");
    for (JsonNode group : Json.object(get("/apis", DiscoveryFormat.V2).body()).path("items")) {
      for (JsonNode version : group.path("versions")) {
        if (group.at("/metadata/name").asString().equals(wanted.group())
            && version.path("version").asString().equals(wanted.version())) {
          return version.path("freshness").asString()
              + " "
              + version.path("resources").findValuesAsString("resource");
        }
      }
    }
    return "absent";
  }

  void awaitShown(String apiVersion, String expected) {
    SOON.untilAsserted(() -> assertThat(shown(apiVersion)).as(apiVersion).isEqualTo(expected));
  }

  /** Waits until a group-version without resources is refused for this reason. */
  void awaitReason(String apiVersion, String reason) {
    SOON.untilAsserted(
        () ->
            assertThat(get("/apis/" + apiVersion, DiscoveryFormat.LEGACY).body()).contains(reason));
  }

  @Override
  public void close() {
    manager.close();
  }
}
