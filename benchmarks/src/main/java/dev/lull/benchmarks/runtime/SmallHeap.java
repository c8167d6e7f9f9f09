package dev.lull.benchmarks.runtime;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.benchmarks.contender.LullIndexedPods;
import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Goal;
import dev.lull.benchmarks.harness.Jvm;
import dev.lull.benchmarks.harness.Program;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import java.io.IOException;
import java.util.List;

/** Lull syncs, indexes, watches and relists the Pods in a small heap. Running out fails the run. */
record SmallHeap(PodCluster pods) implements Workload {
  private static final Row HEAP =
      new Row(
          "%,d Pods in `-Xmx96m`, indexed, watched and relisted: retained heap",
          PodCluster.PODS, "MB", Goal.atMost(96));

  @Override
  public String suite() {
    return RuntimeWorkloads.SUITE;
  }

  @Override
  public String name() {
    return "small-heap";
  }

  @Override
  public void measure(Run run) throws IOException {
    int count = pods.load(run);
    int updates = run.size(200);
    for (Contender lull : Contender.LULL) {
      Program program = Program.of(LullIndexedPods.class, lull).with(List.of("-Xmx96m"));
      try (Relay relay = Relay.http(pods.cluster());
          Jvm jvm = run.start(program, relay.kubeconfig().file().toString(), lull.backend())) {
        jvm.ask("heard", count);
        pods.update(run, updates);
        jvm.ask("heard", count + updates);
        // While every watch has expired, only a new list can show an update.
        try (Rule expired = relay.on(Match.watch("pods")).inject(Fault.errorEvent(410))) {
          relay.cut();
          pods.update(run, 1);
          jvm.ask("heard", count + updates + 1L);
        }
        int indexed = (int) jvm.ask("indexed", UniformPod.NODES);
        checkState(indexed == count, "The index holds %s of %s Pods", indexed, count);
        run.record(HEAP, lull, jvm.heapMegabytes());
      }
    }
  }
}
