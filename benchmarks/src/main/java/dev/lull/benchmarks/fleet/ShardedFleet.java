package dev.lull.benchmarks.fleet;

import static dev.lull.benchmarks.harness.Goal.atMost;

import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Goal;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Turns;
import dev.lull.benchmarks.harness.Workload;
import dev.lull.internal.leader.Slots;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.testkit.AuditLog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * The large fleet in one process and in three shards, of which one is then killed. It takes
 * minutes, so it has one round, and each backend is a workload of its own.
 */
record ShardedFleet(Contender backend) implements Workload {
  private static final int PLACEMENTS = 1_000;
  private static final int MEMBERS = 100;
  private static final int REPLICAS = 3;
  private static final Duration POLL = Duration.ofMillis(250);
  private static final String HEAP_LIMIT = "-Xmx1g";
  private static final String FLEET = "%,d placements of " + MEMBERS + " simulated members, ";
  private static final String ONE = FLEET + "one process: ";
  private static final String SHARDS = FLEET + REPLICAS + " shards: ";
  private static final String KILL = FLEET + "a shard is killed: ";

  private static final Row IDLE_HEAP = new Row("Idle agent: retained", 1, "MiB");
  private static final Row IDLE_CPU = new Row("Idle agent: CPU to start", 1, "s");
  private static final Row ONE_HEAP = new Row(ONE + "retained above idle", PLACEMENTS, "MiB");
  private static final Row ONE_CPU = new Row(ONE + "CPU above idle", PLACEMENTS, "s");
  private static final Row ONE_WRITES = new Row(ONE + "hub writes", PLACEMENTS, "");
  private static final Row HEAP =
      new Row(SHARDS + "each one's heap, of the one process's", PLACEMENTS, "%", atMost(45));
  private static final Row CPU =
      new Row(SHARDS + "each one's CPU, of the one process's", PLACEMENTS, "%", atMost(45));
  private static final Row WRITES = new Row(SHARDS + "hub writes", PLACEMENTS, "");
  private static final Goal TWO_LEASES =
      atMost(2.0 * Timing.LEASE_DURATION.byDefault().toSeconds());
  private static final Row HELD =
      new Row(KILL + "the others claim its slots", PLACEMENTS, "s", TWO_LEASES);
  private static final Row ARRIVED =
      new Row(KILL + "an edit to its placement is on all members", PLACEMENTS, "s", TWO_LEASES);
  private static final Row SERVED =
      new Row(KILL + "that edit is Ready", PLACEMENTS, "s", TWO_LEASES);
  private static final Row DELETES =
      new Row(KILL + "deletes on members", PLACEMENTS, "", atMost(0));
  private static final Row REWRITES =
      new Row(KILL + "writes on members, beside that edit", PLACEMENTS, "", atMost(0));
  private static final Row KILL_WRITES =
      new Row(KILL + "hub writes, with that edit", PLACEMENTS, "");

  /** What a process retains, in MiB, and the CPU seconds that it has used since its start. */
  private record Cost(double heap, double cpu) {
    static Cost of(Agent agent) throws IOException {
      agent.awaitIdle();
      double cpu = agent.jvm().cpuSeconds();
      return new Cost(agent.jvm().heapMegabytes() * 1e6 / (1 << 20), cpu);
    }

    Cost above(Cost idle) {
      return new Cost(heap - idle.heap, cpu - idle.cpu);
    }
  }

  @Override
  public String suite() {
    return "shards";
  }

  @Override
  public String name() {
    return "shards-" + backend.backend();
  }

  @Override
  public void measure(Run run) throws IOException {
    Cost idle = idle(run);
    sharded(run, idle, single(run, idle));
  }

  /** It compares this build with itself, and a baseline may have no shards. */
  @Override
  public void compare(Run run, Run baseline) throws IOException {
    measure(run);
  }

  @Override
  public boolean scales() {
    return false;
  }

  private Cost idle(Run run) throws IOException {
    try (Hub hub = new Hub(run, List.of());
        Agent agent = new Agent(run, hub, backend, HEAP_LIMIT)) {
      agent.awaitThat(hub::hasStatus);
      Cost cost = Cost.of(agent);
      run.record(IDLE_HEAP, backend, cost.heap());
      run.record(IDLE_CPU, backend, cost.cpu());
      return cost;
    }
  }

