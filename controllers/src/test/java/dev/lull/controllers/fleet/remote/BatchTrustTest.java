package dev.lull.controllers.fleet.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.model.WakeTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BatchTrustTest {
  private final BatchTrust trust = new BatchTrust(Instant.EPOCH, Duration.ofSeconds(30));

  private boolean holdsAt(int second) {
    return trust.holds("east", Instant.ofEpochSecond(second), new WakeTime());
  }

  private static ReportBatch.Numbered sheet(boolean partial) {
    return new ReportBatch.Numbered(1, ReportSheet.EMPTY, partial, Map.of());
  }

  @Test
  void aWriteThatCarriesUncheckedEntriesVouchesForNothing() {
    trust.heard("east", sheet(/* partial= */ true));
    trust.heard("west", sheet(/* partial= */ false));
    assertThat(holdsAt(5)).isFalse();

    trust.heard("east", sheet(/* partial= */ false));
    trust.heard("east", sheet(/* partial= */ true));
    assertThat(holdsAt(6)).isTrue();
  }

  @Test
  void aSheetOfUnknownAgeCountsOnceItsReplicaHasHadTimeToCheckIt() {
    assertThat(holdsAt(29)).isFalse();
    assertThat(holdsAt(30)).isTrue();
  }

  @Test
  void afterACrashTheWaitCountsFromTheTakeOver() {
    trust.caughtUp(Instant.ofEpochSecond(17));

    assertThat(holdsAt(46)).isFalse();
    assertThat(holdsAt(47)).isTrue();
  }

  @Test
  void aLaterTakeOverSuspendsNothing() {
    trust.caughtUp(Instant.ofEpochSecond(100));

    assertThat(holdsAt(101)).isTrue();
  }
}
