package dev.lull.controllers.fleet.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class OccupantsTest {
  private static ObjectNode object(String kind, String metadata) {
    return YAMLMapper.shared()
        .readValue(
            "{apiVersion: v1, kind: %s, metadata: {%s}}".formatted(kind, metadata),
            ObjectNode.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ServiceAccount | name: default                                                     | true
      ServiceAccount | name: default, annotations: {role: admin}                         | true
      ServiceAccount | name: builder                                                     | false
      ConfigMap      | name: kube-root-ca.crt                                            | true
      ConfigMap      | name: default                                                     | false
      Secret         | name: kube-root-ca.crt                                            | false
      Secret         | name: default-token-x7k2p, annotations: {kubernetes.io/service-account.name: default} | true
      Secret         | name: sh.helm.release.v1.a.v1, labels: {owner: helm}              | false
      Endpoints      | name: a, labels: {endpoints.kubernetes.io/managed-by: endpoint-controller} | true
      Endpoints      | name: a, labels: {fleet.lull.dev/hub: a}                          | true
      Endpoints      | name: a                                                           | false
      PersistentVolumeClaim | name: data-db-0, labels: {fleet.lull.dev/hub: a}           | false
      """)
  void whatAClusterMakesByItself(String kind, String metadata, boolean generated) {
    assertThat(Occupants.isGenerated(object(kind, metadata))).isEqualTo(generated);
  }

  /** Each owner's name is its UID too. */
  @ParameterizedTest
  @CsvSource({
    "'', false",
    "gone, true",
    "replaced, true",
    "terminating, true",
    "deleted, true",
    "garbage, true",
    "gone terminating, true",
    "alive, false",
    "gone alive, false",
    "ownedByAlive, false",
    "orphaning, false",
    "cycle, false"
  })
  void anObjectGoesOnlyIfAllItsOwnersDo(String owners, boolean going) {
    String deleting = ", deletionTimestamp: '2030-01-01T00:00:00Z'";
    Map<String, String> live =
        Map.of(
            "replaced", "uid: another",
            "terminating", "uid: terminating" + deleting,
            "deleted", "uid: deleted",
            "garbage", "uid: garbage, " + ownedBy("gone"),
            "alive", "uid: alive",
            "ownedByAlive", "uid: ownedByAlive, " + ownedBy("alive"),
            "orphaning", "uid: orphaning, finalizers: [orphan]" + deleting,
            "cycle", "uid: cycle, " + ownedBy("cycle"));
    Occupants occupants =
        new Occupants(
            Set.of("deleted"),
            (reference, namespace) ->
                Optional.ofNullable(live.get(reference.path("name").asString()))
                    .map(metadata -> object("ConfigMap", metadata)));

    assertThat(occupants.isGoing(object("Pod", "name: a, " + ownedBy(owners)))).isEqualTo(going);
  }

  private static String ownedBy(String owners) {
    return "ownerReferences: [%s]".formatted(owners.replaceAll("\\w+", "{name: $0, uid: $0},"));
  }
}
