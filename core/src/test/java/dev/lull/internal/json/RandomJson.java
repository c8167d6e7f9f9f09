package dev.lull.internal.json;

import dev.lull.model.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Seeded JSON, rich in what trips a scanner: escapes, brackets in strings, multi-byte characters.
 */
final class RandomJson {
  private static final List<String> PIECES =
      List.of(
          "\"",
          "\\",
          "\\\"",
          "{",
          "}",
          "[",
          "]",
          ",",
          ":",
          " ",
          "\n",
          "é",
          "\uD83D\uDE00",
          "a",
          "items");

  private RandomJson() {}

  static JsonNode value(Random random, int depth) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return switch (random.nextInt(depth == 0 ? 5 : 8)) {
      case 0 -> nodes.nullNode();
      case 1 -> nodes.booleanNode(random.nextBoolean());
      case 2 -> nodes.numberNode(random.nextLong());
      case 3 -> nodes.numberNode(BigDecimal.valueOf(random.nextInt(), random.nextInt(20)));
      case 4 -> nodes.stringNode(text(random));
      case 5 ->
          nodes
              .arrayNode()
              .addAll(
                  Stream.generate(() -> value(random, depth - 1))
                      .limit(random.nextInt(4))
                      .toList());
      default -> object(random, depth - 1);
    };
  }

  static ObjectNode object(Random random, int depth) {
    ObjectNode object = Json.object();
    for (int i = random.nextInt(5); i > 0; i--) {
      object.set(text(random), value(random, depth));
    }
    return object;
  }

  private static String text(Random random) {
    int length = random.nextInt(50) == 0 ? 3000 : random.nextInt(4);
    return random
        .ints(length, 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }
}
