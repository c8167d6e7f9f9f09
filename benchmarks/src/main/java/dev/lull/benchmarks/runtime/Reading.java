package dev.lull.benchmarks.runtime;

import dev.lull.benchmarks.contender.CacheReads;
import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Goal;
import dev.lull.benchmarks.harness.Program;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** What it costs to read one cached Pod, by JMH. Each iteration counts as a round. */
record Reading(PodCluster pods) implements Workload {
  private static final int PODS = PodCluster.PODS / UniformPod.NAMESPACES;

  @Override
  public String suite() {
    return RuntimeWorkloads.SUITE;
  }

  @Override
  public String name() {
    return "reading";
  }

  @Override
  public void measure(Run run) throws RunnerException {
    pods.load(run);
    // Else JMH refuses to run while any other JMH does, as in a second build on one machine.
    System.setProperty("jmh.ignoreLock", "true");
    for (Contender lull : Contender.LULL) {
      measure(run, lull, "metadata", "its metadata");
      measure(run, lull, "tree", "as a JSON tree");
      measure(run, lull, "typed", "as the client's model class");
      measure(run, lull, "immutable", "again, as an immutable record", Goal.atMost(2));
    }
  }

  private void measure(Run run, Contender lull, String method, String how, Goal... goals)
      throws RunnerException {
    int passes = run.isSmoke() ? 0 : 1;
    TimeValue iteration = TimeValue.milliseconds(run.isSmoke() ? 1 : 200);
    Options options =
        new OptionsBuilder()
            .include(CacheReads.class.getName() + "." + method)
            .param("kubeconfig", pods.cluster().kubeconfig().file().toString())
            .param("backend", lull.backend())
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.MICROSECONDS)
            .forks(passes)
            .jvmArgs(Program.ADVISED_OPTIONS.toArray(String[]::new))
            .warmupIterations(passes * 5)
            .warmupTime(iteration)
            .measurementIterations(3)
            .measurementTime(iteration)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    Row row = new Row("Reading one of %,d cached Pods: " + how, PODS, "µs", goals);
    BenchmarkResult result = new Runner(options).runSingle().getAggregatedResult();
    for (IterationResult each : result.getIterationResults()) {
      run.record(row, lull, each.getPrimaryResult().getScore());
    }
  }
}
