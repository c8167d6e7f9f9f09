package dev.lull.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.model.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ApplyBodyTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 0x9, 0x7F, 0x85, 0x90, 0x2028, 0x2029, 0xFEFF, 0xFFFE, 0xFFFF})
  void whatYamlFoldsOrRefusesIsEscapedInKeysAndValues(int character) {
    String text = Character.toString(character);

    assertThat(encoded(Json.object().put(text, text)))
        .isEqualTo("{\"\\u%1$04x\":\"\\u%1$04x\"}".formatted(character));
  }

  @Test
  void everythingElseStaysJson() {
    String json = "{\"a\":[1,0.10,true,null,{},[]],\"b\":\"é😀\\\"\\\\\\n\"}";

    assertThat(encoded(Json.object(json))).isEqualTo(Json.object(json).toString()).contains("😀");
  }

  @Test
  void halfASurrogatePairIsRefusedByField() {
    assertThatThrownBy(() -> encoded(Json.object().put("note", "😀".substring(1))))
        .hasMessageContaining("'note' is not valid Unicode");
  }

  private static String encoded(JsonNode tree) {
    return new String(ApplyBody.encode(tree), UTF_8);
  }
}
