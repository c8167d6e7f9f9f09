package dev.lull.controllers.fleet.remote;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PacerTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  /** The seconds at which a writer that always has news writes. */
  private static List<Double> writes(int placements, boolean urgent, int count) {
    Pacer pacer = new Pacer(Duration.ofSeconds(2));
    List<Double> times = new ArrayList<>();
    Instant now = START;
    while (times.size() < count) {
      now = Comparators.max(now, pacer.due(urgent));
      pacer.wrote(now, placements);
      times.add(Duration.between(START, now).toMillis() / 1e3);
    }
    return times;
  }

  @Test
  void aBurstGoesAtOnceAndTheRestOnceInAPeriod() {
    assertThat(writes(10, false, 7)).containsExactly(0.0, 0.1, 0.2, 0.3, 2.0, 4.0, 6.0);
    assertThat(writes(1_000, false, 6)).endsWith(18.0, 36.0);
    assertThat(writes(50_000, false, 6)).endsWith(30.0, 60.0);
  }

  @Test
  void aFailureWaitsForASecondAtMost() {
    assertThat(writes(1_000, true, 7)).endsWith(0.3, 1.3, 2.3, 3.3);
  }

  @Test
  void urgentWritesDoNotPutOffTheOthersForLongerThanAPeriod() {
    Pacer pacer = new Pacer(Duration.ofSeconds(2));
    IntStream.range(0, 100).forEach(second -> pacer.wrote(START.plusSeconds(second), 1_000));

    assertThat(pacer.due(false)).isEqualTo(START.plusSeconds(117));
  }
}