  private Cost single(Run run, Cost idle) throws IOException {
    try (SimulatedMembers members = members(run);
        Hub hub = new Hub(run, members.kubeconfigs());
        Agent agent = new Agent(run, hub, backend, HEAP_LIMIT)) {
      AuditLog log = settle(run, hub, members, List.of(agent));
      Cost cost = Cost.of(agent).above(idle);
      run.record(ONE_HEAP, backend, cost.heap());
      run.record(ONE_CPU, backend, cost.cpu());
      run.record(ONE_WRITES, backend, log.writes().size());
      return cost;
    }
  }

  private void sharded(Run run, Cost idle, Cost single) throws IOException {
    try (SimulatedMembers members = members(run);
        Hub hub = new Hub(run, members.kubeconfigs());
        Closer closer = Closer.create()) {
      List<Agent> replicas = new ArrayList<>();
      for (int index = 0; index < REPLICAS; index++) {
        List<String> flags = List.of("--shard", "--replica-name=" + index);
        Agent replica = new Agent(run, hub, backend, flags, HEAP_LIMIT);
        closer.register(replica::close);
        replicas.add(replica);
      }
      replicas.get(0).awaitThat(() -> isDivided(hub.slotsByReplica(), REPLICAS));
      AuditLog log = settle(run, hub, members, replicas);
      for (Agent replica : replicas) {
        Cost cost = Cost.of(replica).above(idle);
        run.record(HEAP, backend, 100 * cost.heap() / single.heap());
        run.record(CPU, backend, 100 * cost.cpu() / single.cpu());
      }
      run.record(WRITES, backend, log.writes().size());
      killOne(run, hub, members, replicas);
    }
  }

  /** The edit needs a new holder for its placement, and for each of the killed shard's members. */
  private void killOne(Run run, Hub hub, SimulatedMembers members, List<Agent> replicas)
      throws IOException {
    String application = Applications.name(0);
    int slot = Slots.of(Key.of(hub.namespace(), application));
    int holder =
        hub.slotsByReplica().entrySet().stream()
            .filter(each -> each.getValue().get(slot))
            .map(each -> Integer.parseInt(each.getKey()))
            .findAny()
            .orElseThrow();
    AuditLog log = hub.cluster().audit().mark();
    long writes = members.writeRequests();
    long deletes = members.deleteRequests();

    run.say("killing shard " + holder);
    long began = System.nanoTime();
    replicas.remove(holder).jvm().close();
    hub.write(application, "second");
    Agent survivor = replicas.get(0);
    survivor.awaitThat(POLL, () -> isDivided(hub.slotsByReplica(), REPLICAS - 1));
    run.record(HELD, backend, (System.nanoTime() - began) / 1e9);
    survivor.awaitThat(() -> members.writeRequests() - writes >= members.size());
    run.record(ARRIVED, backend, (System.nanoTime() - began) / 1e9);
    survivor.awaitThat(POLL, () -> hub.isReady(application, 2));
    run.record(SERVED, backend, (System.nanoTime() - began) / 1e9);

    for (Agent replica : replicas) {
      replica.awaitIdle();
    }
    run.record(DELETES, backend, (double) (members.deleteRequests() - deletes));
    run.record(REWRITES, backend, (double) (members.writeRequests() - writes - members.size()));
    run.record(KILL_WRITES, backend, log.writes().size());
  }

  /** Returns the hub's requests from the first placement on. */
  private static AuditLog settle(Run run, Hub hub, SimulatedMembers members, List<Agent> agents) {
    Agent agent = agents.get(0);
    Applications applications = new Applications(run, hub, run.size(PLACEMENTS));
    applications.write();
    agent.awaitThat(hub::hasPlacedNamespace);
    AuditLog log = hub.cluster().audit().mark();
    // A single process has no turns to take.
    try (Turns turns =
        Turns.among(agents.size() > 1 ? Lists.transform(agents, Agent::jvm) : List.of())) {
      applications.placeOn(members, agent);
    }
    return log;
  }

  private static boolean isDivided(Map<String, BitSet> slots, int replicas) {
    return slots.values().stream().filter(held -> !held.isEmpty()).count() == replicas
        && slots.values().stream().mapToInt(BitSet::cardinality).sum() == Slots.COUNT;
  }

  private static SimulatedMembers members(Run run) throws IOException {
    return new SimulatedMembers(run.isSmoke() ? 6 : MEMBERS);
  }
}
