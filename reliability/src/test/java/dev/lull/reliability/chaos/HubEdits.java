package dev.lull.reliability.chaos;

import static com.google.common.base.Preconditions.checkState;
import static dev.lull.reliability.oracle.World.HUB;
import static dev.lull.reliability.oracle.World.MEMBERS;

import com.google.common.collect.Lists;
import dev.lull.reliability.oracle.Address;
import dev.lull.reliability.oracle.Approvals;
import dev.lull.reliability.oracle.World;
import dev.lull.reliability.stage.Release;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Admin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** What the driver does on the hub. Where a list has two steps, the second takes the first back. */
final class HubEdits {
  private static final String MEMBER_CLUSTERS = "/apis/fleet.lull.dev/v1/memberclusters/";

  private final Fleet fleet;
  private final Stage stage;
  private final Admin hub;
  private final Scene scene;
  private final Dice dice;

  HubEdits(Fleet fleet, Scene scene, Dice dice) {
    this.fleet = fleet;
    this.stage = fleet.stage();
    this.hub = stage.hub();
    this.scene = scene;
    this.dice = dice;
  }

  Step put(String kind, ObjectNode object) {
    return new Step(kind, Scene.nameOf(object), () -> hub.apply(object));
  }

  /** An apply to an object that is being deleted would go with it, so this waits. */
  Step putAnew(String kind, ObjectNode object) {
    return new Step(
        kind,
        Scene.nameOf(object),
        () -> {
          String path = hub.path(object);
          Stage.patiently(path + " has finished deleting")
              .until(() -> hub.find(path).filter(World::isTerminating).isEmpty());
          hub.apply(object);
        });
  }

  Step delete(String kind, ObjectNode object) {
    return new Step(kind, Scene.nameOf(object), () -> hub.delete(hub.path(object)));
  }

  private Step patch(String kind, ObjectNode object, String patch) {
    return new Step(kind, Scene.nameOf(object), () -> hub.patch(hub.path(object), patch));
  }

  Step rollOut() {
    return put(
        "roll out", scene.deployment(dice.oneIn(4) ? scene.roving : scene.web, Scene.WORKING));
  }

  /** Runs {@code lull apply}. */
  Step applyBundle(String image) {
    List<ObjectNode> manifests = scene.bundle(image);
    return new Step(
        "apply bundle",
        manifests.stream()
            .flatMap(it -> it.findValuesAsString("image").stream())
            .findFirst()
            .orElseThrow(),
        () -> apply(manifests));
  }

  /** A placement that was deleted and put back has no bundle. */
  Step applyBundleIfNone() {
    Step apply = applyBundle(Scene.WORKING);
    return new Step(
        apply.kind(),
        apply.detail() + ", if there is none",
        () -> {
          checkState(!shopPlacement().path("spec").has("bundle"), "there is one");
          apply.action().run();
        });
  }

