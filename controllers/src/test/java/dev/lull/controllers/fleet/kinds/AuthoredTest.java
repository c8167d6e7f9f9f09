package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ObjectId;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class AuthoredTest {
  private static final Exclusions EXCLUSIONS =
      new Exclusions(
          "lull-system", Set.of("Lease.coordination.k8s.io"), Set.of(), Set.of("vault*"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v1 ConfigMap kube-system/a | '' | ''
          v1 ConfigMap default/a | '' | ''
          v1 ConfigMap lull-system/a | '' | ''
          v1 Namespace kube-flannel | '' | ''
          v1 ServiceAccount shop/default | '' | ''
          v1 Pod shop/a | '' | ''
          v1 ServiceAccount shop/default | metadata: {uid: u} | each cluster generates its own
          v1 ConfigMap vault-1/a | '' | the agent's configuration denies the namespace vault-1
          coordination.k8s.io/v1 Lease shop/a | '' | the agent's configuration denies the kind
          v1 Node a | '' | objects of the kind belong to one cluster
          """)
  void whatAUserWroteIsPlacedUnlessItIsDenied(String identity, String fields, String reason) {
    assertThat(Authored.exclusion(object(identity, fields), EXCLUSIONS).orElse(""))
        .isEqualTo(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "shop/data-db-0, 'metadata: {uid: u}', true",
    "shop/data-db-0, '', false",
    "shop/uploads, 'metadata: {uid: u}', false",
    "blog/data-db-0, 'metadata: {uid: u}', false"
  })
  void anExportedClaimIsLeftToItsStatefulSet(String claim, String fields, boolean leftOut) {
    List<ObjectNode> bundle =
        List.of(
            object("v1 PersistentVolumeClaim " + claim, fields),
            object(
                "apps/v1 StatefulSet shop/db",
                "spec: {volumeClaimTemplates: [{metadata: {name: data}}]}"));
    assertThat(Authored.exclusions(bundle, EXCLUSIONS).keySet())
        .isEqualTo(leftOut ? Set.of(ObjectId.of(bundle.get(0))) : Set.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v1 Service a/a | spec: {clusterIP: 127.1.0.9, ports: [{port: 80, nodePort: 30080}]} |
          v1 ServiceAccount a/a | secrets: [{name: a-token-admin}] |
          v1 Namespace a | metadata: {annotations: {field.cattle.io/projectId: p}} |
          a.example/v1 Widget a/a | spec: {limit: null} |
          v1 Service a/a | metadata: {uid: u}, spec: {clusterIP: 127.1.0.9, type: ClusterIP} | spec: {type: ClusterIP}
          v1 Service a/a | metadata: {uid: u, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"clusterIP": "", "ipFamilies": ["IPv6"], "ports": [{"nodePort": 30080}, {}]}}'}}, spec: {clusterIP: 127.1.0.9, ipFamilies: [IPv6], ports: [{port: 80, nodePort: 30080}, {port: 81, nodePort: 31234}]} | spec: {ipFamilies: [IPv6], ports: [{port: 80, nodePort: 30080}, {port: 81}]}
          v1 Service a/a | metadata: {uid: u, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{'}}, spec: {ports: [{port: 80, nodePort: 30080}]} | spec: {ports: [{port: 80}]}
          batch/v1 Job a/a | spec: {ttlSecondsAfterFinished: 0, parallelism: 1} | spec: {parallelism: 1}
          v1 Secret a/a | data: null, stringData: {a: b, c: null} | data: {a: Yg==, c: ""}
          """)
  void cleaningKeepsWhatTheAuthorChose(String identity, String fields, String changed) {
    ObjectNode cleaned = Authored.clean(object(identity, fields));
    assertThat(cleaned).isEqualTo(object(identity, changed == null ? fields : changed));
  }
}
