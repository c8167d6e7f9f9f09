package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemberFieldsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ServiceAccount | imagePullSecrets: [{name: new}] | imagePullSecrets: [{name: own}, {name: placed}] | imagePullSecrets: [{name: new}, {name: own}]
          ServiceAccount | '' | imagePullSecrets: [{name: placed}] | imagePullSecrets: []
          Namespace | '' | metadata: {annotations: {openshift.io/sa.scc.uid-range: a, b: c}} | metadata: {annotations: {openshift.io/sa.scc.uid-range: a}}
          Namespace | '' | metadata: {labels: {field.cattle.io/projectId: a, b: c}} | metadata: {labels: {field.cattle.io/projectId: a}}
          PersistentVolumeClaim | spec: {resources: {requests: {storage: 1Gi}}} | spec: {resources: {requests: {storage: 2Gi}}}, status: {capacity: {storage: 2Gi}} | spec: {resources: {requests: {storage: 2Gi}}}
          PersistentVolumeClaim | spec: {resources: {requests: {storage: 3Gi}}} | spec: {resources: {requests: {storage: 2Gi}}}, status: {capacity: {storage: 4Gi}} | spec: {resources: {requests: {storage: 3Gi}}}
          """)
  void anApplyKeepsWhatIsTheMembers(String kind, String wanted, String live, String sent) {
    String identity = "v1 " + kind + " a";
    assertThat(
            MemberFields.keptIn(
                object(identity, wanted), object(identity, live), List.of("placed")))
        .isEqualTo(object(identity, sent));
  }

  @Test
  void anEmptyCertificateIsForTheMemberToFillIn() {
    String secret = "type: kubernetes.io/tls, data: {tls.crt: '', tls.key: '%s'}";
    assertThat(MemberFields.placeholders(object("v1 Secret a", secret.formatted(""))))
        .containsExactly("/data/tls.crt", "/data/tls.key");
    assertThat(MemberFields.placeholders(object("v1 Secret a", secret.formatted("YQ=="))))
        .isEmpty();
  }
}
