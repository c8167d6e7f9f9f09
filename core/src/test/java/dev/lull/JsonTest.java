package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.model.Json;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class JsonTest {
  record Window(Optional<String> owner, OffsetDateTime opens) {}

  @Test
  void anAbsentOptionalAndAnOffsetSurviveARoundTrip() {
    String json = "{\"opens\":\"2030-01-01T10:00:00+02:00\"}";

    Window window = Json.MAPPER.readValue(json, Window.class);

    assertThat(window.owner()).isEmpty();
    assertThat(Json.MAPPER.writeValueAsString(window)).isEqualTo(json);
  }
}
