package dev.lull.reliability.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanTest {
  @ParameterizedTest
  @ValueSource(longs = {0, 1, 57, 1234})
  void aHundredSeedsInARowHaveEveryPairOfLayoutAndFault(long first) {
    int backends = 2;
    int everywhere = 4 * 10;
    int withShards = 2;
    int withPulling = 2 * 2;
    assertThat(LongStream.range(first, first + 100).mapToObj(PlanTest::pair).distinct())
        .hasSize(backends * (everywhere + withShards + withPulling));
  }

  private static List<Object> pair(long seed) {
    Layout layout = Plan.of(seed).layout();
    return List.of(
        layout.backend(), layout.sharded(), layout.pulling().isEmpty(), Plan.of(seed).fault());
  }
}
