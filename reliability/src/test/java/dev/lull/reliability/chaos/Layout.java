package dev.lull.reliability.chaos;

import static dev.lull.reliability.oracle.World.MEMBERS;

import java.util.List;

/**
 * The processes that a seed runs.
 *
 * @param replicas of the hub's agent
 * @param sharded whether they divide the work, and do not elect a leader
 * @param pulling the members that have an agent of their own
 */
record Layout(String backend, int replicas, boolean sharded, List<String> pulling) {
  List<String> pushed() {
    return MEMBERS.stream().filter(member -> !pulling.contains(member)).toList();
  }

  @Override
  public String toString() {
    return "the %s backend%s%s"
        .formatted(
            backend,
            sharded ? ", " + replicas + " shards" : "",
            pulling.isEmpty() ? "" : ", " + pulling + " pulling");
  }
}
