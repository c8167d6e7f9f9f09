package dev.lull.reliability.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TrendTest {
  @Test
  void noiseIsFlat() {
    assertThat(new Trend(Measure.WATCHES, List.of(7L, 5L, 7L, 9L, 7L, 7L, 12L, 7L, 7L)).isFlat())
        .isTrue();
    assertThat(new Trend(Measure.WATCHES, List.of(7L, 7L, 7L, 7L, 7L, 12L)).isFlat()).isTrue();
  }

  @Test
  void oneLowSampleDoesNotHideARise() {
    assertThat(new Trend(Measure.WATCHES, List.of(7L, 5L, 7L, 9L, 7L, 7L, 12L, 7L, 8L)).isFlat())
        .isFalse();
  }

  @Test
  void oneLeakedWatchIsNotHiddenByAnEarlyPeak() {
    assertThat(new Trend(Measure.WATCHES, List.of(7L, 20L, 7L, 7L, 7L, 8L, 8L, 8L, 8L)).isFlat())
        .isFalse();
  }

  @Test
  void aHeapMayGrowOnlyWithinItsSlack() {
    assertThat(heapGrowingBy(10).isFlat()).isTrue();
    assertThat(heapGrowingBy(11).isFlat()).isFalse();
  }

  private static Trend heapGrowingBy(long kibPerSample) {
    return new Trend(
        Measure.HEAP,
        LongStream.range(0, 150).map(i -> 20_000 + i * kibPerSample).boxed().toList());
  }
}
