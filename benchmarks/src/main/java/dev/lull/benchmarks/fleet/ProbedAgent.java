package dev.lull.benchmarks.fleet;

import dev.lull.agent.Main;
import dev.lull.benchmarks.probe.Probe;

/** The agent's jar as it is shipped, with a probe beside it. */
public final class ProbedAgent {
  private ProbedAgent() {}

  /** Takes the agent's arguments. */
  public static void main(String[] arguments) {
    new Thread(() -> Main.main(arguments), "agent").start();
    new Probe().serve();
  }
}
