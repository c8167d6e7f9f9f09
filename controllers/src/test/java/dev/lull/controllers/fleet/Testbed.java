package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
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
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A hub with the fleet's CRDs, and the agent that runs against it, if one does. */
final class Testbed {
  /**
   * {@code -Dlull.serving=pull} or {@code shards} runs any scenario with pulling members or three
   * replicas. Those that cut the hub's way to a member, or count its writes, are for {@code push}.
   */
  static final String SERVING = System.getProperty("lull.serving", "push");

  private final Side hub;
  private final List<Agent> replicas = new ArrayList<>();
  private final Map<String, Agent> pulling = new HashMap<>();
  private String backend;

  Testbed(TestCluster cluster) {
    hub = new Side("hub", cluster, Agent.NAMESPACE);
    hub.createNamespace();
    FleetCrds.all().forEach(hub.admin()::apply);
  }

  /** The first replica; null if none runs. */
  Agent agent() {
    return replicas.isEmpty() ? null : replicas.get(0);
  }

  /** Stops the running agent, and starts one that reaches the hub through this kubeconfig. */
  void start(String backend, Kubeconfig access, Consumer<Agent.Settings> changes) {
    stop();
    Agent.Settings settings = new Agent.Settings();
    changes.accept(settings);
    this.backend = backend;
    if (settings.replicas == 1) {
      add(new Agent(backend, access, settings.build()));
    } else {
      IntStream.range(0, settings.replicas).forEach(any -> addShard(access, settings));
    }
  }

  @CanIgnoreReturnValue
  Agent addShard(Kubeconfig access, Agent.Settings settings) {
    return add(Agent.shard(backend, access, settings.build()));
  }

  @CanIgnoreReturnValue
  private Agent add(Agent replica) {
    replica.others =
        () ->
            Stream.concat(replicas.stream(), pulling.values().stream())
                .filter(it -> !it.equals(replica));
    replicas.add(replica);
    return replica;
  }

  List<Agent> replicas() {
    return List.copyOf(replicas);
  }

  void stop(Agent replica) {
    replicas.remove(replica);
    replica.close();
  }

  void stop() {
    replicas().forEach(this::stop);
  }

  /** Makes a member pull, with an agent that reaches the hub through this kubeconfig. */
  void pull(Side member, Kubeconfig toHub) {
    Side system = member.in(Agent.NAMESPACE);
    system.createNamespace();
    system.apply(
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: hub-kubeconfig, annotations: {fleet.lull.dev/member: %s}}
        data: {kubeconfig: '%s'}
        """
            .formatted(
                member.name(), Base64.getEncoder().encodeToString(toHub.text().getBytes(UTF_8))));
    hub.apply("MemberCluster", member.name(), "spec: {mode: Pull}");
    startAgentOn(member);
  }

  void startAgentOn(Side member) {
    pulling.computeIfAbsent(
        member.name(), any -> Agent.onMember(backend, member.cluster().kubeconfig()));
  }

  void stopAgentOn(Side member) {
    Optional.ofNullable(pulling.remove(member.name())).ifPresent(Agent::close);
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
    if (SERVING.equals("pull") && backend != null) {
      pull(member, hub.cluster().kubeconfig());
    } else {
      join(member.name(), member.cluster().kubeconfig().text());
    }
  }

  void leave(String member) {
    hub.delete("MemberCluster", member);
  }

  /** Waits until the agent's cache has the hub's objects of these kinds of the fleet. */
  void awaitSeen(String... kinds) {
    for (String kind : kinds) {
      Source<RawObject> source = Source.of(Kind.of(hub.apiVersion(kind), kind));
      replicas.forEach(
          replica ->
              awaitSeen(kind, replica.manager.cluster().watch("test", source, Listener.NONE)));
    }
  }

  private void awaitSeen(String kind, Cache<RawObject> cache) {
    Waiting.patiently().until(() -> cache.freshness().isCurrent());
    eventually(
        () ->
            assertThat(cache.all().stream().map(RawObject::resourceVersion))
                .containsExactlyInAnyOrderElementsOf(
                    hub.in("").list(kind).stream()
                        .map(object -> object.at("/metadata/resourceVersion").asString())
                        .toList()));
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
