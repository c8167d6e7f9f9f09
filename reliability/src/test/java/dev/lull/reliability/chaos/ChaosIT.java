package dev.lull.reliability.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.lull.reliability.stage.Agent;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The chaos run. Odd seeds use the official backend, and even ones fabric8. */
@Tag("long")
class ChaosIT {
  private static final int STORMS = Integer.getInteger("chaos.storms", 1);
  private static final int TURNS = 18;
  private static final Duration SILENCE = Duration.ofSeconds(Long.getLong("chaos.silence", 1));
  private static final Totals TOTALS = new Totals();

  /** Serves seed after seed, until one fails or needs the other backend. */
  private static Fleet fleet;

  /** Numbers and ranges, such as {@code 1-30,47}. */
  static List<Long> seeds() {
    return Splitter.on(',')
        .splitToStream(System.getProperty("chaos.seeds", "1"))
        .map(
            range ->
                Splitter.on('-').trimResults().splitToStream(range).map(Long::valueOf).toList())
        .flatMap(ends -> LongStream.rangeClosed(ends.get(0), ends.get(ends.size() - 1)).boxed())
        .sorted(Comparator.comparing(ChaosIT::backend))
        .toList();
  }

  private static String backend(long seed) {
    return seed % 2 == 1 ? "official" : "fabric8";
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theFleetWeathersAStorm(long seed) {
    if (fleet == null || !fleet.backend().equals(backend(seed))) {
      closeFleet();
      fleet = new Fleet(backend(seed), Agent.JAR.toString(), 2);
    }
    try {
      run(seed);
    } catch (AssertionError | RuntimeException e) {
      closeFleet();
      throw e;
    }
  }

  private static void run(long seed) {
    Stopwatch watch = Stopwatch.createStarted();
    Trial trial = new Trial(fleet, seed);
    trial.begin();
    List<Outages.Outage> outages = new Outages(fleet, trial.dice).all();
    List<Duration> settling = new ArrayList<>();
    for (List<Outages.Outage> some : Lists.partition(outages, outages.size() / STORMS)) {
      trial.play(Storm.draw(fleet, trial.scene, trial.dice, TURNS, some));
      settling.add(trial.settle(SILENCE));
    }
    trial.end(SILENCE);

    List<Request> writes =
        trial.requests().stream().filter(it -> it.isWrite() && !it.isLease()).toList();
    assertThat(trial.taken()).as("the steps that were not refused").hasSizeGreaterThan(TURNS / 2);
    List<String> begun = outages.stream().map(outage -> outage.begin().kind()).toList();
    assertThat(trial.taken()).as("the steps that were not refused").containsAll(begun);
    TOTALS.addSeed(fleet.backend(), trial.taken(), begun, writes);
    trial.judged().forEach(TOTALS::addJudged);
    settling.forEach(TOTALS::addSettling);
    System.out.printf(
        "Seed %d on %s passed in %s: %d steps, %d writes by the agent, of which %d deletes%n",
        seed,
        fleet.backend(),
        watch,
        trial.taken().size(),
        writes.size(),
        writes.stream().filter(request -> request.verb().equals("delete")).count());
  }

  @AfterAll
  static void report() throws IOException {
    closeFleet();
    System.out.print(TOTALS);
    Files.writeString(Stage.report("chaos-totals.txt"), TOTALS.toString());
  }

  private static void closeFleet() {
    if (fleet != null) {
      fleet.close();
      fleet = null;
    }
  }
}
