package dev.lull.controllers.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.testkit.AuditLog;
import org.junit.jupiter.api.Test;

/** What is selected follows the hub's objects and the kinds that each cluster serves. */
class SelectingTest extends FleetScenario {
  @Test
  void aLabelSelectorFollowsLabelsAndANamespaceCanGoAlone() {
    hub.putConfig("config", "1");
    hub.apply("Secret", "secret", "");
    Placed placed =
        placement(
                "ClusterResourcePlacement",
                namespace,
                selectors("Secret")
                    + ", "
                    + selector("ConfigMap", "labelSelector: {matchLabels: {send: it}}"),
                ON_EAST)
            .awaitReady();
    assertThat(east.has("ConfigMap", "config")).isFalse();

    hub.patch("ConfigMap", "config", "metadata: {labels: {send: it}}");
    east.awaitPresent("ConfigMap", "config");
    hub.patch("ConfigMap", "config", "metadata: {labels: null}");
    east.awaitAbsent("ConfigMap", "config");

    placed.edit(
        "resourceSelectors: [%s]"
            .formatted(
                selector("Namespace", "name: " + namespace + ", selectionScope: NamespaceOnly")));
    east.awaitAbsent("Secret", "secret");
    assertThat(east.text("Namespace", namespace, Side.ORIGIN)).isEqualTo("created");
  }

  @Test
  void aSelectorThatFindsNothingIsNeverASilentSuccess() {
    Placed placed =
        placement(
            "ClusterResourcePlacement",
            namespace,
            """
            {version: v1, kind: Namespace, name: absent},
            {version: v1, kind: Namespace, name: kube-system},
            {version: v1, kind: Namespace, name: lull-system},
            {version: v1, kind: Node}, {version: v1, kind: Unheard}, {version: v1, kind: Secret}""",
            "");

    placed.awaitCondition("Ready", "NotFound", "absent");
    assertThat(placed.status().selectorProblems())
        .extracting(problem -> problem.reason().name())
        .containsExactly("NotFound", "Skipped", "Skipped", "Skipped", "UnknownKind", "WrongScope");
  }

  @Test
  void aKindIsPickedUpWhenTheHubServesItAndPlacedWhenTheMemberDoes() {
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap", "Widget");
    placed.awaitCondition("Ready", "UnknownKind", "Widget");

    defineWidgets(hub, "v1");
    hub.apply("Widget", "first", "spec: {size: 1}");
    placed.awaitMember(east, "NotServed", "Widget");
    placed.awaitCondition("Ready", "NotServed", "member east");
    assertThat(east.config("config")).isEqualTo("1");

    defineWidgets(east, "v1");
    placed.awaitReady();
    assertThat(east.text("Widget", "first", "/spec/size")).isEqualTo("1");
  }

  @Test
  void whenTheServedVersionChangesTheWatchMovesOverAndNothingIsDeleted() {
    defineWidgets(hub, "v1");
    defineWidgets(east, "v1", "v2");
    hub.apply("Widget", "moving", "spec: {size: 1}");
    Placed placed = place(ON_EAST, "Widget").awaitReady();
    AuditLog log = east.mark();

    defineWidgets(hub);
    placed.awaitCondition("Ready", "HubUnreadable", "Widget");
    defineWidgets(hub, "v2");
    hub.admin().patch(hub.path("Widget", "moving").replace("/v1/", "/v2/"), "spec: {size: 2}");

    east.awaitText("Widget", "moving", "/spec/size", "2");
    placed.awaitReady();
    assertThat(placed.status().selectedResources())
        .last()
        .extracting(ObjectId::version)
        .isEqualTo("v2");
    awaitRest();
    assertThat(log.writes()).noneMatch(write -> write.verb().equals("delete"));
  }

  @Test
  void pastALimitStatusSaysSoAndMembersKeepWhatTheyHave() {
    restart(settings -> settings.limits = new FleetSettings.Limits(3, 2_000));
    hub.putConfig("a", "1");
    hub.putConfig("b", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    AuditLog log = east.mark();

    hub.putConfig("c", "1");
    placed.awaitCondition("Ready", "TooLarge", "4 objects");
    hub.putConfig("a", "x".repeat(2_000));
    hub.delete("ConfigMap", "b");
    placed.awaitCondition("Ready", "TooLarge", "3 objects");
    awaitRest();
    log.assertNoWrites();

    hub.putConfig("a", "2");
    placed.awaitReady();
    assertThat(east.list("ConfigMap"))
        .extracting(config -> config.at(Side.VALUE).asString())
        .containsExactly("2", "1");
  }
}
