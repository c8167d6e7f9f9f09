package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.HUB;
import static dev.lull.reliability.oracle.World.MEMBERS;

import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.stage.Stage;
import java.util.List;
import java.util.concurrent.Callable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The faults that follow a procedure of the manual. Each begins on a settled fleet and leaves a
 * rollout half done, and the storm follows at once. None of their steps may be refused.
 */
final class Maintenance {
  private final Fleet fleet;
  private final Stage stage;
  private final Scene scene;
  private final HubEdits hub;

  Maintenance(Fleet fleet, Scene scene, Dice dice) {
    this.fleet = fleet;
    this.stage = fleet.stage();
    this.scene = scene;
    this.hub = new HubEdits(fleet, scene, dice);
  }

  /** The last release begins a rollout, and this one takes over before the first wave is proved. */
  List<Step> upgrade() {
    ObjectNode deployment = scene.deployment(scene.web, Scene.WORKING);
    return List.of(
        new Step("hold", "the kubelet", fleet.kubelet()::hold),
        hub.put("roll out", deployment),
        await("for the first wave", () -> holders(deployment) > 0),
        new Step("upgrade", "the CRDs, the roles and the agent", fleet::upgrade),
        new Step("release", "the kubelet", fleet.kubelet()::release),
        new Step("switch", fleet.layout().pulling() + " to pull", fleet::startPulling),
        new Step("put", "the stages", () -> stage.hub().apply(scene.stages())),
        hub.put("put placement", scene.shopPlacement()),
        hub.applyBundle(Scene.WORKING));
  }

  /**
   * The hub loses edits that members already have. Its agents are stopped meanwhile, as the manual
   * demands; those of members that pull go on.
   */
  List<Step> restore() {
    ObjectNode deployment = scene.deployment(scene.web, Scene.WORKING);
    ObjectNode edited = scene.configMap(scene.team, "a");
    ObjectNode added = scene.configMap(scene.team, "c");
    Address placement = new Address(HUB, "ResourcePlacement", scene.team, "content");
    return List.of(
        new Step("snapshot", "the hub's etcd", stage::snapshotHub),
        hub.put("roll out", deployment),
        hub.put("put object", edited),
        hub.put("put object", added),
        hub.applyBundle(Scene.WORKING),
        await(
            "for members to have those edits",
            () -> holders(deployment) > 0 && holders(added) == MEMBERS.size()),
        new Step("stop", "the hub's agents", fleet::stopReplicas),
        new Step("restore", "the hub's etcd", stage::restoreHub),
        new Step("start", "the hub's agents", fleet::replaceKilled),
        await(
            "for the change to be held",
            () ->
                stage.journal().find(placement).stream()
                    .anyMatch(it -> it.findValuesAsString("reason").contains("UnknownContent"))));
  }

  /** How many members have this version of a Deployment or ConfigMap. */
  private long holders(ObjectNode object) {
    String value = object.has("data") ? "/data" : "/spec/template/spec/containers/0/image";
    return MEMBERS.stream()
        .flatMap(member -> stage.journal().find(Address.of(member, object)).stream())
        .filter(copy -> copy.at(value).equals(object.at(value)))
        .count();
  }

  private Step await(String what, Callable<Boolean> condition) {
    return new Step(
        "wait", what, () -> Stage.patiently(what).failFast(fleet::supervise).until(condition));
  }
}
