package dev.lull.controllers.fleet.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.WakeTime;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PresenceTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  @ParameterizedTest
  @CsvSource({"  , 0,    false", "  , 1000, false", "10, 54,   true", "10, 55,   false"})
  void aSheetOfUnknownAgeIsNotBelieved(Long heard, long now, boolean believed) {
    Presence presence =
        new Presence(
            ReportSheet.EMPTY,
            "",
            Optional.ofNullable(heard).map(START::plusSeconds),
            Optional.empty(),
            START);

    assertThat(
            presence.isBelieved(
                START.plusSeconds(now), FleetSettings.Intervals.DEFAULT, new WakeTime()))
        .isEqualTo(believed);
  }

  @Test
  void whileTheHubCouldNotListenNobodyWasSilent() {
    Presence presence =
        new Presence(
            ReportSheet.EMPTY, "", Optional.of(START), Optional.empty(), START.plusSeconds(600));

    assertThat(presence.silentFrom(FleetSettings.Intervals.DEFAULT))
        .isEqualTo(START.plusSeconds(645));
  }
}
