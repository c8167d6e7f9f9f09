package dev.lull.benchmarks.fleet;

import static com.google.common.base.Preconditions.checkState;
import static dev.lull.benchmarks.harness.Goal.atMost;

import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.testkit.AuditLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code lull apply} releases a large chart to real members, and then a tenth of it. */
final class BundleRelease implements Workload {
  private static final int MEMBERS = 10;
  private static final int OBJECTS = 600;
  private static final String TITLE = "A bundle of %,d objects on " + MEMBERS + " real members: ";
  private static final String TENTH = ", against a tenth of it";
  private static final Row TIME = new Row(TITLE + "`apply --wait`", OBJECTS, "s");
  private static final Row CPU = new Row(TITLE + "the agent's CPU", OBJECTS, "s");
  private static final Row HEAP = new Row(TITLE + "retained", OBJECTS, "MiB");
  private static final Row WRITES = new Row(TITLE + "hub writes", OBJECTS, "");
  private static final Row TIME_FACTOR = factor("time");
  private static final Row CPU_FACTOR = factor("CPU");
  private static final Row HEAP_FACTOR = factor("heap");

  /** What one release added to an agent that had connected to the members. */
  private record Cost(double seconds, double cpu, double heap, int hubWrites) {}

  private static Row factor(String of) {
    return new Row(TITLE + of + TENTH, OBJECTS, "times", atMost(10));
  }

  @Override
  public String suite() {
    return "bundle";
  }

  @Override
  public String name() {
    return suite();
  }

  @Override
  public boolean scales() {
    return false;
  }

  /** A baseline may have no bundles. */
  @Override
  public void compare(Run run, Run baseline) throws IOException, InterruptedException {
    measure(run);
  }

  @Override
  public void measure(Run run) throws IOException, InterruptedException {
    try (Servers members = Servers.start(run, "member", run.isSmoke() ? 1 : MEMBERS)) {
      for (Contender backend : FleetWorkloads.backends(run, Contender.LULL_OFFICIAL)) {
        // The larger goes first, so that it is the one to find the servers cold.
        Cost whole = release(run, backend, members, run.size(OBJECTS));
        Cost tenth = release(run, backend, members, run.size(OBJECTS / 10));
        run.record(TIME, backend, whole.seconds());
        run.record(CPU, backend, whole.cpu());
        run.record(HEAP, backend, whole.heap());
        run.record(WRITES, backend, whole.hubWrites());
        run.record(TIME_FACTOR, backend, whole.seconds() / tenth.seconds());
        run.record(CPU_FACTOR, backend, whole.cpu() / tenth.cpu());
        run.record(HEAP_FACTOR, backend, whole.heap() / tenth.heap());
      }
    }
  }

  private static Cost release(Run run, Contender backend, Servers members, int objects)
      throws IOException, InterruptedException {
    Path file = Files.createTempFile("lull-bundle-", ".yaml");
    try (Hub hub = new Hub(run, members.kubeconfigs());
        Agent agent = new Agent(run, hub, backend)) {
      Files.writeString(file, MadeUpChart.of(objects));
      agent.awaitThat(hub::hasPlacedNamespace);
      agent.awaitIdle();
      double heap = agent.jvm().heapMegabytes();
      double cpu = agent.jvm().cpuSeconds();
      AuditLog log = hub.cluster().audit().mark();
      long began = System.nanoTime();
      int code =
          run.startCommand(
                  List.of(
                      "apply",
                      hub.id(),
                      "--filename=" + file,
                      "--in-namespace=" + hub.id() + "-chart",
                      "--create-namespace",
                      "--wait",
                      "--kubeconfig=" + hub.cluster().kubeconfig().file(),
                      "--backend=" + backend.backend(),
                      "--namespace=" + hub.id()))
              .waitFor();
      double seconds = (System.nanoTime() - began) / 1e9;
      checkState(code == 0, "apply exited with %s; see jvms.log", code);
      agent.awaitIdle();
      cpu = agent.jvm().cpuSeconds() - cpu;
      heap = (agent.jvm().heapMegabytes() - heap) * 1e6 / (1 << 20);
      return new Cost(seconds, cpu, heap, log.writes().size());
    } finally {
      Files.delete(file);
    }
  }
}
