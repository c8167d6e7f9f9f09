package dev.lull.controllers.fleet.bundle;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class BundleObjectsTest {
  private static final ObjectNode DEFINITION =
      object(
          "apiextensions.k8s.io/v1 CustomResourceDefinition zones.a.example",
          "spec: {group: a.example, scope: Cluster, names: {kind: Zone}}");

  private final List<String> warnings = new ArrayList<>();

  private List<Item> stored = List.of();

  private List<Item> bundle(ObjectNode... objects) {
    List<BundleRequest.Document> documents = new ArrayList<>();
    for (ObjectNode object : objects) {
      documents.add(new BundleRequest.Document("document " + (documents.size() + 1), object));
    }
    BundleRequest request =
        new BundleRequest(
            "shop", documents, "shop", false, Set.of("Region"), Optional.empty(), Optional.empty());
    KindScopes scopes = new KindScopes(request);
    scopes.learnFrom(
        Stream.of(
                "v1 ConfigMap a/a",
                "v1 Secret a/a",
                "v1 Pod a/a",
                "batch/v1 Job a/a",
                "apiextensions.k8s.io/v1 CustomResourceDefinition a")
            .map(known -> Item.of(object(known)))
            .toList());
    return BundleObjects.of(
        request, "shop", stored, scopes, FleetSettings.defaults("lull-system"), warnings::add);
  }

  @Test
  void anObjectGetsANamespaceOnlyIfItsKindHasOne() {
    assertThat(
            bundle(
                DEFINITION,
                object("v1 ConfigMap plain"),
                object("v1 ConfigMap kube-system/own"),
                object("a.example/v1 Zone shop/stray"),
                object("a.example/v1 Region eu"),
                object("a.example/v1 Unknown blog/x")))
        .map(Item::toString)
        .containsExactlyInAnyOrder(
            "CustomResourceDefinition zones.a.example",
            "ConfigMap shop/plain",
            "ConfigMap kube-system/own",
            "Zone stray",
            "Region eu",
            "Unknown blog/x");
    assertThat(warnings)
        .singleElement()
        .asString()
        .startsWith("document 6: no cluster is known to serve");
  }

  @Test
  void aNamespaceThatWasAddedStaysWhileObjectsAreInIt() {
    stored = List.of(Item.of(object("v1 Namespace shop")), Item.of(object("v1 Namespace blog")));
    assertThat(bundle(object("v1 ConfigMap a")))
        .map(Item::toString)
        .containsExactly("Namespace shop", "ConfigMap shop/a");
  }

  @Test
  void neitherOrderNorRepeatsMakeAnotherBundle() {
    ObjectNode config = object("v1 ConfigMap a", "data: {x: '1', y: '2'}");
    assertThat(bundle(config, DEFINITION))
        .isEqualTo(
            bundle(DEFINITION, config, object("v1 ConfigMap shop/a", "data: {y: '2', x: '1'}")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "test | false",
        "test-success | false",
        "post-install, test | true",
        "pre-upgrade | true"
      })
  void onlyTestHooksAreLeftOutAndTheCommandSaysSo(String hook, boolean kept) {
    List<Item> items =
        bundle(
            DEFINITION,
            object(
                "batch/v1 Job check", "metadata: {annotations: {helm.sh/hook: '" + hook + "'}}"));
    assertThat(items).hasSize(kept ? 2 : 1);
    assertThat(warnings)
        .isEqualTo(kept ? List.of() : List.of("Job check is left out: it is a Helm test hook"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v1 ConfigMap a | data: {x: other} | ConfigMap shop/a is also at document 1
          v1 Secret a | data: {key: 'hunter2!'} | data.key must be base64
          v1 Secret a | data: {key: hunter2} | data.key must be base64
          v1 ConfigMap Shop/a | '' | metadata.namespace must be
          v1 Namespace Shop | '' | metadata.name must be
          apps/v1 Deploymnt shop/a | '' | has a kind Deploymnt in apps/v1
          v1 ConfigMap .. | '' | metadata.name must be
          apps/v1/x Deployment a | '' | apiVersion must be
          a.example/v1 Unknown a | '' | or --cluster-scoped Unknown
          fleet.lull.dev/v1 ResourceOverride shop/a | '' | belongs on the hub
          """)
  void aFaultNamesItsDocumentAndFieldAndNoValue(String identity, String fields, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bundle(object("v1 ConfigMap a"), object(identity, fields)))
        .withMessageStartingWith("document 2: ")
        .withMessageContaining(message)
        .withMessageNotContaining("hunter2");
  }

  @Test
  void inputWithNothingToPlaceIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(this::bundle)
        .withMessageContaining("holds no object");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> bundle(object("v1 Pod check", "metadata: {annotations: {helm.sh/hook: test}}")))
        .withMessageContaining("nothing but test hooks");
  }
}
