package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.ApplyOption;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.Rule;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Apply, patch and delete. */
abstract class WriteContract extends Scenario {
  @Test
  void aFieldThatLeavesTheIntentLeavesTheObject() throws Exception {
    Cluster cluster = ready(builder()).cluster();
    cluster.apply(new ConfigMap(Metadata.named(namespace, "m"), Map.of("a", "1", "b", "2")));
    admin.patch(configMapPath("m"), "data: {foreign: kept}");
    assertThat(
            cluster.apply(new ConfigMap(Metadata.named(namespace, "m"), Map.of("a", "1"))).data())
        .containsOnlyKeys("a", "foreign");
  }

  @Test
  void readsItsOwnWritesWhileTheWatchLags() throws Exception {
    Relay relay = httpRelay();
    Manager manager = ready(builder(relay.kubeconfig()));
    Cluster cluster = manager.cluster();
    List<String> heard = new CopyOnWriteArrayList<>();
    Cache<ConfigMap> cache =
        synced(
            manager,
            configMaps.indexedBy("value", map -> map.data().values()),
            change ->
                heard.add(
                    change.after() == null
                        ? "gone"
                        : "" + change.object().as(ConfigMap.class).data().get("value")));
    Cache<ConfigMap> marked =
        synced(
            manager,
            configMaps.labelled(LabelSelector.having("mark")).metadataOnly(),
            Listener.NONE);

    try (Rule lag = relay.on(Match.watch("configmaps")).inject(Fault.holdEvents())) {
      cluster.apply(ConfigMap.of(namespace, "m", "one"));
      ConfigMap live = cluster.apply(ConfigMap.of(namespace, "m", "one"));
      assertThat(cache.byIndex("value", "one")).hasSize(1);
      assertThat(names(marked)).isEmpty();

      live =
          cluster.patch(
              live,
              Json.object(
                  "{\"metadata\":{\"labels\":{\"mark\":\"\"}},\"data\":{\"value\":\"two\"}}"));
      live = cluster.patch(live, Json.object("{\"data\":{\"value\":\"two\"}}"));
      assertThat(cache.byIndex("value", "one")).isEmpty();
      assertThat(names(marked)).containsExactly("m");

      cluster.delete(live);
      assertThat(names(cache)).isEmpty();
      assertThat(names(marked)).isEmpty();
      cluster.apply(ConfigMap.of(namespace, "m", "three"));
      assertThat(audit.writes())
          .extracting(Request::verb)
          .containsExactly("patch", "patch", "delete", "patch");
      assertThat(heard).isEmpty();
    }
    eventually().until(() -> heard.equals(List.of("one", "two", "gone", "three")));
    assertThat(cache.byIndex("value", "three")).hasSize(1);
  }

  @Test
  void aWriteWithoutAnAnswerForcesALiveRead() throws Exception {
    Relay relay = httpRelay();
    Manager manager = ready(builder(relay.kubeconfig()));
    synced(manager, configMaps, Listener.NONE);
    manager.cluster().apply(ConfigMap.of(namespace, "m", "one"));
    relay.on(Match.watch("configmaps")).inject(Fault.holdEvents());
    relay.on(Match.write("configmaps")).times(1).inject(Fault.dropReply());
    assertThatThrownBy(() -> manager.cluster().apply(ConfigMap.of(namespace, "m", "two")))
        .isInstanceOf(ApiException.class);

    // The cache still says "one", which would make this look needless.
    manager.cluster().apply(ConfigMap.of(namespace, "m", "one"));
    assertThat(admin.get(configMapPath("m")).at("/data/value").asString()).isEqualTo("one");
  }

  @Test
  void aWriteForAnOldObjectSparesItsSuccessor() throws Exception {
    Relay relay = httpRelay();
    Manager manager = ready(builder(relay.kubeconfig()));
    putWidget("a");
    Widget old = synced(manager, widgets, Listener.NONE).get(key("a")).orElseThrow();
    relay.on(Match.watch("widgets")).inject(Fault.holdEvents());
    Cluster cluster = manager.cluster();
    List<Runnable> writes =
        List.of(
            () -> assertThat(cluster.status(old, Widget.Status.noting("old"))).isFalse(),
            () -> cluster.delete(old),
            () ->
                assertThatThrownBy(
                        () -> cluster.apply(new Widget(old.metadata(), new Widget.Spec(9), null)))
                    .isInstanceOf(ApiException.class),
            () ->
                assertThatThrownBy(() -> cluster.patch(old, Json.object("{\"spec\":{\"size\":9}}")))
                    .isInstanceOf(ApiException.class));
    admin.delete(widgetPath("a"));
    ObjectNode successor = putWidget("a");
    writes.forEach(Runnable::run);
    assertThat(admin.get(widgetPath("a"))).isEqualTo(successor);
  }

  @Test
  void aDeleteOfAnOutdatedVersionFails() throws Exception {
    Cluster cluster = ready(builder()).cluster();
    ConfigMap read = cluster.apply(ConfigMap.of(namespace, "m", "one"));
    admin.patch(configMapPath("m"), "data: {value: adopted}");
    assertThatThrownBy(() -> cluster.delete(read))
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.code()).isEqualTo(409));
    assertThat(admin.find(configMapPath("m"))).isPresent();
  }

  @Test
  void optionsCreateOnlyYieldAndHandOver() throws Exception {
    Cluster cluster = ready(builder()).cluster();
    ObjectNode intent = manifest(DriftContract.DEPLOYMENT);
    ObjectNode created = cluster.apply(intent, ApplyOption.CREATE_ONLY);
    assertThat(admin.get(admin.path(created)).at("/metadata/managedFields")).hasSize(1);
    assertThatThrownBy(() -> cluster.apply(intent, ApplyOption.CREATE_ONLY))
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.code()).isEqualTo(409));

    cluster.apply(
        manifest(
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}"),
        ApplyOption.HAND_OVER);
    intent.withObjectProperty("spec").remove("replicas");
    assertThat(cluster.apply(intent).at("/spec/replicas").asInt()).isEqualTo(2);

    admin.patch(admin.path(created), "spec: {paused: true}");
    assertThatThrownBy(() -> cluster.apply(intent, ApplyOption.NO_FORCE))
        .isInstanceOfSatisfying(
            ApiException.class, e -> assertThat(e.fields()).containsExactly(".spec.paused"));
  }

  @Test
  void aRefusedSecretIsNotQuoted() throws Exception {
    Cluster cluster = ready(builder()).cluster();
    ObjectNode secret =
        manifest("{apiVersion: v1, kind: Secret, metadata: {name: s, labels: {a: 'hunter2 !'}}}");
    assertThatThrownBy(() -> cluster.apply(secret))
        .hasMessageContaining("metadata.labels")
        .hasMessageNotContaining("hunter2");

    ObjectNode misspelled =
        manifest("{apiVersion: v1, kind: Secret, metadata: {name: s}, strngData: {a: hunter2}}");
    assertThatThrownBy(() -> cluster.apply(misspelled))
        .hasMessageContaining("at strngData, which is no field")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void eventsAreNeitherRepeatedNorAFlood() throws Exception {
    Cluster cluster = ready(builder()).cluster();
    ObjectNode widget = putWidget("a");
    IntStream.range(0, 50).forEach(i -> cluster.event(widget, "Same", "again"));
    assertThat(audit.writes()).hasSize(1);
    AuditLog flood = server.audit().mark();
    IntStream.range(0, 200).forEach(i -> cluster.warning(widget, "Counting", "to " + i));
    assertThat(flood.writes()).hasSizeBetween(20, 30).allMatch(write -> write.code() == 201);
  }
}
