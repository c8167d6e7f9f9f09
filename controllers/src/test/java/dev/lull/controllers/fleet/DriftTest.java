package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.Difference;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Call;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Others change placed objects on a member. */
class DriftTest extends FleetScenario {
  private static final String REPLICAS = "/spec/replicas";
  private static final String IMAGE = "/spec/template/spec/containers/0/image";
  private static final String AUTOSCALER =
      "spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}";

  @Test
  void ifNotDriftedReportsDriftAndLeavesItUntilTheHubObjectChanges() {
    hub.putConfig("config", "1");
    hub.putConfig("other", "1");
    Placed placed =
        place(ON_EAST + ", " + applying("whenToApply: IfNotDrifted"), "ConfigMap").awaitReady();

    east.putConfig("config", "member");
    awaitDrift(placed, new Difference(Side.VALUE, "1", "member"));
    hub.putConfig("other", "2");
    east.awaitConfig("other", "2");
    assertThat(east.config("config")).isEqualTo("member");

    hub.putConfig("config", "2");
    east.awaitConfig("config", "2");
    placed.awaitReady();
  }

  @Test
  void anEditToTheOnlyFieldOfAMapWithoutASchemaIsRepaired() {
    defineWidgets(hub, "v1");
    defineWidgets(east, "v1");
    hub.apply("Widget", "w", "spec: {value: hub}");
    place(ON_EAST, "Widget").awaitReady();

    east.patch("Widget", "w", "spec: {value: member}");

    east.awaitText("Widget", "w", "/spec/value", "hub");
  }

  @Test
  void aFullComparisonReportsWhatOnlyTheMemberHas() {
    hub.putConfig("config", "1");
    Placed placed =
        place(ON_EAST + ", " + applying("comparisonOption: FullComparison"), "ConfigMap")
            .awaitReady();
    AuditLog log = east.mark();

    east.patch("ConfigMap", "config", "data: {local: x}");

    awaitDrift(placed, new Difference("/data/local", null, "x"));
    log.assertNoWrites();
  }

  private void awaitDrift(Placed placed, Difference expected) {
    placed.awaitMember(
        east,
        entry ->
            assertThat(entry.driftedPlacements())
                .singleElement()
                .satisfies(drifted -> assertThat(drifted.differences()).containsExactly(expected)));
  }

  @Test
  void reportDiffNeverWritesAndShowsNoValueOfASecret() {
    east.createNamespace();
    hub.putConfig("absent", "1");
    hub.apply("Secret", "secret", "stringData: {value: hub}");
    hub.patch("Secret", "secret", "metadata: {annotations: {note: confidential}}");
    east.apply("Secret", "secret", "stringData: {value: member}");
    AuditLog log = east.mark();

    Placed placed = place(ON_EAST + ", " + applying("type: ReportDiff"), "ConfigMap", "Secret");
    placed.awaitMember(
        east,
        entry -> {
          assertThat(entry.diffedPlacements())
              .extracting(diffed -> diffed.object().name())
              .containsExactly("absent", "secret");
          assertThat(entry.diffedPlacements().get(1).differences())
              .containsExactly(
                  new Difference(Side.VALUE, null, null),
                  new Difference("/metadata/annotations/note", null, null));
        });

    east.putConfig("absent", "1");
    hub.delete("Secret", "secret");
    placed.awaitReady().deleteAndWait();
    log.assertNoWrites();
  }

  @Test
  void aRefusalOfASecretQuotesNoValue() {
    Relay relay = intercept(east);
    relay.on(Match.write("secrets")).inject(Fault.status(400, "The webhook dislikes hunter2"));
    hub.apply("Secret", "secret", "stringData: {value: hunter2}");

    Placed placed = place(ON_EAST, "Secret");

    placed.awaitMember(east, entry -> assertThat(entry.failedTotal()).isEqualTo(1));
    assertThat(hub.get(placed.kind(), placed.name()).toString()).doesNotContain("hunter2");
  }

  @Test
  void serverSideApplyReportsAConflictUnlessItForces() {
    hub.putConfig("config", "1");
    Placed placed =
        place(ON_EAST + ", " + applying("type: ServerSideApply"), "ConfigMap").awaitReady();

    east.putConfig("config", "member");
    placed.awaitMember(east, "Conflict", ".data.value");
    assertThat(east.config("config")).isEqualTo("member");

    placed.edit(applying("serverSideApplyConfig: {force: true}"));
    placed.awaitReady();
    assertThat(east.config("config")).isEqualTo("1");
  }

  @Test
  void anIgnoredFieldIsSetAtCreationAndThenLeftToTheMember() {
    hub.apply("ConfigMap", "config", "data: {value: first, other: a}");
    place(
            ON_EAST + ", " + applying("ignoreFields: [{kind: ConfigMap, paths: [/data/value]}]"),
            "ConfigMap")
        .awaitReady();

    hub.apply("ConfigMap", "config", "data: {value: second, other: b}");
    east.awaitText("ConfigMap", "config", "/data/other", "b");
    assertThat(east.config("config")).isEqualTo("first");

    east.putConfig("config", "member");
    hub.apply("ConfigMap", "config", "data: {value: third, other: c}");
    east.awaitText("ConfigMap", "config", "/data/other", "c");
    assertThat(east.config("config")).isEqualTo("member");
  }

