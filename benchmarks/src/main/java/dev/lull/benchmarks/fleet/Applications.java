package dev.lull.benchmarks.fleet;

import dev.lull.benchmarks.harness.Run;
import java.util.stream.IntStream;

/** Many applications on one hub. */
record Applications(Run run, Hub hub, int count) {
  void write() {
    run.forEach("loading", 0, count, index -> hub.write(name(index), "first"));
  }

  void place() {
    run.forEach("placing", 0, count, index -> hub.place(name(index)));
  }

  /** Places them, shows how far they have come, and waits until all are ready. */
  void placeOn(SimulatedMembers members, Agent agent) {
    long before = members.writes();
    place();
    for (int tenth = 1; tenth <= 10; tenth++) {
      long due = (long) count * members.size() * tenth / 10;
      agent.awaitThat(() -> members.writes() - before >= due);
      run.say(due + " objects are on the members");
    }
    awaitReady(agent);
  }

  /** Asks for one after another, since a list of them all would keep the hub busy. */
  void awaitReady(Agent agent) {
    IntStream.range(0, count).forEach(index -> agent.awaitThat(() -> hub.isReady(name(index), 1)));
  }

  static String name(int index) {
    return "app-" + index;
  }
}
