package dev.lull.controllers.fleet.simulation;

import dev.lull.controllers.fleet.api.ClusterResourcePlacementDisruptionBudget;
import dev.lull.controllers.fleet.api.CountOrPercent;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.UpdateRun;
import dev.lull.controllers.fleet.model.StagedRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** The events with which users steer a release, and move work. */
final class Steering {
  private static final String STRATEGY = "/strategy/stagedUpdateStrategyName";
  private static final String TYPE = "/strategy/type";

  private Steering() {}

  static Event random(Random random, int size) {
    String member = "m" + random.nextInt(size);
    boolean yes = random.nextBoolean();
    return switch (random.nextInt(20)) {
      case 0, 1 -> stages(yes || random.nextBoolean() ? "canary" : "");
      case 2 -> external();
      case 3, 4 -> run("canary", yes ? "" : String.valueOf(random.nextInt(3)), UpdateRun.State.Run);
      case 5 ->
          yes
              ? state(random.nextBoolean() ? UpdateRun.State.Stop : UpdateRun.State.Run)
              : deleteRuns();
      case 6, 7, 8 -> approve();
      case 9, 10 -> undo(yes ? 0 : 1 + random.nextInt(3));
      case 11 -> Event.spec("/paused", random.nextInt(3) == 0);
      case 12 -> deadline(20, yes);
      case 13, 14 -> taint(member, random.nextInt(3) == 0 ? "" : "NoExecute");
      case 15 -> yes ? evict(member) : minAvailable(random.nextInt(3));
      case 16 -> failover(10);
      case 17 -> pickN(1 + random.nextInt(size - 1));
      case 18 -> split(yes ? "cpu" : "");
      default -> capacity(member, yes ? 100 : 180);
    };
  }

  /** An empty name makes it a rolling update again. */
  static Event stages(String strategy) {
    return Event.edit(
        "name the strategy '" + strategy + "'",
        hub -> hub.withSpec(TYPE, "RollingUpdate").withSpec(STRATEGY, strategy));
  }

  static Event external() {
    return Event.edit(
        "make it External", hub -> hub.withSpec(TYPE, "External").withSpec(STRATEGY, ""));
  }

  static Event run(String strategy, String index, UpdateRun.State state) {
    return new Event(
        "create a run of index '" + index + "'",
        world -> {
          world.rules.givenUp("extra");
          world.steering.edited();
          world.objects.createRun(strategy, index, state, world.now);
        });
  }

  static Event state(UpdateRun.State state) {
    return new Event("set the run to " + state, world -> world.objects.setState(state));
  }

  static Event deleteRuns() {
    return new Event("delete the runs", world -> world.objects.runs.clear());
  }

  static Event approve() {
    return new Event(
        "approve",
        world ->
            Optional.ofNullable(world.decision.record().release().run())
                .flatMap(StagedRun::awaited)
                .ifPresent(
                    approval -> {
                      world.steering.approved();
                      world.objects.approved.add(approval.id());
                    }));
  }

  /** Revision 0 stands for the one that status suggests. */
  static Event undo(long revision) {
    return new Event(
        "undo to revision " + revision,
        world -> {
          long to = revision == 0 ? world.status.rollout().previousRevision() : revision;
          if (to != 0) {
            world.rules.givenUp("extra");
            world.edit(
                hub ->
                    hub.withSpec(
                        "/rollbackTo", Map.of("revision", to, "from", world.status.revision())));
            world.rules.undone();
            world.steering.undone(to);
          }
        });
  }

  static Event deadline(int seconds, boolean rollingBack) {
    return new Event(
        "set a deadline" + (rollingBack ? " with rollback" : ""),
        world -> {
          world.rules.givenUp("extra");
          world.edit(
              hub ->
                  hub.withSpec("/strategy/progressDeadlineSeconds", seconds)
                      .withSpec("/strategy/autoRollback", rollingBack));
        });
  }

  /** An empty effect removes the taint. */
  static Event taint(String member, String effect) {
    return new Event(
        "taint " + member + " with '" + effect + "'",
        world -> {
          world.rules.givenUp(member);
          world.member(member).taints =
              effect.isEmpty() ? List.of() : List.of(new MemberCluster.Taint("drain", "", effect));
        });
  }

  static Event evict(String member) {
    return new Event(
        "evict " + member,
        world -> {
          world.rules.givenUp(member);
          world.objects.evict(member, world.now);
        });
  }

  static Event minAvailable(int members) {
    return new Event(
        "keep " + members + " available",
        world ->
            world.objects.budget =
                Optional.of(
                    new ClusterResourcePlacementDisruptionBudget.Spec(
                        null, new CountOrPercent(members, false))));
  }

  static Event pickN(int members) {
    return Event.policy(1, Collections.nCopies(members, ""));
  }

  static Event failover(int seconds) {
    return Event.spec("/failover", Map.of("tolerationSeconds", seconds));
  }

  /** With no property, the shares are equal. */
  static Event split(String property) {
    return Event.spec("/replicaSplit", Map.of("capacityProperty", property));
  }

  static Event capacity(String member, int capacity) {
    return new Event(
        "give " + member + " the capacity " + capacity,
        world -> world.member(member).capacity = capacity);
  }

  /** Ends all that holds a release up, but for its stages. */
  static List<Event> healing(int size) {
    List<Event> events = new ArrayList<>();
    IntStream.range(0, size).forEach(number -> events.add(taint("m" + number, "")));
    events.add(Event.spec("/paused", false));
    events.add(Event.spec(TYPE, "RollingUpdate"));
    // The healing itself takes longer than a deadline of the history.
    events.add(Event.spec("/strategy/progressDeadlineSeconds", 3_600));
    return events;
  }
}
