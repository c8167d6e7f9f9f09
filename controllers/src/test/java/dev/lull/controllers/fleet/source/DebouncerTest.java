package dev.lull.controllers.fleet.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.config.FleetSettings;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebouncerTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  /** Times are in milliseconds. No end means that nothing more is awaited. */
  @ParameterizedTest
  @CsvSource({
    "false, 1, 0, 4000",
    "false, 11, 3000, 34000",
    "false, 20, 3000, 60000",
    "true, 1, 0,",
    "true, 3, 100, 450",
    "true, 38, 100, 3750"
  })
  void aRunOfEditsEndsWhenTheyPauseOrHaveGoneOnForLong(
      boolean unpaced, int edits, int apart, Integer end) {
    Debouncer debouncer = new Debouncer(FleetSettings.Intervals.DEFAULT);
    IntStream.range(0, edits)
        .forEach(number -> debouncer.edit(START.plusMillis((long) number * apart)));

    Optional<Instant> until =
        debouncer.unsettledUntil(START.plusMillis((edits - 1L) * apart), unpaced);

    assertThat(until).isEqualTo(Optional.ofNullable(end).map(START::plusMillis));
    until.ifPresent(time -> assertThat(debouncer.unsettledUntil(time, unpaced)).isEmpty());
  }
}
