package dev.lull.controllers.fleet;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.Relay;
import dev.lull.testkit.TestCluster;
import dev.lull.testkit.contract.SharedOutBackends;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;

/**
 * Runs each test with a hub, three joined members and a running agent. Tests share all of these,
 * and have a namespace each.
 */
@ParameterizedClass
@ArgumentsSource(SharedOutBackends.class)
abstract class FleetScenario {
  static final String ON_EAST = "policy: {placementType: PickFixed, clusterNames: [east]}";
  static final String ON_EAST_AND_WEST =
      "policy: {placementType: PickFixed, clusterNames: [east, west]}";

  /** So that a member's trouble, or a workload that nothing starts, holds back no other member. */
  static final String UNPACED = "rollingUpdate: {maxUnavailable: 100%}";

  private static final AtomicInteger TESTS = new AtomicInteger();
  private static final Supplier<List<TestCluster>> CLUSTERS =
      Suppliers.memoize(
          () -> TestCluster.sharedAll("fleet-hub", "fleet-east", "fleet-west", "fleet-north"));
  private static final Supplier<Testbed> TESTBED =
      Suppliers.memoize(() -> new Testbed(CLUSTERS.get().get(0)));

  /** The backend of the running agent; empty if none runs, or a test has set it up otherwise. */
  private static String plainAgent = "";

  @Parameter String backend;

  final Testbed testbed = TESTBED.get();
  final String namespace = "fleet-" + TESTS.incrementAndGet();
  final Side hub = new Side("hub", CLUSTERS.get().get(0), namespace);
  final Side east = new Side("east", CLUSTERS.get().get(1), namespace);
  final Side west = new Side("west", CLUSTERS.get().get(2), namespace);
  final Side north = new Side("north", CLUSTERS.get().get(3), namespace);
  final List<Side> members = List.of(east, west, north);

  /** The agent's own namespace on the hub. */
  final Side system = hub.in(Agent.NAMESPACE);

  private final List<Relay> relays = new ArrayList<>();

  @BeforeEach
  void joinMembers() {
    testbed.resetMembers(members);
    if (!plainAgent.equals(backend)) {
      restart();
    }
    if (Testbed.SERVING.equals("pull")) {
      testbed.resetMembers(members);
    }
    members.forEach(member -> testbed.awaitMember(member.name(), "Connected", ""));
    testbed.awaitSeen("MemberCluster");
    hub.createNamespace();
  }

  @AfterEach
  void deletePlacements() {
    try {
      relays.forEach(Relay::heal);
      if (testbed.agent() == null) {
        restart();
      }
      Stream.of(
              "ResourcePlacement",
              "ClusterResourcePlacement",
              "ResourceOverride",
              "ClusterResourceOverride")
          .forEach(testbed::deleteAll);
      members.forEach(testbed::stopAgentOn);
      members.forEach(Side::removeLeftovers);
    } finally {
      // Or the next test might find a member still on its way back from a relay.
      if (!relays.isEmpty()) {
        stop();
      }
      relays.forEach(Relay::close);
    }
  }

  @AfterAll
  static void stop() {
    plainAgent = "";
    TESTBED.get().stop();
  }

  /** Stops the agent if it runs, and starts a new one. */
  final void restart() {
    restart(settings -> {});
    plainAgent = backend;
  }

  final void restart(Consumer<Agent.Settings> changes) {
    restart(hub.cluster().kubeconfig(), changes);
  }

  final void restart(Kubeconfig access, Consumer<Agent.Settings> changes) {
    plainAgent = "";
    testbed.start(backend, access, changes);
  }

  /** A relay in front of a cluster, which nothing uses yet. */
  final Relay relayTo(Side side) {
    Relay relay = Relay.http(side.cluster());
    relays.add(relay);
    return relay;
  }

