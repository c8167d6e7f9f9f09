package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static dev.lull.controllers.fleet.Waiting.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.FleetCrds;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** What Lull may take over, and what it deletes, releases or leaves alone. */
class OwnershipTest extends FleetScenario {
  private static final String CASCADING = "strategy: {deleteStrategy: {cascade: true}}";
  private static final String CONTROLLED =
      "metadata: {ownerReferences: [{apiVersion: v1, kind: Node, name: a, uid: a, controller: true}]}";

  @Test
  void anObjectThatIsAlreadyThereIsAdoptedOnlyAsAllowedAndIsNeverDeleted() {
    east.createNamespace();
    for (String name : List.of("same", "different", "owned")) {
      hub.putConfig(name, "hub");
      east.putConfig(name, name.equals("different") ? "member" : "hub");
    }
    east.patch("ConfigMap", "owned", CONTROLLED);
    AuditLog log = east.mark();

    Placed placed = place(ON_EAST + ", " + applying("whenToTakeOver: Never"), "ConfigMap");
    placed.awaitMember(east, entry -> assertThat(entry.failedTotal()).isEqualTo(4));
    log.assertNoWrites();

    placed.edit(applying("whenToTakeOver: IfNoDiff"));
    placed.awaitMember(
        east,
        entry -> {
          assertThat(entry.failedPlacements())
              .extracting(failed -> failed.object().name() + " " + failed.reason())
              .containsExactly("different NotTakenOver", "owned NotTakenOver");
          assertThat(entry.diffedPlacements().get(0).differences())
              .containsExactly(new Difference(Side.VALUE, "hub", "member"));
        });
    assertThat(east.text("ConfigMap", "same", Side.ORIGIN)).isEqualTo("adopted");
    assertRestartWritesNothing();

    east.putConfig("different", "nearer");
    placed.awaitMember(
        east,
        entry ->
            assertThat(entry.diffedPlacements().get(0).differences())
                .containsExactly(new Difference(Side.VALUE, "hub", "nearer")));
    placed.edit(applying("whenToTakeOver: Always, allowCoOwnership: true"));
    placed.awaitReady();
    assertThat(east.config("different")).isEqualTo("hub");

    hub.delete("ConfigMap", "same");
    east.awaitReleased("ConfigMap", "same");
    placed.edit(CASCADING);
    placed.deleteAndWait();
    east.awaitReleased("ConfigMap", "different");
    east.awaitReleased("Namespace", namespace);
  }

  @Test
  void anObjectThatAppearsJustBeforeItIsCreatedIsNotOverwritten() {
    Relay relay = intercept(east);
    hub.putConfig("config", "hub");
    Placed placed;
    try (Rule create = relay.on(Match.write("configmaps")).inject(Fault.hang())) {
      placed = place(ON_EAST, "ConfigMap");
      patiently().until(() -> create.hits() > 0);
      east.putConfig("config", "member");
    }

    placed.awaitMember(east, "NotTakenOver", Side.VALUE);
    assertThat(east.config("config")).isEqualTo("member");
  }

  @Test
  void anObjectThatLosesItsMarksJustBeforeItIsDeletedStays() {
    Relay relay = intercept(east);
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();

    try (Rule delete = relay.on(Match.method("DELETE")).inject(Fault.hang())) {
      placed.delete();
      patiently().until(() -> delete.hits() > 0);
      east.patch("ConfigMap", "config", "metadata: {labels: null}");
    }

    hub.awaitAbsent(placed.kind(), placed.name());
    assertThat(east.config("config")).isEqualTo("1");
  }

  @Test
  void marksThatWereCopiedMeanNothing() {
    hub.putConfig("original", "1");
    hub.patch("ConfigMap", "original", "metadata: {labels: {fleet.lull.dev/hub: another}}");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    ObjectNode copy = east.get("ConfigMap", "original");
    assertThat(copy.at("/metadata/labels/fleet.lull.dev~1hub").asString())
        .isEqualTo(hub.text("Namespace", "kube-system", "/metadata/uid"));
    copy.withObjectProperty("metadata")
        .retain("labels", "annotations", "namespace")
        .put("name", "copy");
    east.admin().apply(copy);

    awaitRest();
    placed.deleteAndWait();

    assertThat(east.has("ConfigMap", "original")).isFalse();
    assertThat(east.has("ConfigMap", "copy")).isTrue();
  }

