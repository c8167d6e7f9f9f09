package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Manager;
import dev.lull.model.Metadata;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import dev.lull.testkit.Rule;
import dev.lull.testkit.harness.Harness;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Children that a reconcile no longer applies, and children that it creates once. */
abstract class PruningContract extends Scenario {

  private final Step parts =
      (widget, context) -> {
        for (int i = 0; i < widget.size(); i++) {
          context.apply(ConfigMap.of("", "part-" + i, "x"));
        }
        context.prune();
      };

  @Test
  void deletesOnlyItsOwnChildrenThatItNoLongerApplies() throws Exception {
    String uid = putWidget("a", "{size: 2}").at("/metadata/uid").asString();
    admin.apply(
        namespace,
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: anothers, ownerReferences: [
          {apiVersion: contract.lull.dev/v1, kind: Widget, name: a, uid: %s, controller: true}]}}"""
            .formatted(uid));
    Step step =
        (widget, context) -> {
          if (context.cache(ConfigMap.class).get(key("once")).isEmpty()) {
            context.createOnce(ConfigMap.of("", "once", UUID.randomUUID().toString()));
          }
          context.status(Widget.Status.noting("of " + widget.size()));
          parts.run(widget, context);
        };
    Manager manager = ready(builder().add(controller(this::owning, step)));
    manager.awaitIdle(PATIENCE);

    putWidget("a", "{size: 1}");

    eventually().until(() -> stored().equals(List.of("anothers", "once", "part-0")));
    manager.awaitIdle(PATIENCE);
    try (Harness harness = Harness.of(controller(this::owning, step))) {
      List<String> simulated =
          Stream.of(2, 1)
              .map(size -> new Widget(Metadata.named(namespace, "a"), new Widget.Spec(size), null))
              .flatMap(widget -> harness.reconcile(widget).writes().stream())
              .map(write -> write.key().name())
              .toList();
      assertThat(audit.writes())
          .extracting(Request::name)
          .containsExactly("once", "a", "part-0", "part-1", "a", "part-1")
          .isEqualTo(simulated);
    }
  }

  @Test
  void prunesNothingFromAParentThatALaggingWatchShows() throws Exception {
    putWidget("a", "{size: 1}");
    Relay relay = httpRelay();
    Step editedMeanwhile =
        (widget, context) -> {
          if (widget.size() == 0) {
            relay.on(Match.watch("widgets")).inject(Fault.holdEvents());
            putWidget("a", "{size: 2}");
          }
          parts.run(widget, context);
        };
    ready(builder(relay.kubeconfig()).add(controller(this::owning, editedMeanwhile)))
        .awaitIdle(PATIENCE);

    putWidget("a", "{size: 0}");

    eventually().until(() -> stored().equals(List.of("part-0", "part-1")));
    assertThat(audit.writes()).noneMatch(write -> write.verb().equals("delete"));
  }

  @Test
  void prunesNothingWhileACacheIsOutOfStep() throws Exception {
    putWidget("a", "{size: 1}");
    Relay relay = httpRelay();
    Manager manager = ready(builder(relay.kubeconfig()).add(controller(this::owning, parts)));
    manager.awaitIdle(PATIENCE);
    Rule broken =
        relay.on(Match.resource("configmaps").and(Match.method("GET"))).inject(Fault.status(503));
    relay.cut();
    eventually().until(() -> String.join("", manager.health().problems()).contains("ConfigMap"));

    putWidget("a", "{size: 0}");

    eventually().until(() -> lastError(manager, "a").startsWith("Nothing is pruned while"));
    assertThat(stored()).containsExactly("part-0");
    broken.close();
    eventually().until(() -> stored().isEmpty());
  }

  @Test
  void aChildThatIsCreatedOnceSurvivesAStaleCacheAndARestart() throws Exception {
    putWidget("a");
    Set<String> passwords = ConcurrentHashMap.newKeySet();
    Step generating =
        (widget, context) -> {
          ConfigMap fresh = ConfigMap.of("", "password", UUID.randomUUID().toString());
          passwords.add(context.createOnce(fresh).data().get("value"));
        };
    Relay relay = httpRelay();
    relay.on(Match.watch("configmaps")).inject(Fault.holdEvents());
    CountDownLatch created = new CountDownLatch(1);
    Step late =
        (widget, context) -> {
          created.await();
          generating.run(widget, context);
        };
    Manager stale = ready(builder(relay.kubeconfig()).add(controller(this::owning, late)));
    ready(builder().add(controller(this::owning, generating))).awaitIdle(PATIENCE);

    created.countDown();
    stale.awaitIdle(PATIENCE);
    ready(builder().add(controller(each -> each.owns(configMaps.metadataOnly()), generating)))
        .awaitIdle(PATIENCE);

    assertThat(passwords)
        .containsExactly(admin.get(configMapPath("password")).at("/data/value").asString());
    assertThat(audit.writes()).extracting(Request::code).containsExactly(201, 409);
  }

  @Test
  void anotherProgramsChildrenAreTakenOverWithTheirPasswords() throws Exception {
    String uid = putWidget("a").at("/metadata/uid").asString();
    String made =
        """
        {"apiVersion": "v1", "kind": "ConfigMap", "data": {"value": "old", "dropped": "old"}, "metadata": {"name": "%s",
         "ownerReferences": [{"apiVersion": "contract.lull.dev/v1", "kind": "Widget", "name": "a", "uid": "%s"}]}}""";
    String query = "?fieldManager=earlier";
    admin.create(
        "/api/v1/namespaces/" + namespace + "/configmaps" + query, made.formatted("created", uid));
    admin.create(
        "/api/v1/namespaces/" + namespace + "/configmaps" + query, made.formatted("once", uid));
    admin.request(
        "PATCH",
        configMapPath("applied") + query,
        Map.of("Content-Type", "application/apply-patch+yaml"),
        made.formatted("applied", uid));
    admin.patch(configMapPath("applied"), "data: {anothers: kept}");
    Step step =
        (widget, context) -> {
          context.apply(ConfigMap.of("", "created", "new"));
          context.apply(ConfigMap.of("", "applied", "new"));
          context.createOnce(ConfigMap.of("", "once", "new"));
        };
    Consumer<Declaration<Widget>> succeeding =
        declaration -> {
          owning(declaration);
          declaration.formerNames("earlier");
        };
    ready(builder().add(controller(succeeding, step))).awaitIdle(PATIENCE);

    assertThat(admin.get(configMapPath("created")).path("data")).hasToString("{\"value\":\"new\"}");
    assertThat(admin.get(configMapPath("applied")).path("data").propertyNames())
        .containsOnly("value", "anothers");
    assertThat(admin.get(configMapPath("once")).path("data").values())
        .map(JsonNode::asString)
        .containsExactly("old", "old");
  }

  @Test
  void refusesToPruneUnderAFieldManagerThatAnotherControllerShares() throws Exception {
    putWidget("a", "{size: 0}");
    Controller<Widget> other =
        controller(
            declaration -> {
              owning(declaration);
              declaration.name("other");
            },
            (widget, context) -> context.apply(ConfigMap.of("", "others", "x")));
    Manager manager =
        ready(builder().fieldManager("shared").add(other).add(controller(this::owning, parts)));

    eventually().until(() -> stored().contains("others") && !lastError(manager, "a").isEmpty());
    assertThat(lastError(manager, "a"))
        .contains("would prune the ConfigMap children of other", "remove fieldManager()");
    assertThat(audit.writes()).extracting(Request::name).containsExactly("others");
  }

  private void owning(Declaration<Widget> declaration) {
    declaration.owns(configMaps);
  }

  private List<String> stored() {
    return admin.list("/api/v1/namespaces/" + namespace + "/configmaps").stream()
        .map(object -> object.at("/metadata/name").asString())
        .toList();
  }
}
