package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class AvailabilityTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          AVAILABLE | apps/v1 Deployment | replicas: 2 | observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2
          PENDING   | apps/v1 Deployment | replicas: 2 | observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2
          PENDING   | apps/v1 Deployment | replicas: 2 | observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 2
          PENDING   | apps/v1 Deployment | replicas: 1 | observedGeneration: 2, replicas: 2, updatedReplicas: 1, availableReplicas: 1
          AVAILABLE | apps/v1 Deployment | replicas: 0 | observedGeneration: 2
          FAILED    | apps/v1 Deployment | replicas: 1 | observedGeneration: 2, conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]
          AVAILABLE | apps/v1 StatefulSet | replicas: 2 | observedGeneration: 2, updatedReplicas: 2, availableReplicas: 2
          PENDING   | apps/v1 StatefulSet | replicas: 2 | observedGeneration: 2, updatedReplicas: 1, availableReplicas: 2
          AVAILABLE | apps/v1 StatefulSet | replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}} | observedGeneration: 2, updatedReplicas: 1, availableReplicas: 2
          AVAILABLE | apps/v1 DaemonSet | '' | observedGeneration: 2, desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 3
          PENDING   | apps/v1 DaemonSet | '' | observedGeneration: 2, desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 2
          PENDING   | apps/v1 DaemonSet | '' | desiredNumberScheduled: 0
          PENDING   | batch/v1 Job | '' | active: 1
          AVAILABLE | batch/v1 Job | suspend: true | ''
          AVAILABLE | apps/v1 Deployment | replicas: 2, paused: true | observedGeneration: 2, replicas: 2, availableReplicas: 2
          AVAILABLE | apps/v1 StatefulSet | replicas: 2, updateStrategy: {type: OnDelete} | observedGeneration: 2, availableReplicas: 2
          PENDING   | apps/v1 StatefulSet | replicas: 2, updateStrategy: {type: OnDelete} | observedGeneration: 2, availableReplicas: 1
          AVAILABLE | apps/v1 DaemonSet | updateStrategy: {type: OnDelete} | observedGeneration: 2, desiredNumberScheduled: 3, numberAvailable: 3
          AVAILABLE | batch/v1 Job | '' | conditions: [{type: Complete, status: "True"}]
          FAILED    | batch/v1 Job | '' | conditions: [{type: Failed, status: "True"}]
          PENDING   | v1 Service | type: ClusterIP | ''
          AVAILABLE | v1 Service | type: NodePort, clusterIP: 127.1.0.9 | ''
          AVAILABLE | v1 Service | clusterIP: None | ''
          AVAILABLE | v1 Service | type: ExternalName | ''
          PENDING   | v1 Service | type: LoadBalancer, clusterIP: 127.1.0.9 | loadBalancer: {}
          AVAILABLE | v1 Service | type: LoadBalancer | loadBalancer: {ingress: [{hostname: a}]}
          PENDING   | apiextensions.k8s.io/v1 CustomResourceDefinition | '' | ''
          AVAILABLE | apiextensions.k8s.io/v1 CustomResourceDefinition | '' | conditions: [{type: Established, status: "True"}]
          AVAILABLE | v1 Secret | '' | ''
          AVAILABLE | storage.k8s.io/v1 StorageClass | '' | ''
          AVAILABLE | networking.k8s.io/v1 NetworkPolicy | '' | ''
          PRESUMED  | v1 PersistentVolumeClaim | '' | phase: Pending
          PRESUMED  | example.com/v1 Deployment | '' | conditions: odd
          AVAILABLE | example.com/v1 Widget | '' | conditions: [{type: Available, status: "True"}]
          PENDING   | example.com/v1 Widget | '' | conditions: [{type: Available, status: "True"}, {type: Ready, status: "False"}]
          PENDING   | example.com/v1 Widget | '' | conditions: [{type: Ready, status: "True", observedGeneration: 1}]
          PENDING   | example.com/v1 Widget | '' | observedGeneration: 1, conditions: [{type: Ready, status: "True"}]
          """)
  void judgesByKind(Availability.State expected, String kind, String spec, String status) {
    ObjectNode live =
        object(
            kind + " a",
            "metadata: {generation: 2}, spec: {%s}, status: {%s}".formatted(spec, status));

    assertThat(Availability.of(live).state()).isEqualTo(expected);
  }

  @Test
  void saysWhy() {
    String failed =
        "status: {conditions: [{type: Failed, status: 'True', message: Out of retries}]}";

    assertThat(Availability.of(object("batch/v1 Job a", failed)).message())
        .contains("Out of retries");
    assertThat(Availability.of(object("v1 Namespace a", "metadata: {deletionTimestamp: t}")))
        .isEqualTo(
            new Availability(Availability.State.PENDING, "It is being deleted on the member"));
  }
}
