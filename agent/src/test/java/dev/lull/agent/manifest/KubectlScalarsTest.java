package dev.lull.agent.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lull.agent.testing.TypedYaml;
import dev.lull.model.Json;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The meanings are those that {@code kubectl label --local -o json} 1.33 prints. */
class KubectlScalarsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [y, N, yes, Off, yEs, 'yes', ~] | [true, false, true, false, "yEs", "yes", null]
          [0755, 08, 0o17, 0X1f, -0b11, 1_000, +1, -0] | [493, 8, 15, 31, -3, 1000, 1, 0]
          [1.5, 1.10, .5, -.5, 1e-7, 1e3, 1.0, 1.] | [1.5, 1.1, 0.5, -0.5, 1e-7, 1000, 1, 1]
          [9223372036854775807, 9223372036854775808] | [9223372036854775807, 9.223372036854776e18]
          [_1, ._5, 0x, 1e999, 1.2.3, 25%, 500m] | ["_1", "._5", "0x", "1e999", "1.2.3", "25%", "500m"]
          [1:30, 2026-01-02, 2001-01-01T00:00:00Z, =] | ["1:30", "2026-01-02", "2001-01-01T00:00:00Z", "="]
          [!!str 1, !!int "3", !!float 1, !other 12] | ["1", 3, 1, "12"]
          {y: a, 0x10: b, 1.50: c, 'on': d} | {"true": "a", "16": "b", "1.5": "c", "on": "d"}
          """)
  void scalarsMeanWhatTheyMeanToKubectl(String yaml, String json) {
    assertThat(TypedYaml.documents(yaml)).containsExactly(Json.MAPPER.readTree(json));
  }

  @ParameterizedTest
  @CsvSource({".inf, JSON has no such number", "!!int hunter2, the value is no !!int"})
  void whatKubectlRefusesIsRefused(String value, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TypedYaml.documents("a: 1\nb: " + value))
        .withMessageContaining("line 2, document 1, field b: " + message)
        .withMessageNotContaining("hunter2");
  }

  @Test
  void whatIsWrittenIsReadBackAsItWas() {
    for (String text :
        List.of(
            "y", "on", "0755", "08", "1_000", "1e3", "0X1f", ".inf", "~", "null", "", " ", "<<",
            "${HOME}", "a\nb\n", " a\n\n", "\033[2J", "é😀", "a: b", "#")) {
      JsonNode tree =
          Json.object().put(text, text).put("n", 1).put("f", new BigDecimal("1e-7")).put("b", true);
      assertThat(TypedYaml.documents(YamlWriter.write(tree))).containsExactly(tree);
    }
    assertThat(YamlWriter.write(List.of("1:30", "2026-01-02", "a")))
        .isEqualTo("---\n- '1:30'\n- '2026-01-02'\n- a\n");
  }
}
