package dev.lull.benchmarks.runtime;

import static dev.lull.benchmarks.harness.Contender.BARE;
import static dev.lull.benchmarks.harness.Goal.atLeast;
import static dev.lull.benchmarks.harness.Goal.atMost;
import static java.util.Objects.requireNonNull;

import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Jvm;
import dev.lull.benchmarks.harness.Jvms;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Each contender syncs every Pod, alone. Then all of them watch the same stream of status updates,
 * and each counts the CPU time of its own process.
 */
record PodCaching(PodCluster pods) implements Workload {
  private static final int EVENTS = 10_000;
  private static final Row HEAP =
      new Row("%,d Pods: retained heap", PodCluster.PODS, "MB", atMost(0.1).timesBestPeer());
  private static final Row CPU =
      new Row("%,d Pods: CPU to sync", PodCluster.PODS, "s", atMost(0.3).timesBestPeer());
  private static final Row TIME =
      new Row(
          "%,d Pods: time to sync",
          PodCluster.PODS, "s", atMost(1).timesBestPeer(), atMost(1.5).times(BARE));
  private static final Row FIRST_EVENTS =
      new Row("First %,d watch events: per CPU second", EVENTS, "", atLeast(2).timesBestPeer());
  private static final Row NEXT_EVENTS =
      new Row("Next %,d watch events: per CPU second", EVENTS, "", atLeast(2).timesBestPeer());
  private static final Row UPDATED_HEAP =
      new Row(
          "%,d Pods, each updated: retained heap",
          PodCluster.PODS, "MB", atMost(0.1).timesBestPeer());

  @Override
  public String suite() {
    return RuntimeWorkloads.SUITE;
  }

  @Override
  public String name() {
    return "pods";
  }

  @Override
  public void measure(Run run) throws IOException {
    int count = pods.load(run);
    BareList.seconds(pods.cluster()); // Warms up the server and the bare client.
    for (List<Contender> round : run.rounds(List.of(Contender.values()))) {
      try (Jvms synced = new Jvms()) {
        for (Contender contender : round) {
          if (contender == BARE) {
            run.record(TIME, BARE, BareList.seconds(pods.cluster()));
            continue;
          }
          Jvm jvm =
              synced.add(
                  contender, RuntimeWorkloads.startCaches(run, contender, pods.cluster(), "pods"));
          double seconds = jvm.ask("synced", count);
          double cpu = jvm.cpuSeconds();
          run.record(HEAP, contender, jvm.heapMegabytes());
          run.record(CPU, contender, cpu);
          run.record(TIME, contender, seconds);
          if (!run.isSmoke()) {
            jvm.awaitIdle(Duration.ofMillis(500));
          }
        }
        watch(run, synced, FIRST_EVENTS, 0);
        watch(run, synced, NEXT_EVENTS, run.size(EVENTS));
        for (Map.Entry<Contender, Jvm> each : synced.all()) {
          run.record(UPDATED_HEAP, each.getKey(), each.getValue().heapMegabytes());
        }
      }
    }
  }

  private void watch(Run run, Jvms synced, Row row, int earlier) throws IOException {
    Map<Contender, Double> before = new EnumMap<>(Contender.class);
    for (Map.Entry<Contender, Jvm> each : synced.all()) {
      before.put(each.getKey(), each.getValue().cpuSeconds());
    }
    int events = run.size(EVENTS);
    pods.update(run, events);
    for (Map.Entry<Contender, Jvm> each : synced.all()) {
      each.getValue().ask("updated", (long) earlier + events);
      double cpu = each.getValue().cpuSeconds() - requireNonNull(before.get(each.getKey()));
      // The system counts CPU time in hundredths of a second.
      run.record(row, each.getKey(), events / Math.max(cpu, 0.01));
    }
  }
}
