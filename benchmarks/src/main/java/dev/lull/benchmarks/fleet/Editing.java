package dev.lull.benchmarks.fleet;

import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Kubeconfig;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * One placed application for each backend, to be edited. Each has a hub and an agent of its own, so
 * that they can take turns on the same members.
 */
final class Editing implements Closeable {
  private static final String APPLICATION = "shop";
  private static final FleetSettings.Intervals INTERVALS = FleetSettings.Intervals.DEFAULT;

  private final Closer closer = Closer.create();
  private final Map<Contender, Side> sides = new EnumMap<>(Contender.class);
  private final Run run;

  private static final class Side {
    final Hub hub;
    final Agent agent;
    int revision = 1;

    Side(Hub hub, Agent agent) {
      this.hub = hub;
      this.agent = agent;
    }
  }

  /** Something that makes an edit, and waits until every member has it. */
  @FunctionalInterface
  interface Delivery {
    void of(String edition, Runnable edit) throws InterruptedException;
  }

  Editing(Run run) {
    this.run = run;
  }

  /** Starts the hubs and agents, and waits until the application is placed. */
  void start(List<Contender> backends, List<Kubeconfig> members) throws IOException {
    for (Contender backend : backends) {
      Hub hub = new Hub(run, members);
      closer.register(hub::close);
      hub.write(APPLICATION, "first");
      hub.place(APPLICATION);
      Agent agent = new Agent(run, hub, backend);
      closer.register(agent::close);
      sides.put(backend, new Side(hub, agent));
    }
    sides.values().forEach(Editing::awaitReady);
  }

  Hub anyHub() {
    return sides.values().iterator().next().hub;
  }

  /** Edits each application, and pauses so that the next edit is not part of the same burst. */
  void warmUp(Delivery delivery) throws InterruptedException {
    for (Side side : sides.values()) {
      edit(side, delivery);
    }
    Thread.sleep(INTERVALS.settle().toMillis());
  }

  /** Waits until quick edits no longer hold status writes back, which would flatter the count. */
  void recover() throws InterruptedException {
    sides.values().forEach(Editing::awaitReady);
    pause(INTERVALS.status().multipliedBy(4));
  }

  /** Makes one edit, and records all that the agent writes to its hub until it is idle again. */
  void countWrites(Row row, Contender backend, Delivery delivery)
      throws IOException, InterruptedException {
    Side side = requireNonNull(sides.get(backend));
    AuditLog log = side.hub.cluster().audit().mark();
    edit(side, delivery);
    awaitReady(side);
    side.agent.awaitIdle();
    run.record(row, backend, log.writes().size());
  }

  /** Takes as long as the end of {@link #countWrites} does. */
  void awaitIdle() throws IOException {
    sides.values().iterator().next().agent.awaitIdle();
  }

  private void pause(Duration time) throws InterruptedException {
    Thread.sleep(run.isSmoke() ? 0 : time.toMillis());
  }

  private static void edit(Side side, Delivery delivery) throws InterruptedException {
    String edition = UUID.randomUUID().toString();
    delivery.of(edition, () -> side.hub.write(APPLICATION, edition));
    side.revision++;
  }

  private static void awaitReady(Side side) {
    side.agent.awaitThat(() -> side.hub.isReady(APPLICATION, side.revision));
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
