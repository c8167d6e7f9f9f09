package dev.lull.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.internal.json.Slice;
import dev.lull.internal.object.ObjectParser;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Selection;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class SecretValuesTest {
  private static final Selection WHOLE = Selection.all(Kind.of("v1", "Secret"));
  private static final Selection METADATA = WHOLE.keeping(List.of("/metadata"));

  private final SecretValues values = new SecretValues((key, uid) -> uid.equals("cached"));

  private static ObjectNode secret(String name, String value) {
    ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
    secret.putObject("metadata").put("name", name).put("uid", name).put("resourceVersion", "1");
    secret.putObject("data").put("key", value);
    return secret;
  }

  private static Intent intent(String name) {
    return new Intent(secret(name, "c2VudA=="), "test", /* statusIsSubresource= */ true);
  }

  private static StoredObject stored(Selection selection, String name, String value) {
    return new ObjectParser("", selection)
        .parse(Slice.of(secret(name, value).toString().getBytes(UTF_8)));
  }

  @Test
  void forgetsDeletedSecretsAndNothingThatSavesARequest() {
    values.rememberApplied(intent("cached"), stored(WHOLE, "cached", "c2VudA=="));
    values.rememberApplied(intent("rewritten"), stored(WHOLE, "rewritten", "b3RoZXI="));

    for (int number = 0; number < 1_000; number++) {
      String name = "deleted-" + number;
      values.rememberApplied(intent(name), stored(WHOLE, name, "c2VudA=="));
    }

    assertThat(values.size()).isLessThan(100);
    assertThat(values.areStored(intent("cached"), stored(METADATA, "cached", ""))).isTrue();
    assertThat(values.areStored(intent("rewritten"), stored(WHOLE, "rewritten", "b3RoZXI=")))
        .isTrue();
  }
}
