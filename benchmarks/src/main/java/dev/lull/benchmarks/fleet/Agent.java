package dev.lull.benchmarks.fleet;

import static org.awaitility.Awaitility.await;

import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Jvm;
import dev.lull.benchmarks.harness.Run;
import dev.lull.controllers.fleet.config.FleetSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The agent of one hub, in a fresh JVM. Only names and addresses are set. */
final class Agent implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(20);
  private static final Duration POLL = Duration.ofMillis(20);

  /** Long enough for a status write that is held back to show. */
  private static final Duration QUIET = FleetSettings.Intervals.DEFAULT.status().plusMillis(500);

  private final Hub hub;
  private final Jvm jvm;
  private final Duration quiet;

  Agent(Run run, Hub hub, Contender backend, String... jvmOptions) throws IOException {
    this(run, hub, backend, List.of(), jvmOptions);
  }

  Agent(Run run, Hub hub, Contender backend, List<String> flags, String... jvmOptions)
      throws IOException {
    this.hub = hub;
    this.quiet = run.isSmoke() ? Duration.ofMillis(300) : QUIET;
    List<String> usual =
        List.of(
            "run",
            "--kubeconfig=" + hub.cluster().kubeconfig().file(),
            "--backend=" + backend.backend(),
            "--namespace=" + hub.id(),
            "--hub-id=" + hub.id(),
            // The default, which when given also holds for the first check of the hub.
            "--request-timeout=30s",
            "--http=127.0.0.1:0");
    this.jvm =
        run.startAgent(
            ProbedAgent.class,
            List.of(jvmOptions),
            Stream.concat(usual.stream(), flags.stream()).toArray(String[]::new));
  }

  Jvm jvm() {
    return jvm;
  }

  /** Waits for something that the agent brings about. Fails at once if the agent has ended. */
  void awaitThat(BooleanSupplier condition) {
    awaitThat(POLL, condition);
  }

  /** The same, for a condition that costs the hub too much to be asked for often. */
  void awaitThat(Duration poll, BooleanSupplier condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(poll)
        .atMost(PATIENCE)
        .failFast("The agent ended; see jvms.log", () -> !jvm.isAlive())
        .until(condition::getAsBoolean);
  }

  /** Waits until it has next to nothing left to do. */
  void awaitIdle() throws IOException {
    jvm.awaitIdle(quiet);
  }

  /** Ends it, and frees its Lease as an orderly stop would. */
  @Override
  public void close() {
    jvm.close();
    hub.cluster().admin().delete("/apis/coordination.k8s.io/v1/namespaces/" + hub.id() + "/leases");
  }
}
