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
  @CsvSource({
    "true,    , 0,    false",
    "true,    , 1000, false",
    "true,  10, 54,   true",
    "true,  10, 55,   false",
    "false,   , 29,   false",
    "false,   , 30,   true",
    "false,  1, 2,    true",
    "false,  1, 1000, true"
  })
  void aSheetOfUnknownAgeIsNotBelieved(boolean pulls, Long heard, long now, boolean believed) {
    Presence presence =
        new Presence(
            ReportSheet.EMPTY,
            "",
            Optional.ofNullable(heard).map(START::plusSeconds),
            Optional.empty(),
            START);

    assertThat(
            presence.isBelieved(
                pulls, START.plusSeconds(now), FleetSettings.Intervals.DEFAULT, new WakeTime()))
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
