package dev.lull.agent.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.model.Json;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PatienceTest {
  private final Patience patience = new Patience(minute(0));
  private String strategy = "";
  private String stages = "";
  private int updatedPods;
  private int readyPods;

  private static Instant minute(int number) {
    return Instant.EPOCH.plusSeconds(60L * number);
  }

  private void see(int minute, String phase, int ready) {
    String json =
        """
        {'metadata': {'name': 'shop'}, 'spec': {'strategy': {%s}},
         'status': {'revision': 2, 'totals': {'ready': %s}, 'rollout': {'phase': '%s', 'stages': [%s]},
           'placementStatuses': [{'clusterName': 'east', 'workloads': [{'updated': %s, 'ready': %s}]}]}}
        """
            .formatted(strategy, ready, phase, stages, updatedPods, readyPods)
            .replace('\'', '"');
    patience.saw(Json.MAPPER.readValue(json, ClusterResourcePlacement.class), minute(minute));
  }

  @Test
  void eachStepForwardGainsTimeAndAFlapDoesNot() {
    assertThat(patience.end()).contains(minute(5));

    see(1, "Progressing", 1);
    see(4, "Progressing", 2);
    assertThat(patience.end()).contains(minute(9));

    see(5, "Progressing", 1);
    see(6, "Progressing", 2);
    assertThat(patience.end()).contains(minute(9));
  }

  @ParameterizedTest
  @ValueSource(strings = {"AwaitingApproval", "AwaitingRun", "Paused", "Failed"})
  void aPersonMayTakeAnyTime(String phase) {
    see(0, "Progressing", 1);
    see(1, phase, 1);
    assertThat(patience.end()).isEmpty();

    see(90, "Progressing", 1);
    assertThat(patience.end()).contains(minute(95));
  }

  @Test
  void aWorkloadThatRollsSlowlyIsProgress() {
    see(0, "Progressing", 0);
    updatedPods++;
    see(4, "Progressing", 0);
    assertThat(patience.end()).contains(minute(9));

    readyPods++;
    see(8, "Progressing", 0);
    assertThat(patience.end()).contains(minute(13));
  }

  @Test
  void nobodyIsAwaitedForEverOnAStatusThatMayBeOld() {
    see(0, "Paused", 0);
    patience.doubt(minute(10));
    patience.doubt(minute(12));

    assertThat(patience.end()).contains(minute(15));
  }

  @Test
  void aTimedWaitDoesNotCount() {
    stages = "{'name': 'canary', 'phase': 'Waiting', 'waitUntil': '%s'}".formatted(minute(60));
    see(1, "Waiting", 1);

    assertThat(patience.end()).contains(minute(65));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'autoRollback': true | 11
          'progressDeadlineSeconds': 60 | 5
          'rollingUpdate': {'unavailablePeriodSeconds': 600} | 13
          """)
  void theAgentsTimersRunOutFirst(String fields, int end) {
    strategy = fields;
    see(0, "Progressing", 0);

    assertThat(patience.end()).contains(minute(end));
  }
}
