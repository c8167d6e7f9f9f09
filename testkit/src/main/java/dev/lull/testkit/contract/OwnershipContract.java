package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.model.LabelSelector;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Which objects a reconcile may take as its children. */
abstract class OwnershipContract extends Scenario {
  private Manager owning(Step step) throws InterruptedException {
    return ready(builder().add(controller(declaration -> declaration.owns(configMaps), step)));
  }

  private Manager makingOneChild() throws InterruptedException {
    return owning(
        (widget, context) -> context.apply(ConfigMap.of("", "child", widget.metadata().name())));
  }

  private JsonNode owner() {
    return admin
        .find(configMapPath("child"))
        .map(child -> child.at("/metadata/ownerReferences/0"))
        .orElse(MissingNode.getInstance());
  }

  private void putStrangersChild() {
    admin.apply(
        namespace, "{apiVersion: v1, kind: ConfigMap, metadata: {name: child}, data: {value: x}}");
  }

  @Test
  void twoOwnersDoNotFightOverOneChild() throws Exception {
    putWidget("first");
    Manager manager = makingOneChild();
    manager.awaitIdle(PATIENCE);
    putWidget("second");
    eventually().until(() -> lastError(manager, "second").contains("belongs to Widget first"));
    assertThat(manager.explain(key("second")).get(0).reconciles().get(0).writes().get(0).failure())
        .isEqualTo("AlreadyOwned");
    assertThat(owner().path("name").asString()).isEqualTo("first");
    assertThat(owner().path("blockOwnerDeletion").asBoolean()).isTrue();
    assertThat(audit.writes()).hasSize(1);
  }

  @Test
  void aStrangersObjectIsTakenOnlyByAdopting() throws Exception {
    putStrangersChild();
    putWidget("a");
    try (Manager manager = makingOneChild()) {
      eventually().until(() -> lastError(manager, "a").contains("did not make it"));
    }
    audit.assertNoWrites();
    owning((widget, context) -> context.adopt(ConfigMap.of("", "child", "a"))).awaitIdle(PATIENCE);
    assertThat(owner().path("name").asString()).isEqualTo("a");
  }

  @Test
  void aChildIsKeptThroughALostReferenceAndANewOwnerOfTheSameName() throws Exception {
    putWidget("a");
    makingOneChild().awaitIdle(PATIENCE);
    admin.patch(configMapPath("child"), "metadata: {ownerReferences: null}");
    eventually().until(() -> owner().has("uid"));
    admin.delete(widgetPath("a"));
    JsonNode successor = putWidget("a").at("/metadata/uid");
    eventually().until(() -> owner().path("uid").equals(successor));
  }

  @Test
  void childrenAreNotMadeAgainWhileTheCollectorDeletesThem() throws Exception {
    putWidget("a");
    admin.patch(widgetPath("a"), "metadata: {finalizers: [foregroundDeletion]}");
    admin.delete(widgetPath("a"));
    Manager manager = makingOneChild();
    manager.awaitIdle(PATIENCE);
    assertThat(manager.explain(key("a"))).isNotEmpty();
    audit.assertNoWrites();
  }

  @Test
  void aChildThatCouldNeverBeWatchedOrIsItsOwnOwnerIsRefused() throws Exception {
    putWidget("unlabelled");
    putWidget("itself");
    Controller<Widget> controller =
        controller(
            declaration -> declaration.owns(configMaps.labelled(LabelSelector.of("by", "us"))),
            (widget, context) ->
                context.apply(
                    widget.metadata().name().equals("itself")
                        ? widget
                        : ConfigMap.of("", "child", "x")));
    Manager manager = ready(builder().add(controller));
    eventually().until(() -> lastError(manager, "unlabelled").contains("lacks the labels"));
    eventually().until(() -> lastError(manager, "itself").contains("cannot own itself"));
    audit.assertNoWrites();
  }
}
