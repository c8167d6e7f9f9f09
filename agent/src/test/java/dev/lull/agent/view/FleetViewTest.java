package dev.lull.agent.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.testing.TypedYaml;
import dev.lull.agent.view.FleetView.Cell;
import dev.lull.agent.view.FleetView.Row;
import dev.lull.agent.view.FleetView.State;
import dev.lull.controllers.fleet.api.ClusterResourcePlacement;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.model.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetViewTest {
  private static <T> T decode(Class<T> type, String yaml) {
    return Json.MAPPER.treeToValue(TypedYaml.documents(yaml).get(0), type);
  }

  /** A condition that holds, or else has the reason as its message too. */
  private static String condition(String type, String reason) {
    return "{type: %s, status: '%s', reason: %3$s, message: %3$s}"
        .formatted(type, reason.equals("Ok") ? "True" : "False", reason);
  }

  private static Row row(String memberReady, String status) {
    MemberCluster east =
        decode(
            MemberCluster.class,
            "{metadata: {name: east}, spec: {kubeconfigSecret: {name: east}}, status: {conditions: [%s]}}"
                .formatted(condition("Ready", memberReady)));
    ClusterResourcePlacement web =
        decode(
            ClusterResourcePlacement.class,
            "{metadata: {name: web, generation: 2}, spec: {}, status: {revision: 2, %s}}"
                .formatted(status));
    return FleetView.of(List.of(east), List.of(web)).placements().get(0);
  }

  @ParameterizedTest
  @CsvSource({
    "Ok, 2, Ok, Ok, Ready, ''",
    "Ok, 1, Ok, Ok, Behind, The rollout of revision 2 has not reached it",
    "Ok, 2, Ok, NotAvailableYet, Pending, NotAvailableYet",
    "Ok, 2, Forbidden, NotAvailableYet, Failed, Forbidden",
    "Refused, 2, Ok, Ok, Unreachable, Refused"
  })
  void aCellHasTheFirstCause(
      String member, int revision, String applied, String available, State state, String cause) {
    String held =
        "placementStatuses: [{clusterName: east, revision: %s, conditions: [%s, %s]}]"
            .formatted(revision, condition("Applied", applied), condition("Available", available));

    assertThat(row(member, held).cells())
        .containsExactly(new Cell("east", state, revision, cause, List.of(), 0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Invalid | Invalid; A a stays meanwhile",
        "NotServed | NotServed; A a stays meanwhile. Add the kind there, or keep its objects off with a Delete override"
      })
  void aFailureNamesTheOldObjectThatStays(String reason, String cause) {
    String held =
        """
        placementStatuses: [{clusterName: east, revision: 2, conditions: [%s],
          failedPlacements: [{object: {kind: B, name: b}, reason: %s}],
          skippedPlacements: [{object: {kind: A, name: a}, reason: NotPrunedYet}]}]
        """
            .formatted(condition("Applied", reason), reason);

    assertThat(row("Ok", held).cells().get(0).cause()).isEqualTo(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "Drifted, Forbidden, Failed",
    "NotTakenOver, Failed, Failed",
    "Drifted, NotAvailableYet, Differs",
    "Suspended, Drifted, Differs"
  })
  void theWorstStateWins(String applied, String other, State state) {
    String held =
        """
        placementStatuses: [{clusterName: east, revision: 2, conditions: [%s],
          driftedTotal: 1, driftedPlacements: [{object: {kind: A, name: a}}],
          failedPlacements: [{object: {kind: B, name: b}, reason: %s, message: why}]}]
        """
            .formatted(condition("Applied", applied), other);

    Cell cell = row("Ok", held).cells().get(0);

    assertThat(cell.state()).isEqualTo(state);
    assertThat(cell.cause()).isEqualTo(state == State.Failed ? "B b: why" : "A a differs");
  }

  @ParameterizedTest
  @CsvSource({"1, Ready", "2, Behind"})
  void aMemberIsMeasuredByTheRevisionThatRollsOut(int revision, State state) {
    String held =
        "rollout: {revision: 1}, placementStatuses: [{clusterName: east, revision: %s, conditions: [%s, %s]}]"
            .formatted(revision, condition("Applied", "Ok"), condition("Available", "Ok"));

    assertThat(row("Ok", held).cells().get(0).state()).isEqualTo(state);
  }

  @Test
  void aSuspendedDeletionAsksForSuspendToBeLifted() {
    ClusterResourcePlacement web =
        decode(
            ClusterResourcePlacement.class,
            """
            {metadata: {name: web, deletionTimestamp: '2026-01-01T00:00:00Z'}, spec: {suspend: true},
              status: {rollout: {phase: AwaitingApproval, command: lull rollout approve web}}}
            """);

    assertThat(FleetView.of(List.of(), List.of(web)).placements().get(0).command())
        .isEqualTo("kubectl patch crp web --type merge -p '{\"spec\": {\"suspend\": false}}'");
  }

  @Test
  void aMemberThatStatusHasNoRoomForIsNotShownAsUnpicked() {
    assertThat(row("Ok", "totals: {holding: 600}").cells().get(0).state())
        .isEqualTo(State.Unlisted);
    assertThat(
            row("Ok", "decisions: [{clusterName: east, picked: false, message: Tainted}]").cells())
        .containsExactly(new Cell("east", State.NotPicked, "Tainted"));
  }

  @Test
  void readinessOfAnEarlierEditDoesNotCount() {
    String ready = "conditions: [" + condition("Ready", "Ok") + "], observedGeneration: ";

    assertThat(row("Ok", ready + 2).ready()).isTrue();
    assertThat(row("Ok", ready + 1).cause()).isEqualTo("No agent has seen its latest edit");
    assertThat(row("Ok", "conditions: []").cause()).isEqualTo("No agent has reported on it yet");
  }
}
