package dev.lull.reliability.chaos;

import dev.lull.reliability.oracle.Hand;
import dev.lull.reliability.oracle.World;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Admin;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** What the driver does on members, behind the agent's back. It signs each deed. */
final class MemberEdits {
  private final Stage stage;
  private final Scene scene;
  private final Dice dice;

  MemberEdits(Stage stage, Scene scene, Dice dice) {
    this.stage = stage;
    this.scene = scene;
    this.dice = dice;
  }

  /** Drift, or a deletion. */
  Step placedObject() {
    String namespace =
        dice.anyOf(List.of(scene.web, scene.roving, scene.shop, scene.team, scene.team));
    ObjectNode object =
        !dice.oneIn(3)
            ? scene.configMap(namespace, dice.anyOf(List.of("a", "b")))
            : namespace.equals(scene.team)
                ? scene.gadget("a")
                : scene.deployment(namespace, Scene.WORKING);
    return switch (dice.between(0, 4)) {
      case 0, 1 -> delete("delete on member", object);
      case 2 -> {
        ObjectNode patch = sign(object.objectNode(), Hand.UNMARKED);
        patch.withObject("/metadata/labels").putNull(World.MARK);
        yield patch("unmark on member", object, patch);
      }
      default ->
          patch(
              "edit on member",
              object,
              sign(object.deepCopy().retain("data", "spec"), Hand.EDITED));
    };
  }

  Step container() {
    return dice.oneIn(2)
        ? delete("delete CRD on member", scene.definition())
        : delete(
            "delete namespace on member",
            scene.namespace(dice.anyOf(List.of(scene.roving, scene.team))));
  }

  /** An object of the member's own, under a name that the hub may come to use. */
  Step ownObject() {
    String name = dice.anyOf(List.of("d", "e"));
    return create(
        dice.member(),
        dice.oneIn(3)
            ? scene.gadget(name)
            : scene.configMap(dice.oneIn(3) ? scene.web : scene.team, name));
  }

  Step create(String member, ObjectNode object) {
    ObjectNode signed = sign(object, Hand.CREATED);
    return step(
        "create on member",
        member,
        object,
        admin -> admin.create(admin.path(object).replaceFirst("/[^/]+$", ""), signed.toString()));
  }

  private Step patch(String kind, ObjectNode object, ObjectNode patch) {
    return step(
        kind, dice.member(), object, admin -> admin.patch(admin.path(object), patch.toString()));
  }

  private Step delete(String kind, ObjectNode object) {
    String signature = sign(object.objectNode(), Hand.DELETED).toString();
    return step(
        kind,
        dice.member(),
        object,
        admin -> {
          String path = admin.path(object);
          ObjectNode options = object.objectNode();
          options
              .putObject("preconditions")
              .set("uid", admin.patch(path, signature).at("/metadata/uid"));
          admin.request("DELETE", path, Map.of(), options.toString());
        });
  }

  private ObjectNode sign(ObjectNode object, Hand deed) {
    object.withObject("/metadata/annotations").put(deed.annotation(), dice.value());
    return object;
  }

  private Step step(String kind, String member, ObjectNode object, Consumer<Admin> action) {
    return new Step(
        kind,
        Scene.nameOf(object) + " on " + member,
        () -> action.accept(stage.cluster(member).admin()));
  }
}
