package dev.lull.benchmarks.runtime;

import dev.lull.benchmarks.contender.ClientJavaCaches;
import dev.lull.benchmarks.contender.Fabric8Caches;
import dev.lull.benchmarks.contender.LullCaches;
import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Jvm;
import dev.lull.benchmarks.harness.Program;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.util.List;

/** The suite {@code runtime}. */
public final class RuntimeWorkloads {
  static final String SUITE = "runtime";

  private RuntimeWorkloads() {}

  /** The workloads, of which three share one server and its Pods. */
  public static List<Workload> all() {
    PodCluster pods = new PodCluster();
    return List.of(
        new PodCaching(pods),
        new SmallHeap(pods),
        new Reading(pods),
        new VariedCaching(),
        new Operating(pods));
  }

  /** Starts a contender's informers for these kinds. */
  static Jvm startCaches(Run run, Contender contender, TestCluster cluster, String kinds)
      throws IOException {
    Program program =
        switch (contender) {
          case LULL_OFFICIAL, LULL_FABRIC8 -> Program.of(LullCaches.class, contender);
          case FABRIC8 -> Program.of(Fabric8Caches.class, contender);
          case CLIENT_JAVA -> Program.of(ClientJavaCaches.class, contender);
          case SDK -> Program.ofSdk("SdkCaches");
          case BARE -> throw new IllegalArgumentException("A bare client has no cache");
        };
    return run.start(program, cluster.kubeconfig().file().toString(), kinds, contender.backend());
  }
}
