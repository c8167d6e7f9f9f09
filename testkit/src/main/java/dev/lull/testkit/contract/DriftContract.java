package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Apply tells what others have changed from what the server rewrites. */
abstract class DriftContract extends Scenario {
  static final String DEPLOYMENT =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {}, finalizers: [contract.lull.dev/keep]}
      spec:
        replicas: 2
        paused: false
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, creationTimestamp: null}
          spec:
            tolerations: []
            imagePullSecrets: []
            volumes: [{name: scratch, emptyDir: {}}]
            containers:
            - name: web
              image: web:1
              args: [a, b]
              env: [{name: EMPTY, value: ""}]
              ports: [{containerPort: 80}]
              resources: {requests: {cpu: 1000m}, limits: {}}
            - {name: side, image: side, resources: {claims: []}}
      status: {replicas: 9}
      """;

  private Source<RawObject> sourceOf(ObjectNode manifest) {
    return Source.of(
            Kind.of(manifest.path("apiVersion").asString(), manifest.path("kind").asString()))
        .inNamespace(namespace);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        DEPLOYMENT,
        "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: plain}}",
        "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {ports: [{port: 80}], type: NodePort}}",
        "{apiVersion: contract.lull.dev/v1, kind: Widget, metadata: {name: w}, spec: {a: 1.0, b: [], c: {}, d: [{e: 1}]}}",
        "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: n1}, spec: {podSelector: {matchLabels: {}}}}"
      })
  void whatTheServerRewritesCostsOneWriteEvenAcrossRestarts(String yaml) throws Exception {
    ObjectNode intent = manifest(yaml);
    for (int process = 0; process < 2; process++) {
      try (Manager manager = builder().start()) {
        synced(manager, sourceOf(intent), Listener.NONE);
        manager.cluster().apply(intent);
        manager.cluster().apply(intent);
      }
    }
    assertThat(audit.requests())
        .noneMatch(request -> request.verb().equals("get") && !request.name().isEmpty());
    ready(builder()).cluster().apply(intent); // With no cache, it reads instead.
    assertThat(audit.writes()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: replace, path: /spec/replicas, value: 5}",
        "{op: replace, path: /spec/template/spec/containers/0/image, value: x}",
        "{op: add, path: /spec/template/spec/containers/0/args/-, value: c}",
        "{op: remove, path: /spec/template/spec/containers/0/ports/0}",
        "{op: remove, path: /spec/template/spec/containers/0/resources/requests/cpu}",
        "{op: remove, path: /spec/template/spec/volumes}",
        "{op: remove, path: /metadata/finalizers/0}"
      })
  void driftIsRepaired(String edit) throws Exception {
    assertRepairedOnce(DEPLOYMENT, edit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          contract.lull.dev/v1 | Widget | {a: 1, b: {c: 1}} | {op: add, path: /spec, value: {a: 2, b: {c: 2}}}
          contract.lull.dev/v1 | Widget | {a: 1, b: {c: 1}} | {op: add, path: /spec/b/c, value: 2}
          contract.lull.dev/v1 | Widget | {a: 1, b: {c: 1}} | {op: remove, path: /spec/b/c}
          contract.lull.dev/v1 | Widget | {a: 1, b: {c: 1}} | {op: add, path: /spec, value: {}}
          contract.lull.dev/v1 | Widget | {a: 1, b: {c: 1}} | {op: add, path: /spec/b, value: null}
          networking.k8s.io/v1 | NetworkPolicy | {ingress: []} | {op: add, path: /spec/ingress, value: [{}]}
          networking.k8s.io/v1 | NetworkPolicy | {podSelector: {matchExpressions: []}} | {op: add, path: /spec/podSelector/matchLabels, value: {a: b}}
          v1 | Service | {ports: [{name: t, port: 53}, {name: u, port: 53, protocol: UDP}]} | {op: remove, path: /spec/ports/0}
          """)
  void driftThatLeavesLittleTraceInTheFieldSetIsRepairedOnce(
      String apiVersion, String kind, String spec, String edit) throws Exception {
    assertRepairedOnce(
        "{apiVersion: %s, kind: %s, metadata: {name: edited}, spec: %s}"
            .formatted(apiVersion, kind, spec),
        edit);
  }

  @Test
  void theRulesOfAnAggregatedRoleAreLeftToTheCluster() throws Exception {
    ObjectNode intent =
        new YAMLMapper()
            .readValue(
                """
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: %s}
                aggregationRule: {clusterRoleSelectors: [{matchLabels: {part: of}}]}
                rules: []
                """
                    .formatted(namespace),
                ObjectNode.class);
    Cluster cluster = ready(builder()).cluster();
    admin.patch(
        admin.path(cluster.apply(intent)),
        "rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]");
    assertThat(cluster.apply(intent).path("rules").size()).isEqualTo(1);
  }

  @Test
  void anEditThroughTheScaleSubresourceIsDrift() throws Exception {
    admin.apply(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: pools.scale.lull.dev}
        spec:
          group: scale.lull.dev
          scope: Namespaced
          names: {kind: Pool, plural: pools}
          versions:
          - name: v1
            served: true
            storage: true
            subresources:
              scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
        """);
    ObjectNode intent =
        manifest(
            "{apiVersion: scale.lull.dev/v1, kind: Pool, metadata: {name: p}, spec: {replicas: 1}}");
    Cluster cluster = ready(builder()).cluster();
    admin.patch(admin.path(cluster.apply(intent)) + "/scale", "spec: {replicas: 5}");
    assertThat(cluster.apply(intent).at("/spec/replicas").asInt()).isEqualTo(1);
  }

  private void assertRepairedOnce(String yaml, String edit) throws Exception {
    ObjectNode intent = manifest(yaml);
    Cluster cluster = ready(builder()).cluster();
    ObjectNode applied = cluster.apply(intent);
    admin.request(
        "PATCH",
        admin.path(applied),
        Map.of("Content-Type", "application/json-patch+json"),
        "[" + new YAMLMapper().readTree(edit) + "]");
    cluster.apply(intent);
    assertThat(cluster.apply(intent).path("spec")).isEqualTo(applied.path("spec"));
    assertThat(audit.writes()).hasSize(2);
  }
}
