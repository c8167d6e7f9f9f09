package dev.lull.controllers.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.testkit.Admin;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A namespace, and what its users do in it. */
record Tenant(Admin admin, String namespace) implements AutoCloseable {
  static final String API = "identity.lull.dev/v1";

  static ConditionFactory soon() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(60));
  }

  /** A ServiceAccount, an Identity and a binding of one name, for Pods labelled NAME=yes. */
  void grant(String name, String audiences) {
    account(name, audiences);
    identity(name, audiences);
    bind(name, name, "{matchLabels: {" + name + ": 'yes'}}");
  }

  void account(String name, String audiences) {
    admin.apply(
        namespace,
        """
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: %s, annotations: {identity.lull.dev/audiences: "%s"}}
        """
            .formatted(name, audiences));
  }

  void identity(String name, String audiences) {
    apply("Identity", name, "{serviceAccountName: %s, audiences: [%s]}".formatted(name, audiences));
  }

  void bind(String name, String identity, String selector) {
    apply("IdentityBinding", name, "{identity: %s, podSelector: %s}".formatted(identity, selector));
  }

  void apply(String kind, String name, String spec) {
    admin.apply(
        namespace,
        "{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: %s}"
            .formatted(API, kind, name, spec));
  }

  /** A running Pod on the node {@code one}, labelled for these grants. */
  void pod(String name, String ip, String... grants) {
    pendingPod(name, "nodeName: one", grants);
    podStatus(name, "{phase: Running, podIP: '%1$s', podIPs: [{ip: '%1$s'}]}".formatted(ip));
  }

  void pendingPod(String name, String spec, String... grants) {
    admin.create(
        path("Pod", ""),
        """
        metadata: {name: %s, labels: {%s}}
        spec: {containers: [{name: main, image: none}], %s}
        """
            .formatted(
                name,
                Stream.of(grants).map(each -> each + ": 'yes'").collect(Collectors.joining(", ")),
                spec));
  }

  void podStatus(String name, String status) {
    admin.patchStatus(path("Pod", name), status);
  }

  void delete(String kind, String name) {
    admin.delete(path(kind, name) + "?gracePeriodSeconds=0");
  }

  String uidOf(String pod) {
    return admin.get(path("Pod", pod)).at("/metadata/uid").asString();
  }

  List<ObjectNode> all(String kind) {
    return admin.list(path(kind, ""));
  }

  /** Waits until the assignments are exactly these, each as {@code pod=identity}. */
  void awaitAssignments(String... expected) {
    soon()
        .untilAsserted(
            () ->
                assertThat(all("AssignedIdentity"))
                    .map(
                        each ->
                            each.at("/spec/pod/name").asString()
                                + "="
                                + each.at("/spec/identity").asString())
                    .containsExactlyInAnyOrder(expected));
  }

  /** Waits until the Events are exactly these, each as {@code object reason}. */
  void awaitEvents(String... expected) {
    soon()
        .untilAsserted(
            () ->
                assertThat(all("Event"))
                    .map(
                        each ->
                            each.at("/involvedObject/name").asString()
                                + " "
                                + each.path("reason").asString())
                    .containsExactlyInAnyOrder(expected));
  }

  /** Waits for a Ready condition with this reason, about the present generation. */
  JsonNode awaitReason(String kind, String name, String reason) {
    return soon()
        .until(
            () -> admin.get(path(kind, name)),
            object ->
                object.at("/status/conditions/0/reason").asString("").equals(reason)
                    && object
                        .at("/status/conditions/0/observedGeneration")
                        .equals(object.at("/metadata/generation")))
        .at("/status/conditions/0");
  }

  String path(String kind, String name) {
    return admin.path(kind.contains("Identity") ? API : "v1", kind, namespace, name);
  }

  /** Frees its Pods' addresses, and leaves the next test's agent nothing to write. */
  @Override
  public void close() {
    Stream.of("Pod", "IdentityBinding", "Identity", "AssignedIdentity")
        .forEach(kind -> delete(kind, ""));
  }
}