  private void apply(List<ObjectNode> manifests) {
    // The command would make a placement of its own, without the scene's strategy.
    checkState(!World.isTerminating(shopPlacement()), "its placement is being deleted");
    stage.journal().expectBundle(manifests);
    Path file = Stage.ownFile("bundle.json");
    try {
      Files.write(file, Lists.transform(manifests, ObjectNode::toString));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Release.CURRENT.run(
        "apply",
        scene.shop,
        "-f",
        file.toString(),
        "--backend=" + fleet.layout().backend(),
        "--kubeconfig=" + stage.cluster(HUB).kubeconfig().file());
  }

  private ObjectNode shopPlacement() {
    return hub.get(hub.path(scene.shopPlacement()));
  }

  /** The approval requests that wait. */
  List<ObjectNode> openRequests() {
    return stage
        .journal()
        .now(address -> address.kind().equals("ClusterApprovalRequest") && scene.covers(address))
        .objects()
        .values()
        .stream()
        .filter(request -> !Approvals.isApproved(request))
        .toList();
  }

  Step approve() {
    String status =
        "conditions: [{type: Approved, status: 'True', reason: Approved, message: '',"
            + " lastTransitionTime: '%s'}]";
    return new Step(
        "approve",
        "what waits",
        () -> {
          List<ObjectNode> requests = openRequests();
          checkState(!requests.isEmpty(), "nothing does");
          requests.forEach(it -> hub.patchStatus(hub.path(it), status.formatted(Instant.now())));
        });
  }

  List<Step> breakRollout() {
    if (dice.oneIn(3)) {
      return List.of(applyBundle(Scene.BROKEN), applyBundle(Scene.WORKING));
    }
    return List.of(
        put("roll out a broken image", scene.deployment(scene.web, Scene.BROKEN)),
        put("roll out", scene.deployment(scene.web, Scene.WORKING)));
  }

  List<Step> object() {
    String name = dice.anyOf(Scene.NAMES);
    ObjectNode object =
        switch (dice.between(0, 5)) {
          case 0 -> scene.gadget(name);
          case 1 -> scene.secret(scene.web, "a");
          default ->
              scene.configMap(dice.anyOf(List.of(scene.web, scene.roving, scene.team)), name);
        };
    return switch (dice.between(0, 5)) {
      case 0 -> List.of(delete("delete object", object));
      case 1 -> List.of(delete("delete object", object), put("put object", object));
      case 2 -> List.of(patch("unlabel object", object, "metadata: {labels: {shared: 'no'}}"));
      default -> List.of(put("put object", object));
    };
  }

  List<Step> namespace() {
    ObjectNode namespace = scene.namespace(scene.roving);
    List<ObjectNode> again =
        List.of(
            namespace,
            scene.deployment(scene.roving, Scene.WORKING),
            scene.configMap(scene.roving, "a"));
    return List.of(
        delete("delete namespace", namespace),
        new Step("put namespace", scene.roving, () -> again.forEach(hub::apply)));
  }

  List<Step> definition() {
    Step put = putAnew("put CRD", scene.definition());
    return dice.oneIn(2) ? List.of(put) : List.of(delete("delete CRD", scene.definition()), put);
  }

  List<Step> override() {
    ObjectNode override = scene.override();
    Step put = put("put override", override);
    return dice.oneIn(2) ? List.of(put) : List.of(put, delete("delete override", override));
  }

  Step move() {
    return put("move placement", scene.rovingPlacement());
  }

  List<Step> placement() {
    ObjectNode placement = dice.anyOf(scene.placements());
    return dice.oneIn(3)
        ? List.of(patch("suspend placement", placement, "spec: {suspend: true}"), resume(placement))
        : List.of(delete("delete placement", placement), put("put placement", placement));
  }

  private Step resume(ObjectNode placement) {
    return patch("resume placement", placement, "spec: {suspend: false}");
  }

  List<Step> member() {
    String member = dice.member();
    String path = MEMBER_CLUSTERS + member;
    String change =
        "{metadata: {labels: {era: %s}}, spec: {taints: [{key: busy, effect: NoSchedule}]}}"
            .formatted(dice.value());
    return List.of(
        dice.oneIn(2)
            ? new Step("delete member", member, () -> stage.leave(member))
            : new Step("label and taint member", member, () -> hub.patch(path, change)),
        new Step("put member", member, () -> fleet.enrol(member)));
  }

  /** Brings every member under the override of the image, or out of it, at the same moment. */
  Step relabel() {
    String patch = "metadata: {labels: {canary: '%s'}}".formatted(dice.oneIn(2));
    return new Step(
        "relabel members",
        "all",
        () -> MEMBERS.forEach(member -> hub.patch(MEMBER_CLUSTERS + member, patch)));
  }

  List<Step> kubeconfig() {
    String member = dice.anyOf(fleet.layout().pushed());
    String other = dice.anyOf(MEMBERS.stream().filter(name -> !name.equals(member)).toList());
    String account = dice.value();
    Step rotate = new Step("rotate kubeconfig", member, () -> fleet.rotate(member, account));
    return switch (dice.between(0, 4)) {
      case 0 ->
          List.of(
              new Step("delete kubeconfig", member, () -> stage.deleteKubeconfig(member)), rotate);
      case 1 -> List.of(store("garble kubeconfig", member, "{"), rotate);
      case 2 ->
          List.of(
              store("revoke token", member, fleet.kubeconfig(member).withToken("revoked").text()),
              rotate);
      case 3 ->
          List.of(
              store(
                  "point at another cluster",
                  member,
                  fleet.kubeconfig(dice.oneIn(2) ? other : HUB).text()),
              rotate);
      default -> List.of(rotate);
    };
  }

  private Step store(String kind, String member, String kubeconfig) {
    return new Step(kind, member, () -> stage.storeKubeconfig(member, kubeconfig));
  }

  /** Damages or deletes every stored revision, but no record. */
  Step damageRevisions() {
    boolean deletes = dice.oneIn(2);
    return new Step(
        deletes ? "delete revisions" : "damage revisions",
        "all",
        () ->
            stage.journal().now(HubEdits::isRevision).objects().values().stream()
                .map(ObjectNode::deepCopy)
                .forEach(secret -> damage(secret, deletes)));
  }

  private static boolean isRevision(Address address) {
    return address.kind().equals("Secret") && address.name().matches("lull-\\w{32}-\\w{32}-\\d+");
  }

  private void damage(ObjectNode secret, boolean deletes) {
    if (deletes) {
      hub.delete(hub.path(secret));
    } else {
      ObjectNode data = secret.withObjectProperty("data");
      data.properties().forEach(entry -> entry.setValue(data.stringNode("AAAA")));
      hub.patch(hub.path(secret), secret.retain("data").toString());
    }
  }
}
