package dev.lull.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.model.Json;
import dev.lull.server.Rotation.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RotationTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  private static final Set<String> HOSTS = Set.of("web.shop.svc");

  /** Times are relative to now. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          ,       ,      true,  ,       ISSUE
          PT0S,   ,      true,  ,       ISSUE
          -P1D,   -P1D,  true,  ,       ISSUE
          P121D,  ,      true,  ,       NONE
          P120D,  ,      false, ,       STAGE
          P100D,  -P1D,  true,  -P9D,   STAGE
          P100D,  P365D, false, ,       NONE
          P100D,  P365D, true,  ,       MARK_PUBLISHED
          P100D,  P365D, true,  -PT9M,  NONE
          P100D,  P365D, true,  -PT10M, PROMOTE
          P100D,  P365D, false, -P1D,   NONE
          -PT1S,  P245D, false, ,       PROMOTE
          """)
  void decides(Duration current, Duration next, boolean published, Duration since, Step step) {
    assertThat(
            Rotation.decide(new Rotation.State(at(current), at(next), published, at(since)), NOW))
        .isEqualTo(step);
  }

  @Test
  void forYearsTheServedCertificateIsValidAndWasTrustedADayEarlier() {
    StoredCertificates stored =
        StoredCertificates.read(Json.object()).after(Step.ISSUE, HOSTS, NOW);
    List<Step> steps = new ArrayList<>();
    for (int day = 1; day <= 3 * 365; day++) {
      Instant now = NOW.plus(Duration.ofDays(day));
      Step step = Rotation.decide(stored.state(HOSTS, true), now);
      if (step != Step.NONE) {
        StoredCertificates before = stored;
        stored = StoredCertificates.read(before.after(step, HOSTS, now).data());
        steps.add(step);
        assertThat(before.authorities()).anyMatch(stored.current()::isIssuedBy);
        assertThat(stored.authorities()).anyMatch(before.current()::isIssuedBy).hasSize(2);
      }
      assertThat(stored.current().expiry()).isAfter(now);
    }
    assertThat(steps).hasSize(12).startsWith(Step.STAGE, Step.MARK_PUBLISHED, Step.PROMOTE);
  }

  @Test
  void aNewHostIsAddedToTheOldOnes() {
    Set<String> other = Set.of("::1", "127.0.0.1");
    StoredCertificates stored =
        StoredCertificates.read(Json.object()).after(Step.ISSUE, HOSTS, NOW);
    assertThat(Rotation.decide(stored.state(other, true), NOW)).isEqualTo(Step.ISSUE);

    stored = stored.after(Step.ISSUE, other, NOW);

    assertThat(Rotation.decide(stored.state(other, true), NOW)).isEqualTo(Step.NONE);
    assertThat(Rotation.decide(stored.state(HOSTS, true), NOW)).isEqualTo(Step.NONE);
  }

  @ParameterizedTest
  @CsvSource({"tls.key, AAAA", "tls.crt, not base64!", "ca.crt, ''"})
  void aDamagedSecretIsIssuedAgain(String key, String value) {
    ObjectNode data = StoredCertificates.read(Json.object()).after(Step.ISSUE, HOSTS, NOW).data();

    assertThat(
            Rotation.decide(StoredCertificates.read(data.put(key, value)).state(HOSTS, true), NOW))
        .isEqualTo(Step.ISSUE);
  }

  private static Instant at(Duration offset) {
    return offset == null ? null : NOW.plus(offset);
  }
}
