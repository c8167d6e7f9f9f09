package dev.lull.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class PartialObjectTest {
  private static final YAMLMapper YAML = new YAMLMapper();

  @ApiKind(group = "example.com", version = "v1", kind = "Shop")
  record Old(Metadata metadata, Old.Spec spec) {
    record Spec(String html, Integer size, List<Old.Port> ports, @Nullable String theme) {}

    record Port(String name, Integer number) {}

    New toNew() {
      List<New.Port> ports =
          spec.ports().stream()
              .map(port -> new New.Port(port.name(), "p" + port.number().intValue()))
              .toList();
      return new New(
          metadata, new New.Spec(Map.of("index.html", spec.html()), spec.size() * 2, ports));
    }
  }

  @ApiKind(group = "example.com", version = "v2", kind = "Shop")
  record New(Metadata metadata, New.Spec spec) {
    record Spec(Map<String, String> pages, Integer halves, List<New.Port> listeners) {}

    record Port(String name, String target) {}
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{}                                           | {}",
        "{spec: {size: 0}}                            | {spec: {halves: 0}}",
        "{spec: {html: '1'}}                          | {spec: {pages: {index.html: '1'}}}",
        "{spec: {ports: []}}                          | {spec: {listeners: []}}",
        "{spec: {ports: [{name: a}, {name: b, number: 2}]}} | {spec: {listeners: [{name: a}, {name: b, target: p2}]}}",
        "{status: {ready: true}}                      | {status: {ready: true}}"
      })
  void aFunctionForWholeObjectsConvertsAPartAndInventsNothing(String part, String converted) {
    ConversionStep<Old, New> step =
        new ConversionStep<>(new ModelType<>(Old.class), new ModelType<>(New.class), Old::toNew);

    ObjectNode result = step.apply(object(part));

    assertThat(result.remove(List.of("apiVersion", "kind", "metadata")))
        .isEqualTo(YAML.readTree(converted));
  }

  @Test
  void anUncheckedNullThatAWholeObjectCanHaveIsStillAFailure() {
    ConversionStep<Old, New> careless =
        new ConversionStep<>(
            new ModelType<>(Old.class),
            new ModelType<>(New.class),
            old -> old.spec().theme().isEmpty() ? null : old.toNew());

    assertThatThrownBy(() -> careless.apply(object("{spec: {size: 1}}")))
        .hasMessageContaining("NullPointerException");
  }

  private static ObjectNode object(String yaml) {
    ObjectNode object =
        YAML.readValue(yaml, ObjectNode.class)
            .put("apiVersion", "example.com/v1")
            .put("kind", "Shop");
    object.putObject("metadata").put("name", "a");
    return object;
  }
}
