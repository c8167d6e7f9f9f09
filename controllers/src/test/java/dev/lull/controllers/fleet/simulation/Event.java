package dev.lull.controllers.fleet.simulation;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** One thing that happens in a history. Any of them can be left out, so a history can be shrunk. */
record Event(String description, Consumer<World> effect) {
  static final String LIMITS = "/strategy/rollingUpdate/";
  static final String APPLY_TYPE = "/strategy/applyStrategy/type";
  static final String LABELLED_IMAGE = "${MEMBER-CLUSTER-LABEL-KEY-image}";
  private static final List<Object> BUDGETS = List.of(1, 1, 2, "25%", "50%", 0, "100%");
  private static final List<Integer> SECONDS = List.of(1, 2, 3, 5, 5, 8, 8, 12, 30, 130);

  /**
   * A random event.
   *
   * @param serial makes each image and typo a new one
   */
  static Event random(Random random, int size, int serial) {
    int member = random.nextInt(size);
    String image = (random.nextInt(3) == 0 ? "bad-" : "good-") + serial;
    boolean yes = random.nextBoolean();
    List<String> some =
        IntStream.range(0, size)
            .filter(it -> it == member || random.nextBoolean())
            .mapToObj(it -> "m" + it)
            .toList();
    return switch (random.nextInt(40)) {
      case 0, 1, 2, 3 -> edit("release " + image, hub -> hub.withImage(image));
      case 4, 5 -> edit("edit config", hub -> hub.withConfig("config", "" + serial));
      case 6 ->
          yes ? edit("add extra", hub -> hub.withConfig("extra", "" + serial)) : deleteExtra();
      case 7, 8 -> relabel(some, image);
      case 9, 10 ->
          override(List.of(LABELLED_IMAGE, LABELLED_IMAGE, image, "").get(random.nextInt(4)));
      case 11, 12 -> policy(random.nextInt(3), some);
      case 13 -> typoInPolicy(serial);
      case 14 -> selector(yes ? "ConfigMop" + serial : "ConfigMap");
      case 15 -> spec(LIMITS + "maxUnavailable", BUDGETS.get(random.nextInt(BUDGETS.size())));
      case 16 ->
          yes
              ? spec(LIMITS + "maxSurge", random.nextInt(3))
              : spec("/suspend", random.nextInt(3) == 0);
      case 17 -> spec(APPLY_TYPE, yes ? "ReportDiff" : "ClientSideApply");
      case 18 ->
          new Event(
              "cut off m" + member + (yes ? "" : ", unnoticed"),
              world -> world.cutOff(world.members.get(member), yes));
      case 19 ->
          new Event(
              "reconnect " + some, world -> some.forEach(it -> world.reconnect(world.member(it))));
      case 20 -> refuse(some, yes);
      case 21 -> new Event("restart", World::restart);
      case 22 -> yes ? loseRecord(random.nextBoolean()) : new Event("back up", World::backUp);
      case 23 -> yes ? new Event("restore", World::restore) : new Event("back up", World::backUp);
      case 24 -> new Event("confirm", World::confirm);
      case 25, 26, 27 ->
          new Event("sync m" + member, world -> world.sync(world.members.get(member)));
      default -> run(SECONDS.get(random.nextInt(SECONDS.size())));
    };
  }

  static Event run(int seconds) {
    return new Event("wait " + seconds + " s", world -> world.run(Duration.ofSeconds(seconds)));
  }

  static Event edit(String description, UnaryOperator<HubState> change) {
    return new Event(description, world -> world.edit(change));
  }

  static Event spec(String pointer, Object value) {
    return edit("set " + pointer + " to " + value, hub -> hub.withSpec(pointer, value));
  }

  static Event selector(String kind) {
    return edit("select " + kind, hub -> hub.withConfigKind(kind));
  }

  static Event override(String image) {
    return edit("override the image with '" + image + "'", hub -> hub.withOverride(image));
  }

  static Event deleteExtra() {
    return new Event(
        "delete extra",
        world -> {
          world.rules.givenUp("extra");
          world.edit(hub -> hub.withConfig("extra", ""));
        });
  }

  static Event relabel(List<String> members, String image) {
    return new Event(
        "label " + members + " with " + image,
        world -> {
          for (String name : members) {
            world.member(name).labels = Map.of("overridden", "true", "image", image);
            world.member(name).dirty = true;
          }
        });
  }

  static Event policy(int type, List<String> names) {
    Map<String, Object> policy =
        switch (type) {
          case 0 -> Map.of("placementType", "PickAll");
          case 1 -> Map.of("placementType", "PickN", "numberOfClusters", names.size());
          default -> Map.of("placementType", "PickFixed", "clusterNames", names);
        };
    return new Event(
        "set the policy to " + new TreeMap<>(policy),
        world -> {
          world.members.stream()
              .filter(it -> type == 1 || (type == 2 && !names.contains(it.name)))
              .forEach(it -> world.rules.givenUp(it.name));
          world.edit(hub -> hub.withSpec("/policy", policy));
        });
  }

  /** Names every member, and misspells the first. */
  static Event typoInPolicy(int serial) {
    return new Event(
        "misspell m0 in clusterNames",
        world -> {
          List<String> names =
              world.members.stream().map(it -> it.name.replace("m0", "n" + serial)).toList();
          world.edit(
              hub ->
                  hub.withSpec(
                      "/policy", Map.of("placementType", "PickFixed", "clusterNames", names)));
        });
  }

  static Event refuse(List<String> members, boolean refusing) {
    return new Event(
        members + (refusing ? " refuse" : " accept") + " guarded",
        world -> {
          for (String name : members) {
            world.member(name).cluster.refuse("guarded", refusing);
            world.member(name).dirty = true;
          }
        });
  }

  static Event loseRecord(boolean withStatus) {
    return new Event(
        "lose the record" + (withStatus ? " and status" : ""),
        world -> world.loseRecord(withStatus));
  }

  /** Ends every fault, and mends the hub's content as a user would. */
  static List<Event> healing(int size) {
    List<String> all = IntStream.range(0, size).mapToObj(it -> "m" + it).toList();
    return List.of(
        new Event("cut off no more", world -> world.cutsNextAsker = false),
        new Event("reconnect all", world -> world.members.forEach(world::reconnect)),
        refuse(all, false),
        selector("ConfigMap"),
        spec("/suspend", false),
        spec(APPLY_TYPE, "ClientSideApply"),
        spec(LIMITS + "maxUnavailable", 1),
        spec(LIMITS + "maxSurge", 1),
        policy(2, all.subList(0, Math.max(1, size - 1))),
        relabel(all, "good-label"),
        override(LABELLED_IMAGE),
        edit("release a fix", hub -> hub.withImage("good-fix")));
  }

  /** Gives a healed fleet its confirmations, its approval and time. */
  static List<Event> settling() {
    return List.of(
        run(60),
        new Event("confirm", World::confirm),
        run(60),
        new Event("confirm", World::confirm),
        run(200),
        Steering.approve(),
        run(1_600));
  }

  @Override
  public String toString() {
    return description;
  }
}
