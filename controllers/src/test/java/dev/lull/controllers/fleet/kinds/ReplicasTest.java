package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.WorkloadStatus;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicasTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Deployment  | replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3 | 3 3 3
      Deployment  | replicas: 4, updatedReplicas: 3, readyReplicas: 4, availableReplicas: 4 | 3 3 3
      Deployment  | replicas: 4, updatedReplicas: 1, readyReplicas: 3, availableReplicas: 3 | 3 3 1 Not every replica is updated
      Deployment  | conditions: [{type: ReplicaFailure, status: 'True', message: exceeded quota}] | 3 0 0 ReplicaFailure is True: exceeded quota
      StatefulSet | updatedReplicas: 3, readyReplicas: 2, availableReplicas: 2 | 3 2 3 Not every replica is available
      ReplicaSet  | replicas: 3, readyReplicas: 3, availableReplicas: 3 | 3 3 3
      DaemonSet   | desiredNumberScheduled: 7, updatedNumberScheduled: 7, numberReady: 5 | 7 5 7 Not every replica is available
      """)
  void countsWantedReadyAndUpdatedAndSaysWhyNot(String kind, String status, String expected) {
    WorkloadStatus found =
        Replicas.of(
            object(
                "apps/v1 " + kind + " web",
                "spec: {replicas: 3}, status: {observedGeneration: 1, " + status + "}"));

    assertThat(
            "%s %s %s %s"
                .formatted(found.wanted(), found.ready(), found.updated(), found.message())
                .strip())
        .isEqualTo(expected);
  }
}