  @Test
  void aSecondPlacementOrHubIsRefusedAndStatusNamesTheOwner() {
    hub.putConfig("config", "1");
    Placed first = place(ON_EAST, "ConfigMap").awaitReady();
    AuditLog log = east.mark();

    Placed second =
        placement(
            "ClusterResourcePlacement",
            "second",
            selectors("ConfigMap"),
            ON_EAST + ", " + applying("whenToTakeOver: Always"));
    second.awaitMember(east, "OwnedByAnother", "ClusterResourcePlacement " + namespace);
    second.deleteAndWait();

    restart(settings -> settings.hubId = "another");
    first.awaitMember(
        east,
        "OwnedByAnother",
        "of the hub " + hub.text("Namespace", "kube-system", "/metadata/uid"));
    first.deleteAndWait();
    log.assertNoWrites();
  }

  @Test
  @Tag("long")
  void aPlacementThatCannotBeReadKeepsOnlyWhatItMayWantFromBeingDeleted() {
    List.of("wanted", "unrelated", "own").forEach(name -> hub.putConfig(name, "1"));
    placeNamespace(ON_EAST).awaitReady();
    String wanted = selector("ConfigMap", "name: wanted");
    Placed first =
        placement(
                "ResourcePlacement",
                "first",
                wanted + ", " + selector("ConfigMap", "name: unrelated"),
                ON_EAST)
            .awaitReady();
    Placed broken =
        placement("ResourcePlacement", "broken", selector("ConfigMap", "name: own"), ON_EAST)
            .awaitReady();
    String uid = east.text("ConfigMap", "wanted", "/metadata/uid");
    system.patch("Secret", broken.recordSecret(), "stringData: {format: '99'}");
    broken.awaitCondition("Ready", "RecordDamaged", "");
    try {
      broken.edit("resourceSelectors: [" + wanted + "]");
      broken.awaitCondition("Ready", "RecordDamaged", "");

      first.delete();

      east.awaitAbsent("ConfigMap", "unrelated");
      first.awaitCondition("Ready", "HandingOver", namespace + "/broken");
    } finally {
      system.delete("Secret", broken.recordSecret());
    }
    hub.awaitAbsent(first.kind(), first.name());
    assertThat(east.text("ConfigMap", "wanted", "/metadata/uid")).isEqualTo(uid);
  }

  @Test
  void abandonRemovesOnlyTheMarks() {
    hub.putConfig("config", "1");
    hub.patch("ConfigMap", "config", "metadata: {labels: {app: web}}");
    place(ON_EAST + ", strategy: {deleteStrategy: {propagationPolicy: Abandon}}", "ConfigMap")
        .awaitReady()
        .deleteAndWait();

    east.awaitReleased("ConfigMap", "config");
    assertThat(east.config("config")).isEqualTo("1");
    assertThat(east.text("ConfigMap", "config", "/metadata/labels/app")).isEqualTo("web");
  }

  @Test
  void cascadeDeletesNamespacesAndDefinitionsButNoneThatAnotherPlacementUses() {
    defineWidgets(hub, "v1");
    hub.apply("Widget", "shared", "");
    Placed base =
        placement(
                "ClusterResourcePlacement",
                namespace,
                selector("Namespace", "name: $NS, selectionScope: NamespaceOnly")
                    + ", "
                    + selector("CustomResourceDefinition", "name: " + widgets()),
                ON_EAST_AND_WEST + ", " + CASCADING)
            .awaitReady();
    placement("ResourcePlacement", "tenant", selector("Widget", ""), ON_EAST).awaitReady();

    base.deleteAndWait();

    east.awaitReleased("Namespace", namespace);
    east.awaitReleased("CustomResourceDefinition", widgets());
    assertThat(east.has("Widget", "shared")).isTrue();
    assertThat(west.text("Namespace", namespace, "/status/phase")).isEqualTo("Terminating");
    west.awaitAbsent("CustomResourceDefinition", widgets());
  }

