package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Request;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Scale, eviction and the other subresources. */
abstract class SubresourceContract extends Scenario {
  private static final Kind POD = Kind.of("v1", "Pod");
  private static final String WEB =
      """
      {apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}},
       spec: {containers: [{name: web, image: nginx}]}}""";

  @Test
  void scalesOnceWithTheDerivedRightsAndTheCacheShowsIt() throws Exception {
    putWidget("a", "{size: 1, replicas: 1}");
    admin.apply(
        namespace,
        """
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
         template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: nginx}]}}}}""");
    Source<RawObject> deployments =
        Source.of(Kind.of("apps/v1", "Deployment")).inNamespace(namespace);
    Set<Integer> cached = ConcurrentHashMap.newKeySet();
    Controller<Widget> scaling =
        controller(
            declaration -> {
              declaration.reads(deployments.named("web")).scalable();
              declaration.reads(widgets).scalable();
            },
            (widget, context) -> {
              Cache<RawObject> cache = context.cache(RawObject.class);
              context.cluster().scale(cache.get(key("web")).orElseThrow(), 0);
              cached.add(cache.get(key("web")).orElseThrow().tree().at("/spec/replicas").asInt());
              context.cluster().scale(widget, 3);
            });
    Manager manager = ready(withDerivedRights(builder().add(scaling)));

    eventually().until(() -> count("controller_runtime_reconcile") >= 2);
    manager.awaitIdle(PATIENCE);
    assertThat(cached).containsExactly(0);
    assertThat(admin.get(widgetPath("a")).at("/spec/replicas").asInt()).isEqualTo(3);
    assertThat(audit.writes())
        .extracting(Request::name, Request::code)
        .containsExactly(tuple("web", 200), tuple("a", 200));
  }

  @Test
  void evictsWithinTheDisruptionBudget() throws Exception {
    String pod = admin.path(admin.apply(namespace, WEB).get(0));
    admin.patchStatus(pod, "{phase: Running, conditions: [{type: Ready, status: 'True'}]}");
    String budget =
        admin.path(
            admin
                .apply(
                    namespace,
                    """
                    {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web},
                     spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}""")
                .get(0));
    admin.patchStatus(
        budget,
        "{observedGeneration: 1, disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1}");
    putWidget("a");
    List<Boolean> evicted = new CopyOnWriteArrayList<>();
    Controller<Widget> evicting =
        controller(
            declaration -> declaration.reads(Source.of(POD).inNamespace(namespace)).evictable(),
            (widget, context) -> {
              for (RawObject each : context.cache(RawObject.class).all()) {
                boolean accepted = context.cluster().evict(each);
                // A Pod that is gone is not evicted again.
                evicted.add(accepted && context.cluster().evict(each));
              }
            });
    ready(withDerivedRights(builder().add(evicting))).awaitIdle(PATIENCE);
    assertThat(evicted).containsExactly(false);
    assertThat(admin.find(pod)).isPresent();

    admin.patchStatus(budget, "{disruptionsAllowed: 1}");
    putWidget("a", "{size: 2}");

    eventually().until(() -> evicted.equals(List.of(false, true)));
    assertThat(admin.find(pod)).isEmpty();
    assertThat(audit.writes()).extracting(Request::code).containsExactly(429, 201);
  }

  @Test
  void anyOtherIsWrittenOnlyIfThatChangesIt() throws Exception {
    String path = admin.path(admin.apply(namespace, WEB).get(0));
    Relay relay = httpRelay();
    relay
        .on(Match.path(".*/web/log.*").and(Match.query("tailLines")))
        .inject(Fault.reply(200, Map.of(), "d\u00e9marr\u00e9\n"));
    Cluster cluster = ready(builder(relay.kubeconfig())).cluster();
    RawObject first = cluster.getLive(POD, key("web")).orElseThrow();
    ObjectNode debugger =
        Json.object(
            "{\"spec\": {\"ephemeralContainers\": [{\"name\": \"debug\", \"image\": \"busybox\"}]}}");

    ObjectNode debugged = cluster.subresource(first, "ephemeralcontainers").patch(debugger);
    cluster.subresource(debugged, "ephemeralcontainers").update(debugged);
    ObjectNode running = Json.object("{\"status\": {\"phase\": \"Running\"}}");
    assertThatThrownBy(() -> cluster.subresource(first, "status").patch(running))
        .hasMessageContaining("modified");
    debugged.withObjectProperty("status").put("phase", "Running");
    cluster.subresource(debugged, "status").update(debugged);
    cluster.subresource(cluster.getLive(POD, key("web")).orElseThrow(), "status").patch(running);
    cluster
        .subresource(first, "binding")
        .create(
            manifest(
                "{apiVersion: v1, kind: Binding, metadata: {name: web}, target: {name: node-1}}"));

    assertThat(audit.writes()).extracting(Request::code).containsExactly(200, 409, 200, 201);
    assertThat(admin.get(path).at("/spec/ephemeralContainers/0/name").asString())
        .isEqualTo("debug");
    assertThat(admin.get(path).at("/spec/nodeName").asString()).isEqualTo("node-1");
    assertThat(cluster.subresource(first, "log").text(Map.of("tailLines", "1")))
        .isEqualTo("d\u00e9marr\u00e9\n");
    assertThatThrownBy(() -> cluster.subresource(first, "logs").get())
        .hasMessageContainingAll("no subresource 'logs'", "log");
  }
}
