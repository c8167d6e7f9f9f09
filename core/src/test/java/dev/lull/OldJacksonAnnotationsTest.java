package dev.lull;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSerializeAs;
import dev.lull.model.Json;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

class OldJacksonAnnotationsTest {
  @Test
  void theErrorNamesTheFix() throws IOException {
    URL[] jars =
        Stream.of(Json.class, JsonNode.class, JsonParser.class, JsonInclude.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (URLClassLoader old =
        new URLClassLoader(jars, ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(JsonSerializeAs.class.getName())) { // It came with version 2.21.
              throw new ClassNotFoundException(name);
            }
            return super.findClass(name);
          }
        }) {
      assertThatThrownBy(() -> Class.forName(Json.class.getName(), true, old))
          .hasMessageContaining("jackson-annotations 2.21");
    }
  }
}
