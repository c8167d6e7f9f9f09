package dev.lull.benchmarks.footprint;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.controllers.fleet.api.FleetCrds;
import dev.lull.testkit.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** An agent settles a small fleet, and {@code status} shows it. Both are measured from outside. */
public final class Footprint implements Workload {
  private static final Row MEMORY =
      new Row("A small settled agent: resident memory", 1, "MB").atMostOfBaseline(0.6);
  private static final Row CPU =
      new Row("A small settled agent: CPU to get there", 1, "s").atMostOfBaseline(0.5);
  private static final Row STATUS = new Row("`lull status`", 1, "s").atMostOfBaseline(0.4);

  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final double IDLE_CORES = 0.05;

  /** For the command. */
  public Footprint() {}

  @Override
  public String suite() {
    return "footprint";
  }

  @Override
  public String name() {
    return suite();
  }

  @Override
  public boolean scales() {
    return false;
  }

  @Override
  public void measure(Run run) throws IOException, InterruptedException {
    inTurns(List.of(run));
  }

  @Override
  public void compare(Run run, Run baseline) throws IOException, InterruptedException {
    inTurns(List.of(run, baseline));
  }

  private static void inTurns(List<Run> sides) throws IOException, InterruptedException {
    List<TestCluster> clusters =
        TestCluster.startAll(Stream.of("hub", "east", "west").map(TestCluster::named).toList());
    try {
      TestCluster hub = clusters.get(0);
      FleetCrds.all().forEach(hub.admin()::apply);
      for (Contender backend : sides.get(0).turns(Contender.LULL)) {
        for (Run run : sides) {
          try (SmallFleet fleet = new SmallFleet(hub, clusters.subList(1, clusters.size()))) {
            settle(run, backend, fleet);
            timeStatus(run, backend, fleet);
          }
        }
      }
    } finally {
      clusters.parallelStream().forEach(TestCluster::close);
    }
  }

  private static void settle(Run run, Contender backend, SmallFleet fleet)
      throws IOException, InterruptedException {
    Process agent = run.startCommand(fleet.run(backend.backend()));
    try {
      await()
          .pollInterval(Duration.ofMillis(250))
          .atMost(PATIENCE)
          .failFast("The agent ended; see jvms.log", () -> !agent.isAlive())
          .until(fleet::isReady);
      double[] cpu = {cpuSeconds(agent)};
      await()
          .pollInterval(QUIET)
          .atMost(PATIENCE)
          .until(
              () -> {
                double before = cpu[0];
                cpu[0] = cpuSeconds(agent);
                return cpu[0] - before <= IDLE_CORES * QUIET.toSeconds();
              });
      run.record(MEMORY, backend, residentMegabytes(agent));
      run.record(CPU, backend, cpu[0]);
    } finally {
      agent.destroyForcibly().waitFor();
    }
  }

  private static void timeStatus(Run run, Contender backend, SmallFleet fleet)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    int code = run.startCommand(fleet.status(backend.backend())).waitFor();
    checkState(code == 0, "status exited with %s; see jvms.log", code);
    run.record(STATUS, backend, (System.nanoTime() - began) / 1e9);
  }

  private static double cpuSeconds(Process process) {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  private static double residentMegabytes(Process process) throws IOException {
    Process ps = new ProcessBuilder("ps", "-o", "rss=", "-p", "" + process.pid()).start();
    String kibibytes = new String(ps.getInputStream().readAllBytes(), UTF_8).strip();
    return Long.parseLong(kibibytes) * 1024 / 1e6;
  }
}
