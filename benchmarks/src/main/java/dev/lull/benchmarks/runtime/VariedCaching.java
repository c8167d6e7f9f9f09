package dev.lull.benchmarks.runtime;

import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Goal;
import dev.lull.benchmarks.harness.Jvm;
import dev.lull.benchmarks.harness.Jvms;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Five kinds in equal numbers. Only the heap is measured, so the contenders sync side by side. */
final class VariedCaching implements Workload {
  private static final int OBJECTS = 20_000;
  private static final String KINDS = "pods,deployments,configmaps,secrets,routes";
  private static final Row HEAP =
      new Row(
          "%,d varied objects: retained heap", OBJECTS, "MB", Goal.atMost(0.25).timesBestPeer());

  private int loaded;

  @Override
  public String suite() {
    return RuntimeWorkloads.SUITE;
  }

  @Override
  public String name() {
    return "varied";
  }

  @Override
  public void measure(Run run) throws IOException {
    TestCluster cluster = TestCluster.shared("varied");
    Loader loader = new Loader(cluster);
    if (loaded == 0) {
      loader.teamNamespaces();
      loader.define("Route");
    }
    int count = run.size(OBJECTS);
    run.forEach("loading", loaded, count, index -> loader.create(VariedObjects.number(index)));
    loaded = count;

    List<Contender> contenders =
        Stream.concat(Contender.LULL.stream(), Contender.PEERS.stream()).toList();
    for (List<Contender> round : run.rounds(contenders)) {
      try (Jvms jvms = new Jvms()) {
        for (Contender contender : round) {
          jvms.add(contender, RuntimeWorkloads.startCaches(run, contender, cluster, KINDS));
        }
        for (Map.Entry<Contender, Jvm> each : jvms.all()) {
          // The server has two ConfigMaps of its own.
          each.getValue().ask("synced", count + 2L);
          run.record(HEAP, each.getKey(), each.getValue().heapMegabytes());
        }
      }
    }
  }
}
