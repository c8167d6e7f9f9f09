package dev.lull.controllers.fleet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The fleet's rules hold in random histories. {@code -Dlull.histories} sets how many are played,
 * and {@code -Dlull.firstSeed} where they begin.
 */
class SimulationTest {
  private static final long HISTORIES =
      Long.getLong("lull.histories", Boolean.getBoolean("lull.bothBackends") ? 5_000 : 500);
  private static final long FIRST_SEED = Long.getLong("lull.firstSeed", 0);

  private static Optional<Scenario> firstFailure(LongStream seeds, Sabotage sabotage) {
    return seeds.mapToObj(Scenario::of).filter(it -> it.breach(sabotage).isPresent()).findFirst();
  }

  @Test
  void noHistoryBreaksARule() {
    LongStream seeds = LongStream.range(FIRST_SEED, FIRST_SEED + HISTORIES).parallel();

    assertThat(firstFailure(seeds, Sabotage.NONE).map(it -> it.explain(Sabotage.NONE))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {7757, 8235})
  void aMemberThatOnlyScalesUpGetsNoUnprovedImage(long seed) {
    assertThat(Scenario.of(seed).breach(Sabotage.NONE)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NO_BUDGET     | 0   | One wave of at most|members were out",
        "LIVE_LABELS   | 0   | outside any wave|One wave of at most",
        "NO_PROOF      | 0   | before an earlier wave had proved it|members were out",
        "NO_WAVE_ORDER | 0   | before an earlier wave had proved it|members were out",
        "NO_SETTLING   | 0   | amid edits|amid edits",
        "NO_HOLDS      | 0   | which is wanted|which is wanted",
        "NO_HISTORY    | 88  | was changed unconfirmed|One wave of at most",
        "LATE_STATUS   | 0   | Ready, though|Ready, though",
        "NO_APPROVALS  | 0   | wait and approval|wait and approval",
        "NO_PAUSE      | 161 | while paused|while paused",
        "NO_SURGE      | 0   | before its replacement ran|it was cleared with",
        "SILENCE_IS_CONSENT | 302 | while cut off|while cut off",
        "NO_COPY       | 158 | did not repair|did not repair",
        "REWRITING     | 23  | only because of: replace|only because of: replace",
        "REWRITING     | 22  | only because of: switch|only because of: switch",
        "STALE_RECORD  | 6   | derives other work|derives other work"
      })
  void withoutARuleSomeHistoryFails(Sabotage sabotage, long from, String breach, String or) {
    // A sabotage may break other rules too. The search for a rare one starts near a known failure.
    Scenario failure =
        LongStream.range(from, from + 500)
            .mapToObj(Scenario::of)
            .filter(
                it ->
                    it.breach(sabotage)
                        .filter(why -> why.contains(breach) || why.contains(or))
                        .isPresent())
            .findFirst()
            .orElseThrow();

    Scenario small = failure.shrunk(sabotage);

    assertThat(small.explain(sabotage))
        .startsWith("Seed " + failure.seed())
        .containsAnyOf(breach, or);
    assertThat(small.events()).hasSizeLessThan(10);
  }
}
