package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.ApplyStrategy.Comparison.FullComparison;
import static dev.lull.controllers.fleet.api.ApplyStrategy.Comparison.PartialComparison;
import static dev.lull.controllers.fleet.api.Manifests.object;
import static dev.lull.controllers.fleet.api.Manifests.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.Difference;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class DifferencesTest {
  private static Differences between(
      String kind, String wanted, String live, ApplyStrategy.Comparison how, String... ignored) {
    return Differences.between(
        object(kind + " a", wanted), object(kind + " a", live), how, List.of(ignored));
  }

  private static String paths(Differences differences) {
    return differences.first().stream().map(Difference::path).collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v1 ConfigMap | data: {a/b: x} | data: {a/b: y, c: z} | /data/a~1b | /data/a~1b /data/c
          v1 ConfigMap | data: {value: ""} | '' | /data/value | /data/value
          v1 ConfigMap | data: {divisor: 1k} | data: {divisor: "1000"} | /data/divisor | /data/divisor
          v1 ConfigMap | '' | metadata: {uid: u, labels: {fleet.lull.dev/hub: h, b: c}}, status: {} | '' | /metadata/labels/b
          v1 Pod | env: [{name: a}, {name: b, value: x}] | env: [{name: c}, {name: b, value: y}, {name: a}] | /env /env/1/value | /env /env/1/value /env/0
          v1 Pod | env: [{name: a}] | env: [] | /env/0 | /env/0
          v1 Pod | args: [a] | args: [a, b] | /args/1 | /args/1
          v1 Pod | '' | args: [a] | '' | /args/0
          v1 Pod | limits: {cpu: 0.5, memory: 1Gi} | limits: {cpu: 500m, memory: 1G} | /limits/memory | /limits/memory
          v1 Pod | replicas: 0, automountServiceAccountToken: false | '' | /automountServiceAccountToken /replicas | /automountServiceAccountToken /replicas
          v1 Pod | readOnly: false | readOnly: true, protocol: UDP | /readOnly | /protocol /readOnly
          v1 Service | spec: {ports: [{port: 1}, {port: 2}]} | spec: {clusterIP: x, ports: [{port: 2, nodePort: 9}, {port: 1, protocol: TCP}]} | '' | ''
          rbac.authorization.k8s.io/v1 RoleBinding | subjects: [{name: a}] | subjects: [{name: a}, {name: b}] | /subjects/1 | /subjects/1
          a.io/v1 Widget | size: 1.0, kept: "1", limits: {a: 1k} | size: 1, kept: 1, limits: {a: "1000"} | /kept /limits/a | /kept /limits/a
          a.io/v1 Widget | shape: {a: b} | shape: [a] | /shape | /shape
          """)
  void findsThePaths(String kind, String wanted, String live, String partial, String full) {
    assertThat(paths(between(kind, wanted, live, PartialComparison))).isEqualTo(partial);
    assertThat(paths(between(kind, wanted, live, FullComparison))).isEqualTo(full);
  }

  @Test
  void showsValuesButNeverASecrets() {
    String wanted = "data: {a: x}, metadata: {annotations: {b: 1}}";
    String live = "data: {a: z}";

    assertThat(between("v1 ConfigMap", wanted, live, PartialComparison).first())
        .containsExactly(
            new Difference("/data/a", "x", "z"),
            new Difference("/metadata/annotations/b", "1", null));
    assertThat(between("v1 Secret", wanted, live, FullComparison).first())
        .containsExactly(
            new Difference("/data/a", null, null),
            new Difference("/metadata/annotations/b", null, null));
  }

  @Test
  void anApplyRemovesWhatOnlyLullOwnsAndEveryChangeIsListed() {
    ObjectNode live = object("v1 ConfigMap a", "data: {dropped: a, shared: b, theirs: c}");
    ObjectNode owners =
        tree(
            """
            entries:
            - {manager: lull, operation: Apply, fieldsV1: {'f:data': {'f:dropped': {}, 'f:shared': {}}}}
            - {manager: other, operation: Apply, fieldsV1: {'f:data': {'f:shared': {}, 'f:theirs': {}}}}
            """);
    ObjectNode wanted = object("v1 ConfigMap a");
    for (int key = 0; key < 20; key++) {
      wanted.withObjectProperty("data").put("new" + key, "x");
    }

    assertThat(Differences.ofApply(wanted, live, owners.path("entries"), List.of()))
        .hasSize(21)
        .startsWith(new Difference("/data/dropped", null, "a"));
    assertThat(Differences.ofEdit(wanted, live, List.of())).hasSize(23);
  }

  @Test
  void aFieldThatMembersFillInIsRemovedOnlyIfItCameFromTheHub() {
    ObjectNode owners =
        tree(
            "entries: [{manager: lull, operation: Apply, fieldsV1: {'f:spec': {'f:ingressClassName': {}}}}]");
    ObjectNode wanted = object("networking.k8s.io/v1 Ingress a", "spec: {}");
    ObjectNode live = object("networking.k8s.io/v1 Ingress a", "spec: {ingressClassName: inner}");
    Difference removed = new Difference("/spec/ingressClassName", null, "inner");

    assertThat(Differences.ofApply(wanted, live, owners.path("entries"), List.of()))
        .containsExactly(removed);
    assertThat(Differences.ofEdit(wanted, live, List.of())).containsExactly(removed);
    assertThat(Differences.ofApply(wanted, live, owners.path("none"), List.of())).isEmpty();
  }

  @Test
  void aRemovedItemHasItsPlaceInTheMembersList() {
    ObjectNode owners =
        tree(
            """
            entries:
            - {manager: lull, operation: Apply, fieldsV1: {'f:env': {'k:{"name":"A"}': {'f:name': {}}, 'k:{"name":"Z"}': {'f:name': {}}}}}
            """);
    ObjectNode live = object("v1 Pod a", "env: [{name: Z}, {name: THEIRS}, {name: A}]");

    assertThat(
            Differences.ofApply(
                object("v1 Pod a", "env: [{name: Z}]"), live, owners.path("entries"), List.of()))
        .extracting(Difference::path)
        .containsExactly("/env/2");
  }

  @Test
  void capsTheListAndCutsValuesBetweenCharacters() {
    ObjectNode wanted = object("v1 ConfigMap a");
    for (int index = 0; index < 25; index++) {
      wanted.withObjectProperty("data").put("k" + index, "a" + "🙂".repeat(300));
    }

    Differences differences =
        Differences.between(wanted, object("v1 ConfigMap a"), PartialComparison, List.of());

    assertThat(differences.total()).isEqualTo(25);
    assertThat(differences.first()).hasSize(10);
    assertThat(differences.first().get(0).valueInHub()).isEqualTo("a" + "🙂".repeat(199) + "...");
  }

  @Test
  void ofLongValuesItShowsThePartThatDiffers() {
    ObjectNode wanted = object("v1 ConfigMap a");
    ObjectNode live = object("v1 ConfigMap a");
    wanted.withObjectProperty("data").put("k", "a".repeat(500) + "info" + "z".repeat(500));
    live.withObjectProperty("data").put("k", "a".repeat(500) + "debug" + "z".repeat(500));
    String around = "..." + "a".repeat(80) + "%s" + "z".repeat(80) + "...";

    assertThat(Differences.between(wanted, live, PartialComparison, List.of()).first())
        .containsExactly(
            new Difference("/data/k", around.replace("%s", "info"), around.replace("%s", "debug")));
  }

  @Test
  void skipsIgnoredPathsAndWhatIsBelowThem() {
    Differences differences =
        between(
            "v1 Pod",
            "a: {b: 1}, ab: 1, c: {d: 1}",
            "a: {b: 2, c: 3}, ab: 2",
            FullComparison,
            "/a",
            "/c/d");

    assertThat(paths(differences)).isEqualTo("/ab");
  }
}
