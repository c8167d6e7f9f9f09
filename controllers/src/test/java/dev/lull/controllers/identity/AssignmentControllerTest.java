package dev.lull.controllers.identity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Explanation;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.testkit.AuditLog;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AssignmentControllerTest extends AgentScenario {
  @Test
  void assignmentsFollowPodsLabelsBindingsExceptionsAndIdentities() throws Exception {
    AuditLog log = cluster.audit().mark();
    agent();
    tenant.grant("reader", "vault");
    tenant.pendingPod("host", "hostNetwork: true", "reader");
    tenant.pod("web", WEB, "reader");
    tenant.pod("job", OTHER);
    tenant.awaitAssignments("web=reader");
    assertThat(tenant.all("AssignedIdentity").get(0).path("spec"))
        .isEqualTo(
            Json.object(
                """
                {"pod": {"name": "web", "uid": "%s"}, "identity": "reader", "nodeName": "one"}"""
                    .formatted(tenant.uidOf("web"))));

    tenant.admin().patch(tenant.path("Pod", "job"), "metadata: {labels: {reader: 'yes', x: z}}");
    tenant.awaitAssignments("web=reader", "job=reader");
    tenant.apply("IdentityException", "x", "{podSelector: {matchLabels: {x: z}}}");
    tenant.awaitAssignments("web=reader");
    tenant.awaitEvents("web IdentityAssigned", "job IdentityAssigned", "job IdentityRemoved");
    tenant.delete("IdentityException", "x");
    tenant.awaitAssignments("web=reader", "job=reader");

    tenant.bind("reader", "reader", "{matchLabels: {reader: 'yes', x: z}}");
    tenant.awaitAssignments("job=reader");
    tenant.bind("most", "writer", "{matchExpressions: [{key: x, operator: DoesNotExist}]}");
    tenant.awaitReason("IdentityBinding", "most", "IdentityNotFound");
    tenant.identity("writer", "vault");
    tenant.awaitAssignments("job=reader", "web=writer");
    tenant.podStatus("job", "phase: Succeeded");
    tenant.awaitAssignments("web=writer");
    tenant.delete("Identity", "writer");
    tenant.awaitAssignments();
    tenant.identity("writer", "vault");
    tenant.awaitAssignments("web=writer");
    tenant.delete("IdentityBinding", "most");
    tenant.awaitAssignments();

    assertThat(log.writes()).isNotEmpty().noneMatch(request -> request.code() == 403);
  }

  @Test
  void aPendingPodIsAssignedAndItsNodeFilledInLater() throws Exception {
    String longest = "p".repeat(98) + "." + "p".repeat(154);
    tenant.grant("reader", "vault");
    tenant.pendingPod(longest, "hostNetwork: false", "reader");
    agent();
    tenant.awaitAssignments(longest + "=reader");

    tenant
        .admin()
        .create(
            tenant.path("Pod", longest) + "/binding",
            "{metadata: {name: " + longest + "}, target: {name: two}}");
    Tenant.soon()
        .until(
            () -> tenant.all("AssignedIdentity").get(0).at("/spec/nodeName").asString(""),
            "two"::equals);
    tenant.delete("Pod", longest);
    tenant.awaitAssignments();
  }

  @Test
  void whatWasForgedOrLeftBehindIsRemoved() throws Exception {
    tenant.grant("reader", "vault");
    tenant.pod("reborn", WEB, "reader");
    tenant.pod("departed", OTHER, "reader");
    tenant.pod("forger", THIRD);
    try (Agent first = agent()) {
      tenant.awaitAssignments("reborn=reader", "departed=reader");
    }
    tenant.delete("Pod", "departed");
    tenant.delete("Pod", "reborn");
    tenant.pod("reborn", WEB, "reader");
    tenant.apply(
        "AssignedIdentity",
        "forged",
        "{pod: {name: forger, uid: '%s'}, identity: reader}".formatted(tenant.uidOf("forger")));
    tenant.apply("AssignedIdentity", "odd", "{pod: {name: 'a/b c', uid: u}, identity: '../x'}");
    String forged = tenant.path("AssignedIdentity", "forged");
    tenant.admin().patch(forged, "metadata: {finalizers: [example.com/stay]}");

    Agent agent = agent();
    tenant.awaitAssignments("reborn=reader", "forger=reader");
    assertThat(agent.from(THIRD).ask(VAULT).code()).isEqualTo(403);
    tenant.admin().patch(forged, "metadata: {finalizers: null}");
    Tenant.soon()
        .untilAsserted(
            () ->
                assertThat(tenant.all("AssignedIdentity"))
                    .map(each -> each.at("/spec/pod/uid").asString())
                    .containsExactly(tenant.uidOf("reborn")));

    String real = tenant.admin().path(tenant.all("AssignedIdentity").get(0));
    tenant.admin().patch(real, "spec: {identity: admin, pod: {name: forger}}");
    tenant.awaitAssignments("reborn=reader");
    tenant.admin().delete(real);
    tenant.awaitAssignments("reborn=reader");
  }

  @Test
  void identitiesAndBindingsSayWhyTheyAreNotReady() throws Exception {
    agent();
    tenant.bind("readers", "reader", "{matchLabels: {app: web}}");
    tenant.awaitReason("IdentityBinding", "readers", "IdentityNotFound");
    tenant.identity("reader", "vault, sts");
    awaitBoth("False", "ServiceAccountNotFound", "ServiceAccount reader");
    tenant.account("reader", "vault");
    awaitBoth("False", "AudienceNotAllowed", "list sts in its annotation");
    tenant.account("reader", " sts ,\\n vault,");
    awaitBoth("True", "Ready", "every audience");
    tenant.delete("ServiceAccount", "reader");
    awaitBoth("False", "ServiceAccountNotFound", "ServiceAccount reader");
  }

  @Test
  void aRestartWritesNothingAndOnePodCostsWorkForThatPodOnly() throws Exception {
    tenant.grant("reader", "vault");
    tenant.pod("web", WEB, "reader");
    tenant.pod("other", OTHER, "reader");
    try (Agent first = agent()) {
      tenant.awaitEvents("web IdentityAssigned", "other IdentityAssigned");
      tenant.awaitReason("Identity", "reader", "Ready");
      tenant.awaitReason("IdentityBinding", "reader", "Ready");
    }

    AuditLog log = cluster.audit().mark();
    Launch launch = new Launch();
    // With one worker, a later Pod's turn comes after all that was queued before it.
    launch.builder.workers(1);
    Agent agent = launch.ready();
    Tenant.soon()
        .until(() -> Stream.of("web", "other", "reader").allMatch(n -> loops(agent, n) == 2));
    log.assertNoWrites();

    tenant.pod("settled", "127.0.0.14");
    Tenant.soon().until(() -> loops(agent, "settled") == 2);
    Instant before = Instant.now();
    tenant.pod("new", THIRD, "reader");
    tenant.awaitEvents("web IdentityAssigned", "other IdentityAssigned", "new IdentityAssigned");
    tenant.admin().patch(tenant.path("Pod", "settled"), "metadata: {labels: {reader: 'yes'}}");
    tenant.delete("Pod", "new");
    tenant.awaitAssignments("web=reader", "other=reader", "settled=reader");
    assertThat(log.where(request -> !request.resource().equals("events")).writes())
        .map(write -> write.verb() + " " + write.name().replaceFirst("-[0-9a-f]+$", ""))
        .containsExactlyInAnyOrder("patch new-reader", "patch settled-reader", "delete new-reader");
    assertThat(Stream.of("web", "other", "reader").flatMap(name -> explain(agent, name).stream()))
        .flatMap(Explanation::reconciles)
        .isNotEmpty()
        .allMatch(reconcile -> reconcile.started().isBefore(before));
  }

  private void awaitBoth(String status, String reason, String message) {
    for (JsonNode ready :
        List.of(
            tenant.awaitReason("Identity", "reader", reason),
            tenant.awaitReason("IdentityBinding", "readers", reason))) {
      assertThat(ready.path("type").asString()).isEqualTo("Ready");
      assertThat(ready.path("status").asString()).isEqualTo(status);
      assertThat(ready.path("message").asString()).contains(message);
    }
  }

  /** How many controllers have finished a reconcile of this name. */
  private long loops(Agent agent, String name) {
    return explain(agent, name).stream().filter(each -> !each.reconciles().isEmpty()).count();
  }

  private List<Explanation> explain(Agent agent, String name) {
    return agent.manager().explain(Key.of(tenant.namespace(), name));
  }
}
