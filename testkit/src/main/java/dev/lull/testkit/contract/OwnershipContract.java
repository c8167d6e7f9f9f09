package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Cache;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import dev.lull.model.Timing;
import dev.lull.testkit.Admin;
import dev.lull.testkit.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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
    assertThat(childWrites()).hasSize(1);
  }

  @Test
  void aStrangersObjectIsTakenOnlyByAdopting() throws Exception {
    putStrangersChild();
    putWidget("a");
    try (Manager manager = makingOneChild()) {
      eventually().until(() -> lastError(manager, "a").contains("did not make it"));
    }
    assertThat(childWrites()).isEmpty();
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

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRefusedChildShowsOnItsParentAndIsMadeOnceTheObstacleGoes(boolean obstacleIsCached)
      throws Exception {
    putStrangersChild();
    putWidget("a");
    Map<String, String> labels = Map.of("by", "us");
    Source<ConfigMap> owned =
        obstacleIsCached ? configMaps : configMaps.labelled(new LabelSelector(labels, List.of()));
    ConfigMap child = new ConfigMap(Metadata.named("child").withLabels(labels), Map.of());
    ready(
        builder()
            .timing(Timing.RETRY_MIN, Duration.ofHours(1))
            .timing(Timing.RETRY_MAX, Duration.ofHours(1))
            .timing(
                Timing.ALREADY_OWNED_RETRY, Duration.ofMillis(obstacleIsCached ? 3_600_000 : 50))
            .add(
                controller(
                    declaration -> declaration.owns(owned),
                    (widget, context) -> context.apply(child))));

    eventually().until(() -> count("workqueue_retries") >= (obstacleIsCached ? 1 : 3));
    assertThat(admin.list("/api/v1/namespaces/" + namespace + "/events"))
        .extracting(event -> event.path("reason").asString() + event.at("/involvedObject/name"))
        .containsExactly("AlreadyOwned\"a\"");
    assertThat(childWrites()).hasSize(obstacleIsCached ? 0 : 1);

    admin.delete(configMapPath("child"));
    eventually().until(() -> owner().has("uid"));
  }

  @Test
  void aRenamedControllerTakesOverItsChildrensFields() throws Exception {
    putWidget("a");
    applyAs(d -> d.name("before"), Map.of("kept", "1", "dropped", "2"));
    admin.patch(configMapPath("child"), "data: {foreign: '3'}");

    applyAs(d -> d.name("after"), Map.of("kept", "1"));

    JsonNode child = admin.get(configMapPath("child"));
    assertThat(child.path("data").propertyNames()).containsOnly("kept", "foreign");
    assertThat(child.at("/metadata/annotations").propertyNames())
        .containsOnly("applied.lull.dev/after");
    assertThat(child.at("/metadata/managedFields").findValuesAsString("manager"))
        .containsOnly("after", Admin.USER_AGENT);
    // Nothing shows that this one is the same controller's, so it needs the former name declared.
    assertThat(admin.get(configMapPath("loose")).path("data").has("dropped")).isTrue();

    applyAs(
        d -> {
          d.name("after");
          d.formerNames("before");
        },
        Map.of("kept", "1"));
    assertThat(admin.get(configMapPath("loose")).path("data").propertyNames()).containsOnly("kept");
  }

  @Test
  void twoControllersOfOneManagerKeepTheirFieldsOfOneChild() throws Exception {
    putWidget("a");
    Manager.Builder both = builder();
    for (String name : List.of("one", "two")) {
      both.add(
          controller(
              declaration -> {
                declaration.name(name);
                declaration.owns(configMaps);
              },
              (widget, context) ->
                  context.apply(new ConfigMap(Metadata.named("child"), Map.of(name, "x")))));
    }

    ready(both).awaitIdle(PATIENCE);

    assertThat(admin.get(configMapPath("child")).path("data").size()).isEqualTo(2);
    assertThat(childWrites()).filteredOn(write -> write.code() < 300).hasSize(2);
  }

  @Test
  void sourcesOfOneTypeReadAsOneCache() throws Exception {
    admin.apply(namespace, "{apiVersion: v1, kind: ConfigMap, metadata: {name: input}}");
    admin.apply(
        namespace,
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: both, labels: {by: us}}, data: {k: v}}");
    putWidget("a");
    CompletableFuture<Cache<ConfigMap>> read = new CompletableFuture<>();
    ready(
        builder()
            .add(
                controller(
                    declaration -> {
                      declaration.watches(
                          configMaps.metadataOnly().indexedBy("any", map -> List.of("x")),
                          map -> List.of());
                      declaration.owns(
                          configMaps.labelled(LabelSelector.of("by", "us")).keeping("/data"));
                    },
                    (widget, context) -> read.complete(context.cache(ConfigMap.class)))));

    assertThat(read).succeedsWithin(Duration.ofSeconds(10));
    assertThat(names(read.get())).containsExactly("both", "input");
    assertThat(read.get().get(key("both")).orElseThrow().data()).containsEntry("k", "v");
    assertThat(read.get().byIndex("any", "x")).hasSize(2);
  }

  private List<Request> childWrites() {
    return audit.where(request -> request.resource().equals("configmaps")).writes();
  }

  /** Runs a controller that applies this data to a child, and to an object without an owner. */
  private void applyAs(Consumer<Declaration<Widget>> naming, Map<String, String> data)
      throws InterruptedException {
    Step step =
        (widget, context) -> {
          context.apply(new ConfigMap(Metadata.named("child"), data));
          context.cluster().apply(new ConfigMap(Metadata.named(namespace, "loose"), data));
        };
    try (Manager manager =
        builder().add(controller(naming.andThen(d -> d.owns(configMaps)), step)).start()) {
      manager.awaitIdle(PATIENCE);
    }
  }
}
