package dev.lull.controllers.fleet;

import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.model.Timing;
import dev.lull.testkit.Kubeconfig;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The fleet's controllers in a running manager, with short waits. */
final class Agent implements AutoCloseable {
  static final String NAMESPACE = "lull-system";

  final MeterRegistry meters = new SimpleMeterRegistry();
  final Manager manager;

  /** The other replicas and the members' agents, without whose rest there is none. */
  Supplier<Stream<Agent>> others = Stream::empty;

  Agent(String backend, Kubeconfig hub, FleetSettings settings) {
    this(builder(backend, hub), Fleet.controllers(settings));
  }

  private Agent(Manager.Builder builder, List<Controller<?>> controllers) {
    controllers.forEach(builder::add);
    manager = builder.meters(meters).start();
  }

  /** One replica of a sharded agent. */
  static Agent shard(String backend, Kubeconfig hub, FleetSettings settings) {
    return new Agent(
        builder(backend, hub)
            .sharding(NAMESPACE, "lull")
            .timing(Timing.LEASE_DURATION, Duration.ofSeconds(6))
            .timing(Timing.LEASE_RENEW_DEADLINE, Duration.ofSeconds(5))
            .timing(Timing.LEASE_RETRY, Duration.ofMillis(200)),
        Fleet.shardedControllers(settings));
  }

  /** The agent of a pulling member. */
  static Agent onMember(String backend, Kubeconfig member) {
    return new Agent(
        builder(backend, member), Fleet.memberControllers(new Settings().build(), member.access()));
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
            () ->
                Stream.concat(Stream.of(this), others.get())
                    .flatMap(it -> it.unrest(inStep))
                    .toList(),
            List::isEmpty);
  }

  private Stream<String> unrest(boolean inStep) {
    return Stream.concat(busyQueues(), manager.health().problems().stream().filter(any -> inStep));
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

    /** More than one are shards. */
    int replicas = Testbed.SERVING.equals("shards") ? 3 : 1;

    Set<String> deniedKinds = Set.of();
    Set<String> deniedNamespaces = Set.of();
    FleetSettings.Limits limits = FleetSettings.Limits.DEFAULT;
    Duration settle = Duration.ofMillis(20);
    Duration status = Duration.ofMillis(20);
    Duration connectDeadline =
        Testbed.SERVING.equals("push") ? Duration.ofMinutes(30) : Duration.ofSeconds(4);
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
