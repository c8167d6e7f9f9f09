package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static dev.lull.controllers.fleet.api.Manifests.tree;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class NormalizationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          env: [{name: A, value: a}, {name: B, value: b}, {name: A, value: c}] | env: [{name: B, value: b}, {name: A, value: c}]
          env: [{name: A, value: a}, {name: B, value: $(A)/$$(A)}, {name: A, value: $(A):c}] | env: [{name: B, value: a/$$(A)}, {name: A, value: 'a:c'}]
          env: [{name: A, valueFrom: {x: y}}, {name: A, value: $(A)c}] | env: [{name: A_SHADOWED_1, valueFrom: {x: y}}, {name: A, value: $(A_SHADOWED_1)c}]
          env: [{name: B, value: $(A)}, {name: A, value: a}, {name: A, value: c}] | env: [{name: B, value: $(A)}, {name: A, value: c}]
          ports: [{containerPort: 1}, {containerPort: 1, name: a, protocol: TCP}] | ports: [{containerPort: 1, name: a, protocol: TCP}]
          ports: [{containerPort: 1}, {containerPort: 1, protocol: UDP}] | ports: [{containerPort: 1}, {containerPort: 1, protocol: UDP}]
          ports: [{containerPort: 1, name: a}, {containerPort: 1, name: b}] | ports: [{containerPort: 1, name: a}, {containerPort: 1, name: b, protocol: ''}]
          """)
  void aContainerThatRepeatsAKeyKeepsItsMeaning(String typed, String sent) {
    ObjectNode job =
        object(
            "batch/v1 CronJob a",
            "spec: {jobTemplate: {spec: {template: {spec: {initContainers: [{%s}]}}}}}"
                .formatted(typed));
    assertThat(
            Normalization.forApply(Normalization.of(job))
                .at("/spec/jobTemplate/spec/template/spec/initContainers/0"))
        .isEqualTo(tree("{" + sent + "}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          batch/v1 Job | podReplacementPolicy: TerminatingOrFailed | ``
          batch/v1 Job | podReplacementPolicy: Failed, podFailurePolicy: {} | podFailurePolicy: {}
          batch/v1 Job | podReplacementPolicy: Failed | podReplacementPolicy: Failed
          v1 Service | type: ClusterIP, externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true | type: ClusterIP
          v1 Service | type: NodePort, externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true | type: NodePort, externalTrafficPolicy: Cluster
          v1 Service | type: ExternalName, internalTrafficPolicy: Cluster, ipFamilyPolicy: SingleStack | type: ExternalName
          v1 Service | sessionAffinity: None, sessionAffinityConfig: {clientIP: {timeoutSeconds: 10800}} | sessionAffinity: None
          apps/v1 Deployment | strategy: {type: Recreate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}} | strategy: {type: Recreate}
          apps/v1 Deployment | strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}} | strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}
          apps/v1 StatefulSet | updateStrategy: {type: OnDelete, rollingUpdate: {partition: 0}} | updateStrategy: {type: OnDelete}
          v1 Pod | serviceAccountName: new, serviceAccount: old | serviceAccountName: new, serviceAccount: new
          v1 Pod | hostAliases: [{ip: a, hostnames: [b]}, {ip: a, hostnames: [c]}] | hostAliases: [{ip: a, hostnames: [b, c]}]
          v1 Pod | imagePullSecrets: [{name: a}, {}, {name: a}] | imagePullSecrets: [{name: a}]
          example.com/v1 Service | type: '', a: null, nodePort: 0 | type: '', a: null, nodePort: 0
          """)
  void whatOnlyDefaultingSetIsNotSent(String kind, String typed, String sent) {
    assertThat(Normalization.of(object(kind + " a", "spec: {" + typed + "}")).get("spec"))
        .isEqualTo(tree("{" + sent + "}"));
  }
}
