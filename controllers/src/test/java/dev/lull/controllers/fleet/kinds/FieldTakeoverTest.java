package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class FieldTakeoverTest {
  /** Lull has applied the keys kept and dropped, and now leaves out the second. */
  @ParameterizedTest
  @CsvSource({
    "kubectl-client-side-apply, Update, CONFLICTS, f:kept f:dropped f:extra",
    "kubectl-client-side-apply, Update, SHARED, f:extra",
    "kubectl-client-side-apply, Update, ALL, ''",
    "kubectl, Apply, SHARED, f:extra",
    "kubectl-edit, Update, SHARED, f:extra",
    "deploy-script, Update, SHARED, f:extra",
    "injector, Update, ALL, f:extra",
    "operator, Apply, ALL, f:kept f:dropped f:extra"
  })
  void anEarlierManagerKeeps(
      String manager, String operation, FieldTakeover.Extent extent, String kept) {
    ObjectNode live =
        object(
            "v1 ConfigMap a",
            """
            data: {kept: a, dropped: b, extra: c},
            metadata: {managedFields: [
              {manager: lull, operation: Apply, apiVersion: v1, fieldsV1: {'f:data': {'f:kept': {}, 'f:dropped': {}}}},
              {manager: %s, operation: %s, apiVersion: v1, fieldsV1: {'f:data': {'f:kept': {}, 'f:dropped': {}, 'f:extra': {}}}}]}
            """
                .formatted(manager, operation));

    JsonNode entries =
        FieldTakeover.rewrite(
                object("v1 ConfigMap a", "data: {kept: a}"), live, extent, /* force= */ true)
            .map(JsonNode.class::cast)
            .orElse(live.at("/metadata/managedFields"));

    assertThat(String.join(" ", entries.at("/1/fieldsV1/f:data").propertyNames())).isEqualTo(kept);
    assertThat(entries.at("/0/fieldsV1/f:data").has("f:extra")).isEqualTo(kept.isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps/v1 Deployment | strategy: {type: Recreate} | strategy: {type: RollingUpdate, rollingUpdate: {}} | f:strategy f:rollingUpdate
          apps/v1 Deployment | strategy: {type: RollingUpdate} | strategy: {type: RollingUpdate, rollingUpdate: {}} | ''
          v1 Service | ports: [{port: 80}] | ports: [{port: 81, protocol: TCP}] | f:ports k:{"port":81,"protocol":"TCP"}
          v1 Service | ports: [{port: 80, name: a}] | ports: [{port: 81, protocol: TCP, name: a}] | f:ports k:{"port":81,"protocol":"TCP"}
          v1 Service | ports: [{port: 80, name: a}] | ports: [{port: 81, protocol: TCP, name: b}] | ''
          v1 Pod | volumes: [{name: v, secret: {}}] | volumes: [{name: v, emptyDir: {}}] | f:volumes k:{"name":"v"} f:emptyDir
          v1 Pod | containers: [{name: c, env: [{name: A, value: a}]}] | containers: [{name: c, env: [{name: A, valueFrom: {}}]}] | f:containers k:{"name":"c"} f:env k:{"name":"A"} f:valueFrom
          v1 Pod | containers: [{name: c, livenessProbe: {exec: {}}}] | containers: [{name: c, livenessProbe: {grpc: {}}}] | f:containers k:{"name":"c"} f:livenessProbe f:grpc
          policy/v1 PodDisruptionBudget | minAvailable: 1 | maxUnavailable: 1 | f:maxUnavailable
          example.com/v1 Widget | value: a | valueFrom: b | ''
          """)
  void whatCannotStandBesideTheWantedFieldsIsFound(
      String kind, String wanted, String live, String path) {
    assertThat(
            Conflicts.between(
                    object(kind + " a", "spec: {" + wanted + "}"),
                    object(kind + " a", "spec: {" + live + "}"))
                .stream()
                .flatMap(steps -> steps.stream().skip(1))
                .collect(Collectors.joining(" ")))
        .isEqualTo(path);
  }
}
