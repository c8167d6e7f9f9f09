package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Cache;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.FleetCrds;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.MemberStatus;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.TestCluster;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** A hub with the fleet's CRDs, and the agent that runs against it, if one does. */
final class Testbed {
  private final Side hub;
  private Agent agent;

  Testbed(TestCluster cluster) {
    hub = new Side("hub", cluster, Agent.NAMESPACE);
    hub.createNamespace();
    FleetCrds.all().forEach(hub.admin()::apply);
  }

  Agent agent() {
    return agent;
  }

  /** Stops the running agent, and starts one that reaches the hub through this kubeconfig. */
  void start(String backend, Kubeconfig access, Consumer<Agent.Settings> changes) {
    stop();
    Agent.Settings settings = new Agent.Settings();
    changes.accept(settings);
    agent = new Agent(backend, access, settings.build());
  }

  void stop() {
    if (agent != null) {
      agent.close();
      agent = null;
    }
  }

  void putKubeconfig(String member, String kubeconfig) {
    String encoded = Base64.getEncoder().encodeToString(kubeconfig.getBytes(UTF_8));
    hub.apply("Secret", member, "data: {kubeconfig: '" + encoded + "'}");
  }

  void join(String member, String kubeconfig) {
    putKubeconfig(member, kubeconfig);
    hub.apply("MemberCluster", member, "spec: {kubeconfigSecret: {name: " + member + "}}");
  }

  void join(Side member) {
    join(member.name(), member.cluster().kubeconfig().text());
  }

  void leave(String member) {
    hub.delete("MemberCluster", member);
  }

  /** Waits until the agent's cache has the hub's objects of these kinds of the fleet. */
  void awaitSeen(String... kinds) {
    for (String kind : kinds) {
      Source<RawObject> source = Source.of(Kind.of(hub.apiVersion(kind), kind));
      Cache<RawObject> cache = agent.manager.cluster().watch("test", source, Listener.NONE);
      Waiting.patiently().until(() -> cache.freshness().isCurrent());
      eventually(
          () ->
              assertThat(cache.all().stream().map(RawObject::resourceVersion))
                  .containsExactlyInAnyOrderElementsOf(
                      hub.in("").list(kind).stream()
                          .map(object -> object.at("/metadata/resourceVersion").asString())
                          .toList()));
    }
  }

  MemberStatus statusOf(String member) {
    return Json.MAPPER.treeToValue(hub.get("MemberCluster", member), MemberCluster.class).status();
  }

  void awaitMember(String member, String reason, String inMessage) {
    eventually(
        () -> {
          Condition ready = Placed.condition(statusOf(member).conditions(), "Ready");
          assertThat(ready.reason()).as("%s", ready).isEqualTo(reason);
          assertThat(ready.message()).contains(inMessage);
        });
  }

  /** Leaves exactly these members joined, each directly and with no label, taint or property. */
  void resetMembers(List<Side> members) {
    for (ObjectNode member : hub.list("MemberCluster")) {
      String name = member.at("/metadata/name").asString();
      if (members.stream().anyMatch(each -> each.name().equals(name))) {
        hub.patch(
            "MemberCluster",
            name,
            "{metadata: {labels: null}, spec: {taints: null, properties: null}}");
      } else {
        leave(name);
      }
    }
    members.forEach(this::join);
  }

  /** Deletes the objects of a kind in every namespace, and waits for their finalizers. */
  void deleteAll(String kind) {
    Side everywhere = hub.in("");
    everywhere.list(kind).forEach(object -> hub.admin().delete(hub.admin().path(object)));
    eventually(() -> assertThat(everywhere.list(kind)).isEmpty());
  }
}
