package dev.lull.reliability.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import dev.lull.reliability.stage.Agent;
import dev.lull.reliability.stage.Stage;
import dev.lull.testkit.Request;
import java.io.IOException;
import java.math.RoundingMode;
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

/** The chaos run. A seed's number gives its {@link Layout}. */
@Tag("long")
class ChaosIT {
  private static final int STORMS = Integer.getInteger("chaos.storms", 1);
  private static final int TURNS = 18;
  private static final Duration SILENCE = Duration.ofSeconds(Long.getLong("chaos.silence", 1));
  private static final Totals TOTALS = new Totals();

  /** Serves seed after seed, until one fails or needs another layout. */
  private static Fleet fleet;

  /** Numbers and ranges, such as {@code 1-30,47}. */
  static List<Long> seeds() {
    return Splitter.on(',')
        .splitToStream(System.getProperty("chaos.seeds", "1,101,202"))
        .map(
            range ->
                Splitter.on('-').trimResults().splitToStream(range).map(Long::valueOf).toList())
        .flatMap(ends -> LongStream.rangeClosed(ends.get(0), ends.get(ends.size() - 1)).boxed())
        .sorted(Comparator.comparing(seed -> Layout.of(seed).toString()))
        .toList();
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theFleetWeathersAStorm(long seed) {
    if (fleet == null || !fleet.layout().equals(Layout.of(seed))) {
      closeFleet();
      fleet = new Fleet(Layout.of(seed), Agent.JAR.toString());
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
    int perStorm = IntMath.divide(outages.size(), STORMS, RoundingMode.UP);
    for (List<Outages.Outage> some : Lists.partition(outages, perStorm)) {
      trial.play(Storm.draw(fleet, trial.scene, trial.dice, TURNS, some));
      settling.add(trial.settle(SILENCE));
    }
    trial.end(SILENCE);

    List<Request> writes =
        trial.requests().stream().filter(it -> it.isWrite() && !it.isLease()).toList();
    assertThat(trial.taken()).as("the steps that were not refused").hasSizeGreaterThan(TURNS / 2);
    List<String> begun = outages.stream().map(outage -> outage.begin().kind()).toList();
    assertThat(trial.taken()).as("the steps that were not refused").containsAll(begun);
    TOTALS.addSeed(fleet.layout().backend(), trial.taken(), begun, writes);
    trial.judged().forEach(TOTALS::addJudged);
    settling.forEach(TOTALS::addSettling);
    System.out.printf(
        "Seed %d on %s passed in %s: %d steps, %d writes by the agent, of which %d deletes%n",
        seed,
        fleet.layout(),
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
