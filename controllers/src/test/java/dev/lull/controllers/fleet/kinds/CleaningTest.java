package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static dev.lull.controllers.fleet.api.Manifests.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.model.Json;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class CleaningTest {
  @Test
  void removesServerMetadataAndMarksAndKeepsEveryOtherValueExactly() {
    ObjectNode hub =
        object(
            "example.com/v1 Service shop/a",
            """
            metadata: {uid: u, resourceVersion: "7", generation: 2, creationTimestamp: t, finalizers: [f],
              managedFields: [{}], ownerReferences: [{}],
              labels: {fleet.lull.dev/hub: h, lull.dev/a: b, identity.lull.dev/use: x, notlull.dev/a: b},
              annotations: {applied.lull.dev/lull: d, deployment.kubernetes.io/revision: "3",
                kubectl.kubernetes.io/last-applied-configuration: "{}"}},
            status: {phase: Up}
            """);
    String spec = "{\"clusterIP\":\"1\",\"n\":9007199254740993,\"f\":1.10,\"e\":{},\"z\":null}";
    hub.set("spec", Json.object(spec));
    ObjectNode before = hub.deepCopy();

    ObjectNode clean = Cleaning.clean(hub);

    assertThat(hub).isEqualTo(before);
    assertThat(clean.remove("spec")).hasToString(spec);
    assertThat(clean)
        .isEqualTo(
            object(
                "example.com/v1 Service shop/a",
                "metadata: {labels: {identity.lull.dev/use: x, notlull.dev/a: b}}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v1 Namespace | metadata: {labels: {kubernetes.io/metadata.name: a}}, spec: {finalizers: [kubernetes]} | ''
          v1 Namespace | metadata: {labels: {olm.operatorgroup.uid/a: b}, annotations: {openshift.io/sa.scc.uid-range: a, openshift.io/description: b}} | metadata: {annotations: {openshift.io/description: b}}
          v1 Secret | type: kubernetes.io/service-account-token, data: {token: a, ca.crt: b, own: c} | type: kubernetes.io/service-account-token, data: {own: c}
          v1 ConfigMap | metadata: {labels: {config.openshift.io/inject-trusted-cabundle: a}}, data: {ca-bundle.crt: b} | metadata: {labels: {config.openshift.io/inject-trusted-cabundle: a}}
          v1 ServiceAccount | secrets: [{name: a-token-x7k2p}, {name: mine}] | secrets: [{name: mine}]
          rbac.authorization.k8s.io/v1 ClusterRole | aggregationRule: {}, rules: [{}] | aggregationRule: {}
          rbac.authorization.k8s.io/v1 ClusterRole | rules: [{}] | rules: [{}]
          v1 PersistentVolumeClaim | metadata: {annotations: {pv.kubernetes.io/bound-by-controller: y}}, spec: {volumeName: v} | spec: {}
          v1 PersistentVolumeClaim | metadata: {annotations: {pv.kubernetes.io/bind-completed: y}}, spec: {volumeName: v} | spec: {volumeName: v}
          v1 PersistentVolume | metadata: {annotations: {pv.kubernetes.io/bound-by-controller: y}}, spec: {claimRef: {name: c}} | spec: {}
          v1 PersistentVolume | spec: {claimRef: {name: c, uid: u, resourceVersion: r}} | spec: {claimRef: {name: c}}
          batch/v1 Job | spec: {manualSelector: true, selector: {a: b}, ttlSecondsAfterFinished: 1} | spec: {manualSelector: true, selector: {a: b}}
          batch/v1 CronJob | spec: {jobTemplate: {metadata: {creationTimestamp: null}, spec: {ttlSecondsAfterFinished: 1}}} | spec: {jobTemplate: {spec: {ttlSecondsAfterFinished: 1}}}
          apps/v1 StatefulSet | spec: {volumeClaimTemplates: [{spec: {}, status: {phase: Pending}}]} | spec: {volumeClaimTemplates: [{spec: {}}]}
          apiregistration.k8s.io/v1 APIService | metadata: {annotations: {cert-manager.io/inject-ca-from: c}}, spec: {caBundle: x} | metadata: {annotations: {cert-manager.io/inject-ca-from: c}}, spec: {}
          apiregistration.k8s.io/v1 APIService | spec: {caBundle: x} | spec: {caBundle: x}
          """)
  void removesWhatTheHubGeneratedForAKind(String kind, String hub, String sent) {
    assertThat(Cleaning.clean(object(kind + " a", hub))).isEqualTo(object(kind + " a", sent));
  }

  @Test
  void tellsAnInjectedClassFromAChosenOne() {
    String claim =
        "metadata: {managedFields: [{manager: %s, fieldsV1: {'f:spec': {%s}}}]}, spec: {storageClassName: fast}";

    assertThat(
            Stream.of(
                    claim.formatted("kubectl", "'f:storageClassName': {}"),
                    claim.formatted("kubectl", ""),
                    claim.formatted("kube-controller-manager", "'f:storageClassName': {}"))
                .map(
                    fields ->
                        Cleaning.clean(object("v1 PersistentVolumeClaim a", fields)).get("spec")))
        .containsExactly(tree("storageClassName: fast"), tree("{}"), tree("{}"));
  }
}
