package dev.lull.benchmarks.fleet;

import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import java.util.List;

/** The suites {@code fleet}, {@code bundle} and {@code shards}. */
public final class FleetWorkloads {
  static final String SUITE = "fleet";

  private FleetWorkloads() {}

  /** The workloads, each of which starts and stops its own servers. */
  public static List<Workload> all() {
    return List.of(
        new RealEdit(),
        new SimulatedEdit(),
        new Restart(),
        new LargeFleet(),
        new BundleRelease(),
        new ShardedFleet(Contender.LULL_OFFICIAL),
        new ShardedFleet(Contender.LULL_FABRIC8));
  }

  /** Both backends. A smoke run takes one for each workload, since starting JVMs is most of it. */
  static List<Contender> backends(Run run, Contender whenSmoke) {
    return run.isSmoke() ? List.of(whenSmoke) : Contender.LULL;
  }
}
