package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ObjectId;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExclusionsTest {
  /** Status names an object unless it was generated. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          placed    | v1 Secret ci | type: kubernetes.io/service-account-token
          placed    | v1 Secret ci-token-admin | type: kubernetes.io/service-account-token
          generated | v1 Secret ci-token-x7k2p | type: kubernetes.io/service-account-token
          placed    | v1 Secret ci-token-x7k2p | type: Opaque
          generated | v1 Secret ci-dockercfg-x7k2p | metadata: {annotations: {kubernetes.io/service-account.name: ci}}
          generated | v1 Secret tls | metadata: {annotations: {service.beta.openshift.io/originating-service-name: a}}
          named     | v1 Secret sh.helm.release.v1.a.v1 | type: helm.sh/release.v1
          named     | v1 ConfigMap sh.helm.release.v1.a.v1 | metadata: {labels: {owner: helm}}, data: {release: a}
          placed    | v1 ConfigMap a | metadata: {labels: {owner: helm}}
          generated | v1 ConfigMap istio-ca-root-cert | ''
          generated | v1 ConfigMap openshift-service-ca.crt | ''
          generated | v1 ServiceAccount default | ''
          named     | v1 ServiceAccount default | imagePullSecrets: [{name: registry}]
          placed    | v1 ServiceAccount builder | ''
          generated | v1 ServiceAccount builder | imagePullSecrets: [{name: builder-dockercfg-x7k2p}]
          generated | rbac.authorization.k8s.io/v1 RoleBinding system:image-pullers | ''
          generated | v1 PersistentVolumeClaim data-db-0 | metadata: {managedFields: [{manager: kube-controller-manager, fieldsV1: {"f:spec": {"f:accessModes": {}}}}]}
          placed    | v1 PersistentVolumeClaim data | metadata: {managedFields: [{manager: kube-controller-manager, fieldsV1: {"f:spec": {"f:volumeName": {}}}}]}
          named     | v1 Namespace kube-system | ''
          """)
  void anObjectIsPlacedOrNamedUnlessEachClusterMakesItsOwn(
      String fate, String identity, String fields) {
    assertThat(
            Exclusions.defaults("lull-system")
                .ofObject(object(identity, fields))
                .map(reason -> Exclusions.isGenerated(reason) ? "generated" : "named")
                .orElse("placed"))
        .isEqualTo(fate);
  }

  @ParameterizedTest
  @CsvSource({
    "data-db-0, true",
    "data-db-12, true",
    "data-db, false",
    "data-db-old, false",
    "logs-db-0, false"
  })
  void aStatefulSetsClaimsAreKnownByTheirNames(String claim, boolean generated) {
    String templates = "spec: {volumeClaimTemplates: [{metadata: {name: data}}]}";
    assertThat(Exclusions.isClaimOf(object("apps/v1 StatefulSet db", templates), claim))
        .isEqualTo(generated);
  }

  @ParameterizedTest
  @CsvSource({
    "v1 ConfigMap kube-system/a, false",
    "v1 ConfigMap default/a, false",
    "v1 ConfigMap lull-system/a, false",
    "v1 ConfigMap vault-1/a, true",
    "v1 Namespace vault-1, true",
    "v1 Secret shop/a, true"
  })
  void onlyTheConfigurationClosesANamespaceOfAMember(String identity, boolean denied) {
    Exclusions exclusions =
        new Exclusions("lull-system", Set.of("Secret"), Set.of(), Set.of("vault-*"));
    assertThat(exclusions.denial(ObjectId.of(object(identity))).isPresent()).isEqualTo(denied);
  }
}
