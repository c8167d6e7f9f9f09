package dev.lull.reliability.soak;

import static dev.lull.reliability.oracle.World.HUB;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.lull.reliability.stage.Agent;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.AuditLog;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Runs all three controllers under {@link Churn}, and takes a sample after each round. */
final class Soak {
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("soak.minutes", 0));
  private static final int FEWEST_SAMPLES = 6;

  /** Rounds begin no more often, so that two soaks fit on two cores. The short form is unpaced. */
  private static final Duration PACE = Duration.ofSeconds(LENGTH.isZero() ? 0 : 8);

  private Soak() {}

  static void run(String backend) throws IOException {
    Stage stage = Stage.shared();
    stage.clear();
    List<AuditLog> audits =
        stage.clusters().stream().map(cluster -> cluster.audit().mark()).toList();
    URI tokens = Stage.freeAddress();
    Agent.Launch launch =
        new Agent.Launch(
            backend,
            // Or else a full collection leaves some garbage in place, which reads as a leak.
            "-Xmx128m -XX:MarkSweepAlwaysCompactCount=1 -XX:SoftRefLRUPolicyMSPerMB=0",
            "--controllers=fleet,discovery,identity",
            "--discovery-interval=1s",
            "--identity-listen=" + tokens.getAuthority());
    try (Extension extension = new Extension(stage.hub());
        Agent agent = new Agent("soak", stage.cluster(HUB).kubeconfig(), launch)) {
      Churn churn = new Churn(stage, agent, tokens);
      Gauges gauges = new Gauges(agent, audits);
      List<Map<Measure, Long>> samples = new ArrayList<>();
      Stopwatch watch = Stopwatch.createStarted();
      churn.round(); // The first loads classes, and is not sampled.
      Files.writeString(Stage.report("heap-" + backend + "-first.txt"), agent.heapHistogram());
      Stopwatch sampling = Stopwatch.createStarted();
      int refreshesBefore = extension.refreshes();
      while (samples.size() < FEWEST_SAMPLES || watch.elapsed().compareTo(LENGTH) < 0) {
        Stopwatch round = Stopwatch.createStarted();
        churn.round();
        samples.add(gauges.read());
        Uninterruptibles.sleepUninterruptibly(PACE.minus(round.elapsed()));
      }
      long seconds = sampling.elapsed().toSeconds();
      int refreshes = extension.refreshes() - refreshesBefore;
      Files.writeString(Stage.report("heap-" + backend + "-last.txt"), agent.heapHistogram());

      List<Trend> trends =
          Stream.of(Measure.values())
              .map(
                  measure ->
                      new Trend(
                          measure, samples.stream().map(sample -> sample.get(measure)).toList()))
              .toList();
      // Printed at once, since the other backend's soak ends at the same time.
      StringJoiner totals = new StringJoiner("\n  ", "", "\n");
      totals.add(
          "Soak on %s: %d sampled rounds and %d discovery refreshes in %d s"
              .formatted(backend, samples.size(), refreshes, seconds));
      trends.forEach(trend -> totals.add(trend.toString()));
      System.out.print(totals);
      Files.writeString(Stage.report("soak-" + backend + "-totals.txt"), totals.toString());
      Files.write(
          Stage.report("soak-" + backend + ".txt"),
          trends.stream().map(trend -> trend.measure().label + ": " + trend.samples()).toList());
      assertThat(trends)
          .allSatisfy(
              trend -> assertThat(trend.samples()).as(trend.measure().label).doesNotContain(0L))
          .allMatch(Trend::isFlat, "flat");
      assertThat(extension.refreshes())
          .as("discovery refreshes")
          .isGreaterThanOrEqualTo(churn.rounds());
      // The interval counts from each answer, so a busy machine stretches it.
      assertThat((long) refreshes)
          .as("discovery refreshes in %d s", seconds)
          .isGreaterThanOrEqualTo(seconds / 2);
    }
  }
}
