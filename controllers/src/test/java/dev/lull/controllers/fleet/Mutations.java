package dev.lull.controllers.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.lull.model.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Damages input at random, for fuzzing. */
public final class Mutations {
  private Mutations() {}

  /** The bytes with one to three stretches changed, cut, repeated or replaced by a fragment. */
  public static byte[] of(byte[] original, List<String> fragments, Random random) {
    byte[] bytes = original;
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int start = random.nextInt(bytes.length + 1);
      int end = Math.min(bytes.length, start + random.nextInt(12));
      byte[] stretch = Arrays.copyOfRange(bytes, start, end);
      byte[] replacement =
          switch (random.nextInt(5)) {
            case 0 -> new byte[] {(byte) random.nextInt()};
            case 1 -> new byte[0];
            case 2 -> Bytes.concat(stretch, stretch);
            default -> fragments.get(random.nextInt(fragments.size())).getBytes(UTF_8);
          };
      bytes =
          Bytes.concat(
              Arrays.copyOf(bytes, start),
              replacement,
              Arrays.copyOfRange(bytes, end, bytes.length));
    }
    return bytes;
  }

  /** A copy of the tree in which one value is of another sort. */
  public static JsonNode of(JsonNode original, Random random) {
    List<String> values =
        List.of(
            "null", "true", "-1", "1e400", "\"\"", "\"x\"", "[]", "[null]", "{}", "{\"a\":null}");
    JsonNode value = Json.MAPPER.readTree(values.get(random.nextInt(values.size())));
    if (original.isEmpty() || random.nextInt(6) == 0) {
      return value;
    }
    int index = random.nextInt(original.size());
    if (original.deepCopy() instanceof ArrayNode list) {
      return list.set(index, of(list.get(index), random));
    }
    String field = List.copyOf(original.propertyNames()).get(index);
    return ((ObjectNode) original.deepCopy()).set(field, of(original.get(field), random));
  }
}
