package dev.lull.reliability.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.lull.reliability.stage.Release;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The chaos run. A seed's number gives its {@link Plan}. Each backend has a subclass, which gets a
 * JVM of its own and can run beside the other.
 */
@Tag("long")
@TestInstance(Lifecycle.PER_CLASS)
abstract class Chaos {
  private static final int TURNS = 18;
  private static final Duration SILENCE = Duration.ofSeconds(Long.getLong("chaos.silence", 1));

  private final String backend;
  private final Totals totals = new Totals();

  /** Serves seed after seed, until one fails or needs another layout. */
  private Fleet fleet;

  Chaos(String backend) {
    this.backend = backend;
  }

  /** Numbers and ranges, such as {@code 1-30,47}, in the order that starts the fewest agents. */
  List<Long> seeds() {
    return Splitter.on(',')
        .splitToStream(System.getProperty("chaos.seeds", "1,12,69"))
        .map(
            range ->
                Splitter.on('-').trimResults().splitToStream(range).map(Long::valueOf).toList())
        .flatMap(ends -> LongStream.rangeClosed(ends.get(0), ends.get(ends.size() - 1)).boxed())
        .filter(seed -> Plan.of(seed).layout().backend().equals(backend))
        .sorted(
            Comparator.comparing((Long seed) -> Plan.of(seed).layout().toString())
                .thenComparing(seed -> Plan.of(seed).fault() != Fault.UPGRADE))
        .toList();
  }

  @ParameterizedTest(name = "seed {0}", allowZeroInvocations = true)
  @MethodSource("seeds")
  void theFleetWeathersAStorm(long seed) {
    Plan plan = Plan.of(seed);
    if (plan.fault() == Fault.UPGRADE) {
      closeFleet();
      fleet = Fleet.startBeforeUpgrade(plan.layout());
    } else if (fleet == null || !fleet.layout().equals(plan.layout())) {
      closeFleet();
      fleet = Fleet.start(plan.layout(), Release.CURRENT);
    }
    try {
      run(seed, plan);
    } catch (AssertionError | RuntimeException e) {
      closeFleet();
      throw e;
    }
  }

  private void run(long seed, Plan plan) {
    Stopwatch watch = Stopwatch.createStarted();
    Trial trial = new Trial(fleet, seed);
    trial.begin();
    Maintenance maintenance = new Maintenance(fleet, trial.scene, trial.dice);
    List<Fault> faults = trial.dice.shuffled(plan.faults(trial.dice));
    List<Outages.Outage> outages = new ArrayList<>();
    for (Fault fault : faults) {
      switch (fault) {
        case UPGRADE -> trial.insist(maintenance.upgrade());
        case RESTORE -> trial.insist(maintenance.restore());
        default -> outages.add(new Outages(fleet, trial.dice).of(fault));
      }
    }
    trial.play(Storm.draw(fleet, trial.scene, trial.dice, TURNS, outages));
    Duration settling = trial.settle(SILENCE);
    trial.end(SILENCE);

    List<Request> writes =
        trial.requests().stream().filter(it -> it.isWrite() && !it.isLease()).toList();
    assertThat(trial.taken()).as("the steps that were not refused").hasSizeGreaterThan(TURNS / 2);
    List<String> begun = outages.stream().map(outage -> outage.begin().kind()).toList();
    assertThat(trial.taken()).as("the steps that were not refused").containsAll(begun);
    totals.addSeed(
        fleet.layout().backend(), trial.taken(), Lists.transform(faults, Fault::name), writes);
    trial.judged().forEach(totals::addJudged);
    totals.addSettling(settling);
    System.out.printf(
        "Seed %d on %s, with %s, passed in %s: %d steps, %d writes by the agent, of which %d deletes%n",
        seed,
        fleet.layout(),
        faults,
        watch,
        trial.taken().size(),
        writes.size(),
        writes.stream().filter(request -> request.verb().equals("delete")).count());
  }

  @AfterAll
  void report() throws IOException {
    closeFleet();
    System.out.print(totals);
    Files.writeString(Stage.report("chaos-" + backend + "-totals.txt"), totals.toString());
  }

  private void closeFleet() {
    if (fleet != null) {
      fleet.close();
      fleet = null;
    }
  }
}
