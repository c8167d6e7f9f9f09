package dev.lull.controllers.fleet.simulation;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.lull.controllers.fleet.api.UpdateRun;
import java.time.Duration;
import java.util.List;

/** Plays a history that is written as commands with semicolons between them. */
final class Script {
  private Script() {}

  /** The world after a good image has been placed on every member, and then these commands. */
  static World play(int size, String commands) {
    World world = new World(size, Sabotage.NONE);
    world.reconcile();
    world.run(Duration.ofSeconds(10));
    play(world, commands);
    return world;
  }

  static void play(World world, String commands) {
    for (String command : Splitter.on(';').trimResults().omitEmptyStrings().split(commands)) {
      parse(Splitter.on(' ').splitToList(command)).effect().accept(world);
      world.reconcile();
    }
  }

  private static Event parse(List<String> words) {
    String verb = words.get(0);
    List<String> rest = words.subList(1, words.size());
    String first = Iterables.getFirst(rest, "");
    return switch (verb) {
      case "wait" -> Event.run(Integer.parseInt(first));
      case "release" -> Event.edit(verb, hub -> hub.withImage(first));
      case "edit" -> Event.edit(verb, hub -> hub.withConfig(first, rest.get(1)));
      case "delete" -> Event.deleteExtra();
      case "override" -> Event.override(first.equals("by-label") ? Event.LABELLED_IMAGE : first);
      case "label" -> Event.relabel(rest.subList(1, rest.size()), first);
      case "select" -> Event.selector(first);
      case "pick" -> Event.policy(2, rest);
      case "misspell" -> Event.typoInPolicy(0);
      case "maxUnavailable", "maxSurge", "unreachableGraceSeconds" ->
          Event.spec(Event.LIMITS + verb, first);
      case "ReportDiff", "ClientSideApply" -> Event.spec(Event.APPLY_TYPE, verb);
      case "suspend", "resume" -> Event.spec("/suspend", verb.equals("suspend"));
      case "refuse", "accept" -> Event.refuse(rest, verb.equals("refuse"));
      case "cut", "blackhole" ->
          new Event(verb, world -> world.cutOff(world.member(first), verb.equals("cut")));
      case "reconnect" -> new Event(verb, world -> world.reconnect(world.member(first)));
      case "lose" -> Event.loseRecord(first.equals("all"));
      case "damage" -> new Event(verb, World::loseRevisions);
      case "restart" -> new Event(verb, World::restart);
      case "backup" -> new Event(verb, World::backUp);
      case "restore" -> new Event(verb, World::restore);
      case "confirm" -> new Event(verb, World::confirm);
      case "stages" -> Steering.stages(first);
      case "External" -> Steering.external();
      case "run", "initialize" ->
          Steering.run(
              first,
              Iterables.get(rest, 1, ""),
              verb.equals("run") ? UpdateRun.State.Run : UpdateRun.State.Initialize);
      case "state" -> Steering.state(UpdateRun.State.valueOf(first));
      case "unrun" -> Steering.deleteRuns();
      case "approve" -> Steering.approve();
      case "undo" -> Steering.undo(first.isEmpty() ? 0 : Long.parseLong(first));
      case "pause", "unpause" -> Event.spec("/paused", verb.equals("pause"));
      case "deadline", "rollback" ->
          Steering.deadline(Integer.parseInt(first), verb.equals("rollback"));
      case "drain" -> Steering.taint(first, "NoExecute");
      case "cordon" -> Steering.taint(first, "NoSchedule");
      case "uncordon" -> Steering.taint(first, "");
      case "evict" -> Steering.evict(first);
      case "minAvailable" -> Steering.minAvailable(Integer.parseInt(first));
      case "pickN" -> Steering.pickN(Integer.parseInt(first));
      case "failover" -> Steering.failover(Integer.parseInt(first));
      case "split" -> Steering.split(first);
      case "capacity" -> Steering.capacity(first, Integer.parseInt(rest.get(1)));
      default -> throw new IllegalArgumentException("No command is named " + verb);
    };
  }
}
