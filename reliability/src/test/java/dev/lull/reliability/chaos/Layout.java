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
  /** Seeds from 100 have members that pull, from 200 shards, from 300 both, and then it repeats. */
  static Layout of(long seed) {
    long hundreds = seed / 100 % 4;
    boolean sharded = hundreds >= 2;
    int pulling = hundreds % 2 == 0 ? 0 : 1 + (int) (seed / 2 % 2);
    return new Layout(
        seed % 2 == 1 ? "official" : "fabric8",
        sharded ? 2 + (int) (seed / 4 % 2) : 2,
        sharded,
        MEMBERS.subList(MEMBERS.size() - pulling, MEMBERS.size()));
  }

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
