package dev.lull.controllers.fleet.source;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static dev.lull.controllers.fleet.api.Manifests.placement;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a placement may want, of which all or one kind cannot be read. */
class ReachTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shop/p | kind: ConfigMap | all | a b
          shop/p | kind: ConfigMap, name: a | all | a
          shop/p | kind: ConfigMap, labelSelector: {matchLabels: {x: z}} | all | a b
          shop/p | kind: ConfigMap | Secret | ''
          shop/p | kind: Namespace | all | ''
          shop/p | group: fleet.lull.dev, kind: ResourceEnvelope | all | a b key
          p | kind: Namespace, name: shop | all | shop a b key
          p | kind: Namespace, name: shop | Secret | key
          p | kind: Namespace, name: shop | ResourceEnvelope | a b key
          p | kind: Namespace, name: shop, selectionScope: NamespaceOnly | all | shop
          p | kind: Namespace, name: shop, selectionScope: NamespaceWithResourceSelectors}, {version: v1, kind: Secret | all | shop key
          p | kind: Namespace, labelSelector: {matchLabels: {x: z}} | all | shop a b key c
          p | group: fleet.lull.dev, kind: ClusterResourceEnvelope | all | shop a b key c
          """)
  void itIsWhatTheSelectorsCouldFindAmongTheUnread(
      String key, String terms, String unread, String names) {
    Placement placement = placement(key, "resourceSelectors: [{version: v1, " + terms + "}]");
    Reach reach = new Reach(placement.key().namespace(), placement.spec().resourceSelectors());

    assertThat(
            Stream.of(
                    "Namespace shop",
                    "ConfigMap shop/a",
                    "ConfigMap shop/b",
                    "Secret shop/key",
                    "ConfigMap blog/c")
                .map(identity -> ObjectId.of(object("v1 " + identity)))
                .filter(
                    id -> reach.covers(id, it -> unread.equals("all") || unread.equals(it.kind())))
                .map(ObjectId::name)
                .collect(Collectors.joining(" ")))
        .isEqualTo(names);
  }
}
