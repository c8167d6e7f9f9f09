package dev.lull.benchmarks.harness;

/** Something to measure. It fills one or more {@link Row rows} of its suite's table. */
public interface Workload {
  /** The table that its rows belong to. */
  String suite();

  /** Its name for {@code --only}. */
  String name();

  /** Called at a tenth of the size and then at the whole, so what it loads can be added to. */
  void measure(Run run) throws Exception;

  /** Measures this build's agent and the baseline's. */
  default void compare(Run run, Run baseline) throws Exception {
    measure(run);
    run.say("now the baseline");
    measure(baseline);
  }

  /** False if it has one size only, and so is not run at a tenth. */
  default boolean scales() {
    return true;
  }
}
