package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.MEMBERS;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a seed's number says: which processes run, and which fault is sure to strike them. */
record Plan(Layout layout, Fault fault) {
  /** Seeds go round all pairs of layout and fault. Every other round has larger layouts. */
  static Plan of(long seed) {
    int round = all(false).size();
    return all(Math.floorDiv(seed - 1, round) % 2 != 0).get(Math.floorMod(seed - 1, round));
  }

  private static List<Plan> all(boolean larger) {
    List<Layout> layouts = new ArrayList<>();
    for (boolean sharded : List.of(false, true)) {
      for (int pulling : List.of(0, larger ? 2 : 1)) {
        for (String backend : List.of("official", "fabric8")) {
          layouts.add(
              new Layout(
                  backend,
                  sharded && larger ? 3 : 2,
                  sharded,
                  MEMBERS.subList(MEMBERS.size() - pulling, MEMBERS.size())));
        }
      }
    }
    return Stream.of(Fault.values())
        .flatMap(fault -> layouts.stream().filter(fault::appliesTo).map(it -> new Plan(it, fault)))
        .toList();
  }

  /** Its own fault, and two light ones. */
  List<Fault> faults(Dice dice) {
    List<Fault> others =
        Stream.of(Fault.values())
            .filter(other -> other != fault && other.isLight() && other.appliesTo(layout))
            .toList();
    return Stream.concat(Stream.of(fault), dice.shuffled(others).stream().limit(2)).toList();
  }
}
