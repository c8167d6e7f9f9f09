package dev.lull.controllers.fleet;

import static dev.lull.controllers.fleet.Waiting.eventually;
import static dev.lull.controllers.fleet.api.Manifests.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.lull.testkit.AuditLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Bundles with the traits and the size of published ones. */
@Tag("long")
class RealisticBundleTest extends BundleScenario {
  /** What a cluster or an installer sets for itself, and the TTL, which Lull does not send. */
  private static final Set<String> NOT_COMPARED =
      Set.of(
          "uid",
          "resourceVersion",
          "generation",
          "creationTimestamp",
          "managedFields",
          "status",
          "clusterIP",
          "clusterIPs",
          "controller-uid",
          "batch.kubernetes.io/controller-uid",
          "kubectl.kubernetes.io/last-applied-configuration",
          "ttlSecondsAfterFinished");

  @TempDir Path folder;

  private List<String> gateway(String tag) throws IOException {
    String text = Resources.toString(Resources.getResource(getClass(), "gateway.yaml"), UTF_8);
    return Splitter.on("\n---\n").splitToList(text.replace("$NS", namespace).replace("$TAG", tag));
  }

  private void kubectl(String verb, List<String> manifests) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("bundle.yaml"),
            manifests.stream().collect(joining("\n---\n", "---\n", "")));
    north.cluster().kubectl(verb, "--wait=false", "-f", file.toString());
  }

  private String path(String manifest) {
    return north.admin().path(tree(manifest));
  }

  private static JsonNode comparable(JsonNode node) {
    node.forEach(RealisticBundleTest::comparable);
    if (node instanceof ObjectNode object) {
      List.copyOf(object.propertyNames()).stream()
          .filter(
              key ->
                  NOT_COMPARED.contains(key)
                      || key.contains("lull.dev/")
                      || (Set.of("labels", "annotations").contains(key)
                          && object.path(key).isEmpty()))
          .forEach(object::remove);
    }
    return node;
  }

  private void assertEastEqualsNorth(List<String> manifests) {
    placed.awaitMember(east, "Applied", "");
    eventually(
        () ->
            assertThat(manifests)
                .map(this::path)
                .allSatisfy(
                    path ->
                        assertThat(east.admin().find(path).map(RealisticBundleTest::comparable))
                            .contains(comparable(north.admin().get(path)))));
  }

  @Test
  void aMemberGetsWhatKubectlGivesAClusterAndIsLeftWithNothing()
      throws IOException, InterruptedException {
    hub.apply(placed.kind(), namespace, "spec: {" + ON_EAST + "}");
    List<String> second = gateway("two");
    List<String> first = new ArrayList<>(gateway("one"));
    String dropped =
        "{apiVersion: v1, kind: Pod, metadata: {name: old, namespace: %s}, spec: {containers: [{name: a, image: a}]}}"
            .formatted(namespace);
    first.add(dropped);
    kubectl("apply", first);
    try {
      apply(first.toArray(String[]::new));
      assertEastEqualsNorth(first);
      assertThat(first.subList(1, first.size()))
          .allMatch(each -> hub.admin().find(path(each)).isEmpty());

      String webhook =
          "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/" + namespace;
      for (Side side : List.of(east, north)) {
        side.cluster()
            .kubectl(
                "patch",
                "validatingwebhookconfiguration",
                namespace,
                "--type=json",
                "-p",
                "[{\"op\": \"add\", \"path\": \"/webhooks/0/clientConfig/caBundle\", \"value\": \"Y2E=\"}]");
      }
      // kubectl can neither prune nor change a Job.
      north.cluster().kubectl("delete", "-n", namespace, "pod/old", "job/certificates");
      kubectl("apply", second);
      apply(second.toArray(String[]::new));
      assertEastEqualsNorth(second);
      east.awaitAbsent("Pod", "old");
      assertThat(east.admin().get(webhook).at("/webhooks/0/clientConfig/caBundle").asString())
          .isEqualTo("Y2E=");
    } finally {
      kubectl("delete", second);
    }

    placed.deleteAndWait();
    assertThat(second.subList(1, second.size()))
        .allMatch(each -> east.admin().find(path(each)).isEmpty());
    // No controller manager runs here to finish the deletion.
    assertThat(east.text("Namespace", namespace, "/status/phase")).isEqualTo("Terminating");
    eventually(() -> assertThat(bundleSecrets()).isEmpty());
  }

  /** About 1 MB, of text that hardly compresses. */
  private String definition(int number) {
    String fields =
        IntStream.range(0, 240)
            .mapToObj(
                field ->
                    "f%s: {type: string, description: x%s}"
                        .formatted(
                            field,
                            IntStream.range(0, 64)
                                .mapToObj(
                                    part ->
                                        Hashing.sha256()
                                            .hashString(number + " " + field + " " + part, UTF_8)
                                            .toString())
                                .collect(joining())))
            .collect(joining(", "));
    return """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: big%1$ss.$NS.example.com},
         spec: {group: $NS.example.com, scope: Namespaced, names: {kind: Big%1$s, plural: big%1$ss}, versions: [
           {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {%2$s}}}}]}}
        """
        .formatted(number, fields);
  }

  @Test
  @Tag("long")
  void sixDefinitionsOfAMegabyteArriveAndAreNotWrittenAgain() throws InterruptedException {
    hub.apply(placed.kind(), namespace, "spec: {" + ON_EAST + "}");
    String[] bundle =
        Stream.concat(
                IntStream.range(0, 6).mapToObj(this::definition),
                Stream.of(
                    "{apiVersion: $NS.example.com/v1, kind: Big5, metadata: {name: a}, f239: last}"))
            .toArray(String[]::new);
    assertThat(String.join("", bundle).length()).isGreaterThan(5_900_000);

    apply(bundle);
    placed.awaitReady();
    assertThat(
            east.admin()
                .get("/apis/%1$s.example.com/v1/namespaces/%1$s/big5s/a".formatted(namespace))
                .path("f239")
                .asString())
        .isEqualTo("last");

    awaitRest();
    List<AuditLog> logs = markAll();
    assertThat(apply(bundle).written()).isFalse();
    logs.forEach(AuditLog::assertNoWrites);
  }
}