  /** Has the agent reach a member through a relay. */
  final Relay intercept(Side member) {
    Relay relay = relayTo(member);
    testbed.putKubeconfig(member.name(), relay.kubeconfig().text());
    Waiting.patiently().until(() -> !relay.calls().isEmpty());
    return relay;
  }

  final void awaitRest() {
    testbed.agent().awaitRest();
  }

  /** Lull's requests to the hub and each member from now on. */
  final List<AuditLog> markAll() {
    return Stream.of(hub, east, west, north).map(Side::mark).toList();
  }

  /** Once the agent is at rest, it neither writes nor lists. */
  final void assertQuiet() {
    awaitRest();
    List<AuditLog> logs = markAll();
    awaitRest();
    logs.forEach(AuditLog::assertNoWrites);
    logs.forEach(AuditLog::assertNoLists);
  }

  final void assertRestartWritesNothing() {
    awaitRest();
    List<AuditLog> logs = markAll();
    restart();
    awaitRest();
    logs.forEach(AuditLog::assertNoWrites);
  }

  /**
   * Places the test's namespace, with its objects of some kinds or, if none is given, of all.
   *
   * @param spec the other fields of the spec, separated by commas
   */
  @CanIgnoreReturnValue
  final Placed place(String spec, String... kinds) {
    return placement("ClusterResourcePlacement", namespace, selectors(kinds), spec);
  }

  @CanIgnoreReturnValue
  final Placed placement(String kind, String name, String selectors, String spec) {
    hub.apply(kind, name, "spec: {resourceSelectors: [%s], %s}".formatted(selectors, spec));
    return new Placed(hub, kind, name);
  }

  /** Places the test's namespace alone. */
  @CanIgnoreReturnValue
  final Placed placeNamespace(String spec) {
    return placement(
        "ClusterResourcePlacement",
        namespace,
        selector("Namespace", "name: $NS, selectionScope: NamespaceOnly"),
        spec);
  }

  final String selectors(String... kinds) {
    String scope = kinds.length == 0 ? "NamespaceWithResources" : "NamespaceWithResourceSelectors";
    return Stream.concat(
            Stream.of(selector("Namespace", "name: $NS, selectionScope: " + scope)),
            Stream.of(kinds).map(kind -> selector(kind, "")))
        .collect(Collectors.joining(", "));
  }

  final String selector(String kind, String fields) {
    String apiVersion = hub.apiVersion(kind);
    int slash = apiVersion.indexOf('/');
    return "{group: '%s', version: %s, kind: %s, %s}"
        .formatted(
            apiVersion.substring(0, Math.max(0, slash)),
            apiVersion.substring(slash + 1),
            kind,
            fields);
  }

  static String applying(String applyStrategy) {
    return "strategy: {" + UNPACED + ", applyStrategy: {" + applyStrategy + "}}";
  }

  /** The fields of a Deployment or StatefulSet. */
  static String workload(String image, int replicas) {
    return """
        spec:
          replicas: %s
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: web, image: "%s", resources: {limits: {cpu: 1000m}}}]}
        """
        .formatted(replicas, image);
  }

  /** The fields of a Job, with these added to its spec. */
  static String job(String spec) {
    return "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}, %s}"
        .formatted(spec);
  }

  final String widgets() {
    return "widgets." + hub.widgetGroup();
  }

  /** Installs the test's custom kind, served at these versions and stored at v1. */
  final void defineWidgets(Side side, String... served) {
    String versions =
        Stream.of("v1", "v2")
            .map(
                version ->
                    """
                    {name: %s, served: %s, storage: %s, schema: {openAPIV3Schema:
                      {type: object, x-kubernetes-preserve-unknown-fields: true}}}"""
                        .formatted(
                            version, List.of(served).contains(version), version.equals("v1")))
            .collect(Collectors.joining(", "));
    side.apply(
        "CustomResourceDefinition",
        widgets(),
        """
        spec: {group: %s, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [%s]}
        """
            .formatted(side.widgetGroup(), versions));
  }
}
