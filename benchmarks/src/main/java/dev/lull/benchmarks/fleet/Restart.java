package dev.lull.benchmarks.fleet;

import static dev.lull.benchmarks.harness.Goal.atMost;

import com.google.common.math.Quantiles;
import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.testkit.AuditLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The agent starts over settled placements. One start is left alone, to count its writes. In the
 * others a new placement is made as soon as the caches have synced, and more once the agent is
 * idle.
 */
final class Restart implements Workload {
  private static final int PLACEMENTS = 1_000;
  private static final int MEMBERS = 3;
  private static final int IDLE_SAMPLES = 5;
  private static final String TITLE = "Restart with %,d placements: ";
  private static final Row WRITES = new Row(TITLE + "writes", PLACEMENTS, "", atMost(0));
  private static final Row CPU = new Row(TITLE + "CPU", PLACEMENTS, "s");
  private static final Row BUSY = new Row(TITLE + "a new one lands, once synced", PLACEMENTS, "ms");
  private static final Row IDLE = new Row(TITLE + "a new one lands, when idle", PLACEMENTS, "ms");
  private static final Row RATIO =
      new Row(TITLE + "once synced, against idle", PLACEMENTS, "times", atMost(2.5));

  @Override
  public String suite() {
    return FleetWorkloads.SUITE;
  }

  @Override
  public String name() {
    return "restart";
  }

  @Override
  public void measure(Run run) throws IOException, InterruptedException {
    List<Contender> backends = FleetWorkloads.backends(run, Contender.LULL_FABRIC8);
    try (Servers members = Servers.start(run, "member", run.isSmoke() ? 1 : MEMBERS);
        Hub hub = new Hub(run, members.kubeconfigs())) {
      settle(run, hub);
      for (Contender backend : backends) {
        countWrites(run, hub, members, backend);
      }
      try (Arrivals arrivals = new Arrivals(members)) {
        for (Contender backend : run.turns(backends)) {
          timeNewPlacements(run, hub, members, arrivals, backend);
        }
      }
    }
  }

  private static void settle(Run run, Hub hub) throws IOException {
    Applications applications = new Applications(run, hub, run.size(PLACEMENTS));
    try (Agent agent = new Agent(run, hub, Contender.LULL_FABRIC8)) {
      applications.write();
      agent.awaitThat(hub::hasPlacedNamespace);
      applications.place();
      applications.awaitReady(agent);
      agent.awaitIdle();
    }
  }

  private static void countWrites(Run run, Hub hub, Servers members, Contender backend)
      throws IOException {
    AuditLog hubLog = hub.cluster().audit().mark();
    List<AuditLog> memberLogs = mark(members);
    try (Agent agent = new Agent(run, hub, backend)) {
      awaitSynced(agent, memberLogs);
      agent.awaitIdle();
      Stream<AuditLog> logs = Stream.concat(Stream.of(hubLog), memberLogs.stream());
      run.record(WRITES, backend, logs.mapToInt(log -> log.writes().size()).sum());
      run.record(CPU, backend, agent.jvm().cpuSeconds());
    }
  }

  private static void timeNewPlacements(
      Run run, Hub hub, Servers members, Arrivals arrivals, Contender backend)
      throws IOException, InterruptedException {
    List<String> names =
        Stream.generate(() -> "new-" + UUID.randomUUID()).limit(1 + IDLE_SAMPLES).toList();
    names.forEach(name -> hub.write(name, name));
    List<AuditLog> memberLogs = mark(members);
    try (Agent agent = new Agent(run, hub, backend)) {
      awaitSynced(agent, memberLogs);
      List<Double> times = new ArrayList<>();
      for (String name : names) {
        times.add(arrivals.millis(name, () -> hub.place(name)));
        agent.awaitThat(() -> hub.isReady(name, 1));
        if (times.size() == 1 || !run.isSmoke()) {
          agent.awaitIdle();
        }
      }
      double idle = Quantiles.median().compute(times.subList(1, times.size()));
      run.record(BUSY, backend, times.get(0));
      run.record(IDLE, backend, idle);
      run.record(RATIO, backend, times.get(0) / idle);
      names.forEach(hub::remove);
      agent.awaitThat(() -> names.stream().allMatch(hub::isRemoved));
    }
  }

  private static List<AuditLog> mark(Servers members) {
    return members.all().stream().map(member -> member.audit().mark()).toList();
  }

  /** The members' ConfigMaps are the last that it lists, and a watch follows its list at once. */
  private static void awaitSynced(Agent agent, List<AuditLog> memberLogs) {
    for (AuditLog log : memberLogs) {
      AuditLog watches = log.where(each -> each.isWatch() && each.resource().equals("configmaps"));
      agent.awaitThat(() -> !watches.requests().isEmpty());
    }
  }
}
