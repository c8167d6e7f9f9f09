package dev.lull.benchmarks.harness;

import static dev.lull.benchmarks.harness.Contender.FABRIC8;
import static dev.lull.benchmarks.harness.Contender.LULL_FABRIC8;
import static dev.lull.benchmarks.harness.Contender.LULL_OFFICIAL;
import static dev.lull.benchmarks.harness.Contender.SDK;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @Test
  void judgesTheWorseBackendAgainstTheBestPeer() {
    ListMultimap<Contender, Double> medians =
        ImmutableListMultimap.of(
            LULL_OFFICIAL, 10.0, LULL_FABRIC8, 20.0, FABRIC8, 40.0, SDK, 100.0);
    assertThat(Goal.atMost(0.4).timesBestPeer().verdict(medians))
        .isEqualTo("≤ 0.4 × best peer: 0.5, **missed**");
    assertThat(Goal.atLeast(0.1).timesBestPeer().verdict(medians))
        .isEqualTo("≥ 0.1 × best peer: 0.1, met");
    assertThat(Goal.atMost(1).times(SDK).verdict(medians)).endsWith("SDK: 0.2, met");
    assertThat(Goal.atMost(19).verdict(medians)).isEqualTo("≤ 19: 20, **missed**");
  }

  @Test
  void aLimitMustHoldInEveryRound() {
    assertThat(
            Goal.atMost(0)
                .verdict(
                    ImmutableListMultimap.of(
                        LULL_OFFICIAL, 0.0, LULL_OFFICIAL, 2.0, LULL_OFFICIAL, 0.0)))
        .isEqualTo("≤ 0: 2, **missed**");
  }

  @Test
  void comparesEachBackendWithItsOwnBaselineAndJudgesTheWorse() {
    Row row = new Row("Memory", 1, "MB").atMostOfBaseline(0.6);
    Samples whole = new Samples(1);
    whole.add("demo", row, LULL_OFFICIAL, 100);
    whole.add("demo", row, LULL_FABRIC8, 70);
    Samples baseline = new Samples(1);
    baseline.add("demo", row, LULL_OFFICIAL, 200);
    baseline.add("demo", row, LULL_FABRIC8, 100);

    assertThat(new Report("demo", "run", whole, new Samples(0.1), baseline).markdown())
        .contains("| Memory, MB | 200 (× 0.5) | 100 (× 0.7) | ≤ 0.6: 0.7, **missed** |")
        .doesNotContain(".svg");
  }

  @Test
  void publishesMediansSpreadAndGrowthBetweenTheMarkers(@TempDir Path docs) throws IOException {
    Row row = new Row("%,d things", 20_000, "s");
    Samples whole = new Samples(1);
    List.of(3.0, 1234.5, 4.0).forEach(value -> whole.add("demo", row, LULL_OFFICIAL, value));
    whole.add("demo", row, SDK, 9);
    Samples tenth = new Samples(0.1);
    tenth.add("demo", row, LULL_OFFICIAL, 0.5);
    Path page = docs.resolve("page.md");
    Files.writeString(page, "a\n<!-- demo results -->\nstale\n<!-- end of demo results -->\nb\n");

    new Report("demo", "run", whole, tenth).publishIn(page);

    assertThat(Files.readString(page))
        .startsWith("a\n<!-- demo results -->\n")
        .contains("| 20,000 things, s | 4 (3–1,230) |", "| 2,000 things, s | 0.5 (× 8) |")
        .doesNotContain("stale")
        .endsWith("<!-- end of demo results -->\nb\n");
    assertThat(docs.resolve("images/performance-demo.svg")).exists();
  }
}