  @Test
  void aCustomResourceIsLeftWhereItsDeletionWouldTakeAClaimAlong() {
    List.of(hub, east, west).forEach(side -> defineWidgets(side, "v1"));
    hub.apply("Widget", "database", "");
    Placed placed = place(ON_EAST_AND_WEST, "Widget").awaitReady();
    east.giveAClaimTo("Widget", "database");

    hub.delete("Widget", "database");

    west.awaitAbsent("Widget", "database");
    east.awaitReleased("Widget", "database");
    placed.awaitMember(
        east, entry -> assertThat(entry.skippedPlacements()).asString().contains("holds data"));
  }

  @Test
  void whatIsStillOnTheHubButNoLongerSentIsReleased() {
    hub.putConfig("controlled", "1");
    hub.putConfig("inside", "1");
    hub.apply("Secret", "denied", "");
    place(ON_EAST).awaitReady();

    hub.patch("ConfigMap", "controlled", CONTROLLED);
    east.awaitReleased("ConfigMap", "controlled");
    restart(settings -> settings.deniedKinds = Set.of("Secret"));
    east.awaitReleased("Secret", "denied");
    hub.patch("Namespace", namespace, CONTROLLED);
    east.awaitReleased("Namespace", namespace);
    east.awaitReleased("ConfigMap", "inside");
  }

  @Test
  void whatIsInANamespaceThatBecomesDeniedIsReleased() {
    hub.putConfig("config", "1");
    place(ON_EAST + ", " + CASCADING, "ConfigMap").awaitReady();

    restart(settings -> settings.deniedNamespaces = Set.of(namespace));

    east.awaitReleased("Namespace", namespace);
    east.awaitReleased("ConfigMap", "config");
  }

  @Test
  @Tag("long")
  void aPlacementThatGoesWithItsOwnDefinitionIsAbandoned() {
    hub.putConfig("config", "1");
    place(ON_EAST, "ConfigMap").awaitReady();
    String definition = "clusterresourceplacements.fleet.lull.dev";

    try {
      hub.delete("CustomResourceDefinition", definition);
      hub.awaitAbsent("CustomResourceDefinition", definition);
    } finally {
      FleetCrds.all().forEach(hub.admin()::apply);
    }

    east.awaitReleased("ConfigMap", "config");
  }

  @Test
  void markedObjectsWithNoPlacementAreReportedAndAreTheirPlacementsAgainIfItReturns() {
    hub.putConfig("config", "1");
    Placed placed = place(ON_EAST, "ConfigMap").awaitReady();
    AuditLog log = east.mark();
    stop();
    hub.patch(placed.kind(), placed.name(), "metadata: {finalizers: null}");
    placed.deleteAndWait();
    hub.admin()
        .patchStatus(hub.path("MemberCluster", "east"), "{orphans: null, orphanTotal: null}");

    restart();
    eventually(() -> assertThat(orphansOnEast()).containsExactlyInAnyOrder("ConfigMap"));

    place(ON_EAST, "ConfigMap").awaitReady();
    eventually(() -> assertThat(orphansOnEast()).isEmpty());
    log.assertNoWrites();
  }

  private List<String> orphansOnEast() {
    return testbed.statusOf("east").orphans().stream()
        .filter(orphan -> orphan.namespace().equals(namespace))
        .map(ObjectId::kind)
        .toList();
  }

  @Test
  void aJobThatTheHubsTtlRemovedIsDeletedOnlyOnceItHasFinished() {
    hub.apply("Job", "collected", job("ttlSecondsAfterFinished: 0"));
    hub.apply("Job", "cancelled", job(""));
    place(ON_EAST, "Job").awaitCondition("Applied", "Applied", "");

    // A Job's dependents are orphaned by default, which takes a garbage collector.
    hub.admin().delete(hub.path("Job", "") + "?propagationPolicy=Background");
    east.awaitAbsent("Job", "cancelled");
    restart();
    awaitRest();
    assertThat(east.has("Job", "collected")).isTrue();

    east.completeJob("collected");
    east.awaitAbsent("Job", "collected");
  }
}
