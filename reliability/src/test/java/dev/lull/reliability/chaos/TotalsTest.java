package dev.lull.reliability.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMultiset;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TotalsTest {
  @Test
  void seedsAddUp() {
    Totals totals = new Totals();
    assertThat(totals.toString()).contains("no seed passed");
    for (int seconds : List.of(9, 1, 2)) {
      totals.addSeed("official", ImmutableMultiset.of("kill", "start"), List.of("kill"), List.of());
      totals.addSettling(Duration.ofSeconds(seconds));
    }
    assertThat(totals.toString())
        .contains("seeds passed: 3 [official x 3]", "driver steps: 6", "faults: 3 [kill x 3]")
        .containsPattern("after 3 storms: median 2.0 s, worst 9.0 s");
  }
}
