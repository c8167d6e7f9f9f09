package dev.lull.controllers.fleet;

import dev.lull.Health;
import dev.lull.Manager;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.model.Timing;
import dev.lull.testkit.Kubeconfig;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The fleet's controllers in a running manager, with short waits. */
final class Agent implements AutoCloseable {
  static final String NAMESPACE = "lull-system";

  final MeterRegistry meters = new SimpleMeterRegistry();
  final Manager manager;

  Agent(String backend, Kubeconfig hub, FleetSettings settings) {
    Manager.Builder builder = builder(backend, hub).meters(meters);
    Fleet.controllers(settings).forEach(builder::add);
    manager = builder.start();
  }

  static Manager.Builder builder(String backend, Kubeconfig hub) {
    return Manager.builder()
        .backend(backend)
        .access(hub.access())
        .fieldManager("lull")
        .timing(Timing.REQUEST_TIMEOUT, Duration.ofMinutes(5))
        .timing(Timing.DISCOVERY_REFRESH, Duration.ofHours(1))
        .timing(Timing.WATCH_TIMEOUT, Duration.ofHours(1))
        .timing(Timing.SHUTDOWN_GRACE, Duration.ZERO)
        .timing(Timing.RECONNECT_MIN, Duration.ofMillis(50))
        .timing(Timing.RECONNECT_MAX, Duration.ofMillis(400))
        .timing(Timing.RETRY_MAX, Duration.ofMillis(400))
        .timing(Timing.DISCOVERY_MIN_INTERVAL, Duration.ofMillis(50));
  }

  /** Waits until every cache is in step, and no queue has had work for a while. */
  void awaitRest() {
    awaitIdle(/* inStep= */ true);
  }

  /** As {@link #awaitRest}, for when some cache cannot get in step. */
  void awaitIdle() {
    awaitIdle(/* inStep= */ false);
  }

  private void awaitIdle(boolean inStep) {
    Waiting.patiently()
        .during(Duration.ofMillis(250))
        .until(
            () -> {
              Health health = manager.health();
              return Stream.concat(busyQueues(), health.problems().stream().filter(any -> inStep))
                  .toList();
            },
            List::isEmpty);
  }

  private Stream<String> busyQueues() {
    return Stream.of("workqueue_depth", "controller_runtime_active_workers")
        .flatMap(name -> meters.get(name).gauges().stream())
        .filter(gauge -> gauge.value() > 0)
        .map(gauge -> gauge.getId().toString());
  }

  @Override
  public void close() {
    manager.close();
  }

  /** Settings for a test to change. */
  static final class Settings {
    String hubId = "";
    Set<String> deniedKinds = Set.of();
    Set<String> deniedNamespaces = Set.of();
    FleetSettings.Limits limits = FleetSettings.Limits.DEFAULT;
    Duration settle = Duration.ofMillis(20);
    Duration status = Duration.ofMillis(20);
    Duration connectDeadline = Duration.ofMinutes(30);
    Duration retry = Duration.ofMillis(100);

    FleetSettings build() {
      return new FleetSettings(
          NAMESPACE,
          hubId,
          deniedKinds,
          Set.of(),
          deniedNamespaces,
          Set.of(),
          List.of(),
          limits,
          new FleetSettings.Intervals(settle, status, connectDeadline, retry));
    }
  }
}
