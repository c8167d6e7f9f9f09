package dev.lull.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.page.MadeUpFleet;
import dev.lull.agent.testing.TypedYaml;
import dev.lull.agent.view.FleetSnapshot;
import dev.lull.model.RawObject;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetMetersTest {
  private static final Instant NOON = Instant.parse("2026-01-01T12:00:00Z");

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final FleetMeters meters = new FleetMeters(registry);

  private String scrape(Stream<RawObject> objects, Instant now) {
    meters.refresh(new FleetSnapshot.Seen(objects.toList(), ""), now);
    return registry.scrape();
  }

  private static Stream<RawObject> web(String metadata, String phase) {
    String yaml =
        """
        metadata: {name: web, %s}
        spec: {}
        status:
          rollout: {phase: %s}
          conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-01-01T11:00:00Z'}]
          placementStatuses: [{clusterName: east, assignedAt: '2026-01-01T11:50:00Z'}, {clusterName: west}]
        """;
    return Stream.of(
        MadeUpFleet.raw(
            "ClusterResourcePlacement",
            TypedYaml.documents(yaml.formatted(metadata, phase)).get(0)));
  }

  @Test
  void seriesFollowTheirObjectsAndGoWithThem() {
    assertThat(scrape(MadeUpFleet.small(), NOON))
        .contains(
            "lull_member_ready{member=\"east\"} 1.0",
            "lull_member_ready{member=\"north\"} 0.0",
            "lull_placement_ready{placement=\"base\"} 1.0",
            "lull_placement_ready{placement=\"shop\"} 0.0",
            "lull_placement_members{placement=\"shop\",state=\"ready\"} 2.0",
            "lull_placement_members{placement=\"shop\",state=\"drifted\"} 0.0",
            "lull_placement_members{placement=\"shop/web\",state=\"drifted\"} 1.0");
    assertThat(scrape(web("", "Held"), NOON)).contains("Held").doesNotContain("shop", "north");
    assertThat(scrape(web("", "Complete"), NOON)).doesNotContain("Held");
    assertThat(scrape(Stream.of(), NOON)).doesNotContain("{");
  }

  @ParameterizedTest
  @CsvSource({
    "'', Progressing, Progressing, 600, 660",
    "'', AwaitingApproval, AwaitingApproval, 0, 0",
    "'', Waiting, Waiting, 0, 0",
    "'', Complete, Complete, 0, 0",
    "'deletionTimestamp: \"2026-01-01T11:59:00Z\"', Held, Deleting, 60, 120"
  })
  void onlyWaitingForMembersCountsAsStalled(
      String metadata, String stored, String phase, int seconds, int aMinuteLater) {
    String stalled = "lull_placement_stalled_seconds{placement=\"web\"} ";

    assertThat(scrape(web(metadata, stored), NOON))
        .contains(
            stalled + seconds + ".0",
            "lull_placement_rollout_phase{phase=\"%s\",placement=\"web\"} 1.0".formatted(phase));
    assertThat(scrape(web(metadata, stored), NOON.plusSeconds(60)))
        .contains(stalled + aMinuteLater + ".0");
  }

  @ParameterizedTest
  @CsvSource({"2, 0", "1, 3600"})
  void driftCountsAsStalledOnlyWhileAMemberWaits(int updated, int seconds) {
    String yaml =
        """
        metadata: {name: web}
        spec: {}
        status:
          rollout: {phase: Progressing}
          totals: {picked: 2, updated: %s}
          conditions: [{type: Ready, status: 'False', reason: Drifted, lastTransitionTime: '2026-01-01T11:00:00Z'}]
        """;
    RawObject placement =
        MadeUpFleet.raw(
            "ClusterResourcePlacement", TypedYaml.documents(yaml.formatted(updated)).get(0));

    assertThat(scrape(Stream.of(placement), NOON))
        .contains("lull_placement_stalled_seconds{placement=\"web\"} " + seconds + ".0");
  }
}
