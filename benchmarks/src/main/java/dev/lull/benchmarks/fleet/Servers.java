package dev.lull.benchmarks.fleet;

import dev.lull.benchmarks.harness.Run;
import dev.lull.testkit.ClusterSpec;
import dev.lull.testkit.Kubeconfig;
import dev.lull.testkit.TestCluster;
import java.util.List;
import java.util.stream.IntStream;

/** Real API servers. They are new, but for those of a smoke run, which has no time for that. */
record Servers(List<TestCluster> all, boolean shared) implements AutoCloseable {
  static Servers start(Run run, String role, int count) {
    run.say("starting " + count + " " + role + (count == 1 ? "" : "s"));
    List<ClusterSpec> specs =
        IntStream.range(0, count).mapToObj(index -> TestCluster.named(role + "-" + index)).toList();
    return run.isSmoke()
        ? new Servers(specs.stream().map(ClusterSpec::shared).toList(), true)
        : new Servers(TestCluster.startAll(specs), false);
  }

  List<Kubeconfig> kubeconfigs() {
    return all.stream().map(TestCluster::kubeconfig).toList();
  }

  @Override
  public void close() {
    if (!shared) {
      all.parallelStream().forEach(TestCluster::close);
    }
  }
}
