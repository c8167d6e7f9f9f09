package dev.lull.server;

import static dev.lull.server.Yaml.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Metadata;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1Pod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class MutationTest {
  @ApiKind(group = "example.com", version = "v1")
  record Thing(
      Metadata metadata, int size, boolean on, double ratio, Instant at, List<Item> items) {
    Thing withItems(List<Item> others) {
      return new Thing(metadata, size, on, ratio, at, others);
    }
  }

  record Item(String name, String image, int port) {}

  @ApiKind(group = "example.com", version = "v1")
  record Bag(Metadata metadata, Set<Item> items) {}

  private static final String THING =
      """
      metadata: {generateName: a-, managedFields: [{manager: m}], labels: {old: x}}
      ratio: 1
      at: '2030-01-01T01:00:00+01:00'
      unknown: {deep: [1]}
      items: [{name: a, image: i, u: 1}, {name: b, image: i, u: 2}, {name: c, image: j, u: 3}]
      """;

  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: p, creationTimestamp: '2030-01-01T00:00:00Z'}
      spec:
        future: 1
        volumes: []
        containers: [{name: a, future: 2, resources: {limits: {cpu: 1000m, memory: '1.5Gi'}}}]
      """;

  @Test
  void anUnchangedObjectGivesNoPatch() {
    assertThat(respond(Webhook.mutating(Thing.class, thing -> thing), THING))
        .isEqualTo(tree("allowed: true"));
    assertThat(respond(Webhook.mutating(Pod.class, pod -> pod), POD))
        .isEqualTo(tree("allowed: true"));
    assertThat(respond(Webhook.mutating(V1Pod.class, pod -> pod), POD))
        .isEqualTo(tree("allowed: true"));
  }

  @Test
  void patchesOnlyWhatChanged() {
    UnaryOperator<Thing> mutation =
        it ->
            new Thing(
                it.metadata().withLabels(Map.of("a/b~", "c")),
                it.size(),
                true,
                it.ratio(),
                it.at(),
                it.items());

    assertThat(patch(Webhook.mutating(Thing.class, mutation), THING))
        .containsExactlyInAnyOrder(
            tree("{op: remove, path: /metadata/labels/old}"),
            tree("{op: add, path: /metadata/labels/a~1b~0, value: c}"),
            tree("{op: add, path: /on, value: true}"));
  }

  @Test
  void aClientsClassMayBeChangedInPlace() {
    UnaryOperator<Pod> fabric8 =
        pod -> {
          pod.getSpec().getContainers().get(0).setImage("new");
          return pod;
        };
    UnaryOperator<V1Pod> official =
        pod -> {
          pod.getSpec().getContainers().get(0).setImage("new");
          return pod;
        };
    JsonNode expected = tree("{op: add, path: /spec/containers/0/image, value: new}");

    assertThat(patch(Webhook.mutating(Pod.class, fabric8), POD)).containsExactly(expected);
    assertThat(patch(Webhook.mutating(V1Pod.class, official), POD)).containsExactly(expected);
  }

  @Test
  void aSidecarLeavesTheOtherContainersAsTheyWere() {
    UnaryOperator<Pod> fabric8 =
        pod ->
            pod.edit()
                .editSpec()
                .addToContainers(0, new ContainerBuilder().withName("s").build())
                .endSpec()
                .build();
    UnaryOperator<V1Pod> official =
        pod -> {
          pod.getSpec().getContainers().add(0, new V1Container().name("s"));
          return pod;
        };
    ObjectNode expected = tree("{op: replace, path: /spec/containers, value: [{name: s}]}");
    expected.withArrayProperty("value").add(tree(POD).at("/spec/containers/0"));

    assertThat(patch(Webhook.mutating(Pod.class, fabric8), POD)).containsExactly(expected);
    assertThat(patch(Webhook.mutating(V1Pod.class, official), POD)).containsExactly(expected);
  }

  @Test
  void unknownFieldsFollowTheirItems() {
    UnaryOperator<Thing> mutation =
        thing -> {
          List<Item> items = new ArrayList<>(Lists.reverse(thing.items()));
          items.remove(1);
          items.set(0, new Item("c", "other", 0));
          items.addAll(0, List.of(new Item("x", "k", 1), new Item("y", "l", 2)));
          return thing.withItems(items);
        };

    assertThat(patch(Webhook.mutating(Thing.class, mutation), THING))
        .containsExactly(
            tree(
                """
                op: replace
                path: /items
                value:
                  - {name: x, image: k, port: 1}
                  - {name: y, image: l, port: 2}
                  - {name: c, image: other, u: 3}
                  - {name: a, image: i, u: 1}
                """));
  }

  @Test
  void aSetsOwnOrderDoesNotMixUpItsItems() {
    UnaryOperator<Bag> mutation =
        bag ->
            new Bag(
                bag.metadata(),
                bag.items().stream()
                    .filter(item -> !item.name().equals("b"))
                    .collect(Collectors.toSet()));

    assertThat(patch(Webhook.mutating(Bag.class, mutation), THING).at("/0/value"))
        .containsExactlyInAnyOrder(
            tree("{name: a, image: i, u: 1}"), tree("{name: c, image: j, u: 3}"));
  }

  /** The class does not know {@code u}, and has a primitive {@code p}. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          reordered, no names | [{k: a, u: 1}, {k: b, u: 2}] | [{k: a}, {k: b}] | [{k: b}, {k: a}] | [{k: b, u: 2}, {k: a, u: 1}]
          edited in place | [{k: a, u: 1}, {k: b, u: 2}] | [{k: a}, {k: b}] | [{k: x}, {k: z}] | [{k: x, u: 1}, {k: z, u: 2}]
          prefixed behind a new one | [{k: a, u: 1}, {k: b, u: 2}] | [{k: a}, {k: b}] | [{k: s}, {k: r/a}, {k: r/b}] | [{k: s}, {k: r/a, u: 1}, {k: r/b, u: 2}]
          edited and moved | [{k: a, v: 1, u: 1}, {k: b, v: 2, u: 2}] | [{k: a, v: 1}, {k: b, v: 2}] | [{k: b, v: 8}, {k: a, v: 9}] | [{k: b, v: 8, u: 2}, {k: a, v: 9, u: 1}]
          renamed | [{name: a, k: i, u: 1}] | [{name: a, k: i}] | [{name: b, k: i}] | [{name: b, k: i, u: 1}]
          one removed, its like appended | [{name: a, k: i, u: 1}, {name: b, u: 2}] | [{name: a, k: i}, {name: b}] | [{name: b}, {name: c, k: i}] | [{name: b, u: 2}, {name: c, k: i}]
          replaced by a longer name | [{name: car, u: 1}] | [{name: car}] | [{name: sidecar}] | [{name: sidecar}]
          lower-cased | [{name: Web, u: 1}] | [{name: Web}] | [{name: x}, {name: web}] | [{name: x}, {name: web, u: 1}]
          replaced | [{name: a, k: i, u: 1}] | [{name: a, k: i}] | [{name: b, k: j}] | [{name: b, k: j}]
          defaulted to equal another | [{u: 1}, {p: 8, u: 2}] | [{p: 0}, {p: 8}] | [{p: 8}, {p: 8}] | [{p: 8, u: 1}, {p: 8, u: 2}]
          twins, with one between | [{k: a, u: 1}, {k: a, u: 2}] | [{k: a}, {k: a}] | [{k: a}, {k: b}, {k: a}] | [{k: a, u: 1}, {k: b}, {k: a, u: 2}]
          spelling kept | [1000m, 2000m] | ['1', '2'] | ['2', '3', '1'] | [2000m, '3', 1000m]
          a set's duplicates | [a, a, b] | [a, b] | [b] | [b]
          nested | [{name: a, l: [{k: a, u: 1}, {k: b, u: 2}]}] | [{name: a, l: [{k: a}, {k: b}]}] | [{name: z}, {name: a, l: [{k: b}]}] | [{name: z}, {name: a, l: [{k: b, u: 2}]}]
          """)
  void mergesLists(String name, String original, String before, String after, String merged) {
    assertThat(ThreeWayMerge.merge(list(original), list(before), list(after), ListKeys.NONE))
        .isEqualTo(list(merged));
  }

  @Test
  void anItemWithAnotherKeyInheritsNothing() {
    UnaryOperator<Store> replace =
        it -> {
          List<Store.User> users = List.of(new Store.User("mallory", true));
          return new Store(it.metadata(), new Store.Spec(null, null, null, users, null));
        };
    UnaryOperator<V1Pod> remount =
        pod -> {
          pod.getSpec().getContainers().get(0).getVolumeMounts().get(0).setMountPath("/b");
          return pod;
        };
    UnaryOperator<Pod> defaultProtocol =
        pod -> {
          pod.getSpec().getContainers().get(0).getPorts().get(0).setProtocol("TCP");
          return pod;
        };
    String store = "{metadata: {}, spec: {users: [{login: alice, admin: true, u: 1}]}}";
    String pod =
        """
        metadata: {}
        spec:
          containers: [{name: a, volumeMounts: [{name: v, mountPath: /a, u: 1}], ports: [{containerPort: 1, u: 1}]}]
        """;

    assertThat(patch(Webhook.mutating(Store.class, replace), store))
        .containsExactly(
            tree("{op: replace, path: /spec/users/0/login, value: mallory}"),
            tree("{op: remove, path: /spec/users/0/u}"));
    assertThat(patch(Webhook.mutating(V1Pod.class, remount), pod))
        .containsExactly(
            tree("{op: replace, path: /spec/containers/0/volumeMounts/0/mountPath, value: /b}"),
            tree("{op: remove, path: /spec/containers/0/volumeMounts/0/u}"));
    assertThat(patch(Webhook.mutating(Pod.class, defaultProtocol), pod))
        .containsExactly(tree("{op: add, path: /spec/containers/0/ports/0/protocol, value: TCP}"));
  }

  @Test
  void aLongListIsEditedInPlaceOrRefused() {
    String many =
        IntStream.range(0, 600)
            .mapToObj(i -> "{image: i%d, u: %d}".formatted(i, i))
            .collect(Collectors.joining(",", "{metadata: {}, items: [", "]}"));
    UnaryOperator<Thing> edit =
        it -> it.withItems(Lists.transform(it.items(), item -> new Item(null, item.image(), 1)));
    UnaryOperator<Thing> editAndDrop = it -> it.withItems(edit.apply(it).items().subList(1, 600));

    assertThat(patch(Webhook.mutating(Thing.class, edit), many))
        .hasSize(600)
        .allMatch(operation -> operation.path("path").asString().endsWith("/port"));
    assertThat(
            respond(Webhook.mutating(Thing.class, editAndDrop), many)
                .at("/status/message")
                .asString())
        .contains("more than 500 items");
  }

  private static JsonNode list(String yaml) {
    return tree("list: " + yaml).path("list");
  }

  private static JsonNode respond(AdmissionWebhook webhook, String object) {
    return webhook.handler().review(tree("operation: CREATE").set("object", tree(object)));
  }

  private static JsonNode patch(AdmissionWebhook webhook, String object) {
    return Json.MAPPER.readTree(
        Base64.getDecoder().decode(respond(webhook, object).path("patch").asString()));
  }
}
