package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class IgnoredFieldsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /a/b              | a: {b: 1, c: 1} | a: {b: 2, c: 2} | a: {c: 1} | a: {b: 2}
          /a/b              | a: {b: 1}       | ''              | a: {}     |
          /a/b/c            | a: 1            | a: 1            | a: 1      |
          /metadata/name    | ''              | ''              | ''        |
          /env/0/value      | env: [{name: a, value: x}] | env: [{name: b}, {name: a, value: z}] | env: [{name: a}] | env: [{name: a, value: z}]
          /env/0 /env/1     | env: [{name: a}, {name: b}, {name: c}] | env: [{name: b, value: z}] | env: [{name: c}] | env: [{name: b, value: z}]
          /env/7/value      | env: [{name: a}] | env: [{name: a}, {value: z}] | env: [{name: a}] |
          /args/1           | args: [a, b]    | args: [c, d]    | args: [a, d] |
          """)
  void leavesFieldsOutAndHandsTheirLiveValuesOver(
      String pointers, String wanted, String live, String intent, String handedOver) {
    List<String> paths = Splitter.on(' ').splitToList(pointers);
    ObjectNode original = pod(wanted);

    assertThat(IgnoredFields.intent(original, pod(live), paths)).isEqualTo(pod(intent));
    assertThat(IgnoredFields.handOver(original, pod(live), paths))
        .isEqualTo(Optional.ofNullable(handedOver).map(IgnoredFieldsTest::pod));
    assertThat(original).isEqualTo(pod(wanted));
  }

  @Test
  void aHubEditOfAnIgnoredFieldIsNoChange() {
    List<String> paths = List.of("/replicas", "/args/0");

    assertThat(IgnoredFields.without(pod("replicas: 1, args: [a, z]"), paths))
        .isEqualTo(IgnoredFields.without(pod("replicas: 2, args: [b, z]"), paths))
        .isEqualTo(pod("args: [z]"));
  }

  private static ObjectNode pod(String fields) {
    return object("v1 Pod shop/a", fields);
  }
}
