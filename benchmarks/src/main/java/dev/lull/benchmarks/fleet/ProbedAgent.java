package dev.lull.benchmarks.fleet;

import dev.lull.benchmarks.probe.Probe;

/** Puts a probe into an agent that is started as it is shipped. */
public final class ProbedAgent {
  private ProbedAgent() {}

  /** For {@code -javaagent}. */
  public static void premain(String unused) {
    new Thread(new Probe()::serve, "probe").start();
  }
}
