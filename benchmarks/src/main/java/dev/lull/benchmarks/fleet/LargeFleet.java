package dev.lull.benchmarks.fleet;

import static dev.lull.benchmarks.harness.Goal.atMost;

import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.testkit.AuditLog;
import java.io.IOException;

/** Many placements are made at once, each for every member. It takes minutes, so has one round. */
final class LargeFleet implements Workload {
  private static final int PLACEMENTS = 1_000;
  private static final int MEMBERS = 100;
  private static final String TITLE = "%,d placements of " + MEMBERS + " simulated members: ";
  private static final Row HEAP =
      new Row(TITLE + "retained, of a 1 GiB heap", PLACEMENTS, "MiB", atMost(1024))
          .atMostOfBaseline(0.5);
  private static final Row TIME = new Row(TITLE + "time to settle", PLACEMENTS, "s");
  private static final Row CPU =
      new Row(TITLE + "CPU to settle", PLACEMENTS, "s").atMostOfBaseline(0.25);
  private static final Row WRITES = new Row(TITLE + "hub writes", PLACEMENTS, "");

  @Override
  public String suite() {
    return FleetWorkloads.SUITE;
  }

  @Override
  public String name() {
    return "large-fleet";
  }

  @Override
  public void measure(Run run) throws IOException {
    for (Contender backend : FleetWorkloads.backends(run, Contender.LULL_FABRIC8)) {
      try (SimulatedMembers members = new SimulatedMembers(run.isSmoke() ? 3 : MEMBERS);
          Hub hub = new Hub(run, members.kubeconfigs());
          Agent agent = new Agent(run, hub, backend, "-Xmx1g")) {
        Applications applications = new Applications(run, hub, run.size(PLACEMENTS));
        applications.write();
        agent.awaitThat(hub::hasPlacedNamespace);

        AuditLog log = hub.cluster().audit().mark();
        double cpu = agent.jvm().cpuSeconds();
        long began = System.nanoTime();
        applications.placeOn(members, agent);
        double seconds = (System.nanoTime() - began) / 1e9;
        cpu = agent.jvm().cpuSeconds() - cpu;

        run.record(HEAP, backend, agent.jvm().heapMegabytes() * 1e6 / (1 << 20));
        run.record(TIME, backend, seconds);
        run.record(CPU, backend, cpu);
        run.record(WRITES, backend, log.writes().size());
      }
    }
  }
}