  @Test
  void replicasAreTheMembersWhileALocalOrPlacedAutoscalerScalesThem() {
    hub.apply("Deployment", "web", workload("web:1", 3));
    place(ON_EAST_AND_WEST + ", " + applying(""), "Deployment", "HorizontalPodAutoscaler")
        .awaitCondition("Applied", "Applied", "");

    east.apply("HorizontalPodAutoscaler", "local", AUTOSCALER);
    awaitHandOver(east);
    east.admin().patch(east.path("Deployment", "web") + "/scale", "spec: {replicas: 7}");
    hub.apply("Deployment", "web", workload("web:2", 4));
    east.awaitText("Deployment", "web", IMAGE, "web:2");
    west.awaitText("Deployment", "web", REPLICAS, "4");
    assertThat(east.text("Deployment", "web", REPLICAS)).isEqualTo("7");

    east.delete("HorizontalPodAutoscaler", "local");
    east.awaitText("Deployment", "web", REPLICAS, "4");

    hub.apply("HorizontalPodAutoscaler", "placed", AUTOSCALER);
    awaitHandOver(west);
    hub.apply("Deployment", "web", workload("web:3", 5));
    west.awaitText("Deployment", "web", IMAGE, "web:3");
    assertThat(west.text("Deployment", "web", REPLICAS)).isEqualTo("4");
    assertQuiet();
  }

  private static void awaitHandOver(Side member) {
    member.awaitText(
        "Deployment", "web", "/metadata/annotations/fleet.lull.dev~1left-fields", REPLICAS);
  }

  @Test
  void whatAControllerAddsOnTheMemberCausesNoWrite() {
    hub.apply("Deployment", "web", workload("web:1", 1));
    place(ON_EAST, "Deployment").awaitCondition("Applied", "Applied", "");
    AuditLog log = east.mark();

    east.apply(
        "Deployment",
        "web",
        "spec: {template: {metadata: {annotations: {a: b}}, spec: {containers: [{name: sidecar, image: a}]}}}");
    east.makeAvailable("Deployment", "web");

    awaitRest();
    log.assertNoWrites();
  }

  @Test
  @Tag("long")
  void aValueThatAWebhookRewritesOnEachWriteCausesNoLoop() {
    hub.apply("Deployment", "web", workload("web:1", 1));
    east.apply(
        """
        apiVersion: v1
        kind: Namespace
        metadata: {name: $NS}
        """);
    Relay relay = intercept(east);
    // What a mutating webhook does, as the agent sees it: the value is another, and still its own.
    UnaryOperator<String> mirror = json -> json.replace("web:1", "mirror/web:1");
    Predicate<Call> deployments = Match.resource("deployments");
    relay.on(deployments.and(Call::isWatch)).inject(Fault.rewriteEvents(mirror));
    relay.on(deployments.and(call -> !call.isWatch())).inject(Fault.rewrite(mirror));
    AuditLog log = east.mark().where(request -> request.resource().equals("deployments"));

    Placed placed = place(ON_EAST, "Deployment");
    east.makeAvailable("Deployment", "web");

    placed.awaitReady();
    assertRestartWritesNothing();
    assertThat(log.writes()).hasSize(1);
  }

  @Test
  @Tag("long")
  void aFieldThatIsRevertedAgainAndAgainIsContestedAndRetriedSlowly() {
    restart(settings -> settings.retry = Duration.ofMinutes(5));
    hub.putConfig("config", "hub");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();

    for (int revert = 0; revert < 6; revert++) {
      east.awaitConfig("config", "hub");
      east.putConfig("config", "member");
    }

    placed.awaitMember(east, "Contested", Side.VALUE);
    awaitRest();
    assertThat(east.config("config")).isEqualTo("member");
    hub.putConfig("config", "new");
    east.awaitConfig("config", "new");
  }

  @Test
  void aSecondAgentWithTheSameHubIdIsContestedToo() {
    restart(settings -> settings.retry = Duration.ofMinutes(5));
    hub.putConfig("config", "hub");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();

    for (int rewrite = 0; rewrite < 6; rewrite++) {
      east.awaitConfig("config", "hub");
      east.patch(
          "ConfigMap",
          "config",
          "{metadata: {annotations: {fleet.lull.dev/content: other}}, data: {value: other}}");
    }

    placed.awaitMember(east, "Contested", "");
  }

  @Test
  void anImmutableFieldIsReportedAndRetriedSlowlyWhileOtherObjectsGoOn() {
    restart(settings -> settings.retry = Duration.ofMinutes(5));
    hub.putConfig("frozen", "1");
    hub.putConfig("other", "1");
    Placed placed =
        place(ON_EAST + ", " + applying("whenToReplace: Never"), "ConfigMap").awaitReady();
    east.patch("ConfigMap", "frozen", "immutable: true");
    awaitRest();
    AuditLog log = east.mark().where(request -> request.name().equals("frozen"));

    hub.putConfig("frozen", "2");
    placed.awaitMember(east, "Immutable", "data cannot be changed, and whenToReplace is Never");
    hub.putConfig("other", "2");
    east.awaitConfig("other", "2");
    assertThat(log.writes()).hasSize(1);
    eventually(() -> assertThat(placed.eventReasons()).contains("Immutable"));

    east.delete("ConfigMap", "frozen");
    placed.awaitReady();
    assertThat(east.config("frozen")).isEqualTo("2");
  }

  @Test
  void suspendStopsWritesWhileReportingGoesOn() {
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    placed.edit("suspend: true");
    placed.awaitReady();
    AuditLog log = east.mark();

    east.putConfig("config", "member");
    hub.putConfig("added", "1");
    awaitDrift(placed, new Difference(Side.VALUE, "1", "member"));
    placed.delete();
    placed.awaitCondition("Ready", "DeletionBlocked", "member east");
    log.assertNoWrites();

    placed.edit("suspend: false");
    hub.awaitAbsent(placed.kind(), placed.name());
    assertThat(east.list("ConfigMap")).isEmpty();
  }
}
