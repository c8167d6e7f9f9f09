package dev.lull.reliability.soak;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.stage.Agent;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Admin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps the agent busy. Each round makes a member, a CRD, two placements, an identity and some
 * Pods, sees the agent act on each, and removes them. No name is used twice, so whatever the agent
 * keeps by name would pile up.
 */
final class Churn {
  private static final int PODS = 3;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Stage stage;
  private final Admin hub;
  private final Agent agent;
  private final URI tokens;
  private final String namespace;
  private int rounds;

  /** Places a namespace for good, on one member that stays and on each that comes. */
  Churn(Stage stage, Agent agent, URI tokenEndpoint) {
    this.stage = stage;
    this.hub = stage.hub();
    this.agent = agent;
    this.tokens = tokenEndpoint.resolve("/v1/token?audience=soak");
    namespace = hub.newNamespace();
    stage.join("east", stage.cluster("east").kubeconfig());
    hub.apply(
        namespace,
        """
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: worker, annotations: {identity.lull.dev/audiences: soak}}
        ---
        apiVersion: fleet.lull.dev/v1
        kind: ClusterResourcePlacement
        metadata: {name: %1$s}
        spec:
          resourceSelectors:
          - {group: "", version: v1, kind: Namespace, name: %1$s, selectionScope: NamespaceOnly}
        """
            .formatted(namespace));
    stage.awaitReady("ClusterResourcePlacement", namespace);
  }

  int rounds() {
    return rounds;
  }

  /** Ends with hub and members as they were. */
  void round() {
    String name = namespace + "-round-" + ++rounds;
    String group = name + ".example.com";
    stage.join(name, stage.cluster("north").kubeconfig());
    List<ObjectNode> content = hub.apply(namespace, content(name, group));
    List<ObjectNode> placements = hub.apply(namespace, placements(name, group));
    List<ObjectNode> identities = hub.apply(namespace, identities(name));
    List<ObjectNode> pods = IntStream.range(0, PODS).mapToObj(i -> pod(name, i)).toList();
    hub.patchStatus(
        hub.path(pods.get(0)), "{phase: Running, podIP: 127.0.0.1, podIPs: [{ip: 127.0.0.1}]}");

    await("the Gadget is on both members", () -> count(kind("Gadget")) == 3);
    await("the CRD is discovered", () -> agent.get("/apis").contains(group));
    await("the Pods have their identity", () -> count(kind("AssignedIdentity")) == PODS);
    await("a Pod gets a token", this::getsToken);

    Iterables.concat(pods, identities).forEach(object -> hub.delete(hub.path(object)));
    // A CRD that another placement still uses would be released, and stay on the members.
    for (ObjectNode placement : Lists.reverse(placements)) {
      hub.delete(hub.path(placement));
      await("a placement is gone", () -> hub.find(hub.path(placement)).isEmpty());
    }
    stage.leave(name);
    stage.deleteKubeconfig(name);
    Lists.reverse(content).forEach(object -> hub.delete(hub.path(object)));
    await(
        "nothing of the round is left", () -> count(address -> address.name().contains(name)) == 0);
    await("the CRD is forgotten", () -> !agent.get("/apis").contains(group));
    await("the member's metrics are gone", () -> !agent.get("/metrics").contains(name));
  }

  private static String content(String name, String group) {
    return """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: gadgets.%2$s}
        spec:
          group: %2$s
          scope: Namespaced
          names: {kind: Gadget, plural: gadgets}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        ---
        {apiVersion: %2$s/v1, kind: Gadget, metadata: {name: %1$s}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: %1$s}, data: {round: %1$s}}
        """
        .formatted(name, group);
  }

  private static String placements(String name, String group) {
    return """
        apiVersion: fleet.lull.dev/v1
        kind: ClusterResourcePlacement
        metadata: {name: %1$s}
        spec:
          resourceSelectors:
          - {group: apiextensions.k8s.io, version: v1, kind: CustomResourceDefinition, name: gadgets.%2$s}
          strategy: {deleteStrategy: {cascade: true}}
        ---
        apiVersion: fleet.lull.dev/v1
        kind: ResourcePlacement
        metadata: {name: %1$s}
        spec:
          resourceSelectors:
          - {group: %2$s, version: v1, kind: Gadget}
          - {group: "", version: v1, kind: ConfigMap, name: %1$s}
          # A Gadget has no status, so a second revision would wait a minute between members.
          strategy: {rollingUpdate: {unavailablePeriodSeconds: 0}}
        """
        .formatted(name, group);
  }

  private static String identities(String name) {
    return """
        apiVersion: identity.lull.dev/v1
        kind: Identity
        metadata: {name: %1$s}
        spec: {serviceAccountName: worker, audiences: [soak]}
        ---
        apiVersion: identity.lull.dev/v1
        kind: IdentityBinding
        metadata: {name: %1$s}
        spec: {identity: %1$s, podSelector: {matchLabels: {round: %1$s}}}
        """
        .formatted(name);
  }

  private ObjectNode pod(String name, int number) {
    return hub.create(
        "/api/v1/namespaces/" + namespace + "/pods",
        """
        metadata: {name: %1$s-%2$d, labels: {round: %1$s}}
        spec: {serviceAccountName: worker, containers: [{name: app, image: app}]}
        """
            .formatted(name, number));
  }

  private boolean getsToken() throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(tokens).header("Lull-Identity", "true").build();
    return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
  }

  private Predicate<Address> kind(String kind) {
    return address -> address.kind().equals(kind) && address.namespace().equals(namespace);
  }

  private int count(Predicate<Address> objects) {
    return stage.journal().now(objects).objects().size();
  }

  private void await(String what, Callable<Boolean> condition) {
    Stage.patiently(what + ", in round " + rounds)
        .pollInterval(Duration.ofMillis(100))
        .failFast(agent::assertAlive)
        .ignoreException(UncheckedIOException.class)
        .until(condition);
  }
}
