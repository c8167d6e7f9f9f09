package dev.lull.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import dev.lull.internal.object.ObjectParser;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Selection;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Damaged lists, cut into reads at random. What Jackson accepts is read as Jackson reads it.
 * Anything else is read or refused with an {@link ApiException}, the same for every cut.
 */
class SlicerFuzzTest {
  private static final int LIMIT = 32 << 10;
  private static final Selection PODS = Selection.all(Kind.of("v1", "Pod"));
  private static final List<String> FRAGMENTS =
      Stream.concat(
              Arrays.stream(
                  "{ } [ ] \" \\ , : null n 0 -1 1e99999999999 \\u00 \\ud800 \0 \n {} [] \"\" \"a\":1,"
                      .split(" ", -1)),
              Stream.of(" ", "[".repeat(600), "[".repeat(11_000), "1".repeat(2 * LIMIT)))
          .toList();

  @Test
  void someHundredInputs() {
    fuzz(700);
  }

  @Test
  @Tag("long")
  void manyMoreInputs() {
    fuzz(15_000);
  }

  private static void fuzz(int seeds) {
    int valid = 0;
    for (int seed = 0; seed < seeds; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      byte[] json = damaged(list(random), random);
      try {
        Optional<JsonNode> sliced = slice(new ByteArrayInputStream(json));
        assertThat(slice(inPieces(json, random))).isEqualTo(sliced);
        Optional<JsonNode> expected = parse(json);
        if (expected.isPresent()) {
          assertThat(sliced).isEqualTo(expected);
          valid++;
        }
        cache(json, random.nextBoolean() ? PODS : PODS.keeping(List.of("/spec/a")));
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    assertThat(valid).isBetween(seeds / 10, seeds * 9 / 10);
  }

  private static byte[] list(Random random) {
    ObjectNode list = Json.object();
    ArrayNode items = list.putArray("items");
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      ObjectNode item = items.addObject();
      ObjectNode metadata = item.putObject("metadata").put("name", "n").put("generation", 1);
      metadata.set("labels", RandomJson.object(random, 0));
      metadata.putArray("ownerReferences").addObject().put("uid", "u").put("controller", true);
      metadata.putObject("annotations").put("applied.lull.dev/m", "digest");
      ObjectNode entry = metadata.putArray("managedFields").addObject();
      entry.put("manager", "m").put("operation", "Apply").putObject("fieldsV1");
      item.set("spec", RandomJson.object(random, 3));
    }
    return (random.nextBoolean() ? list.toString() : list.toPrettyString()).getBytes(UTF_8);
  }

  private static byte[] damaged(byte[] sound, Random random) {
    byte[] json = sound;
    for (int left = random.nextInt(3); left > 0; left--) {
      int from = random.nextInt(json.length);
      int to = Math.min(json.length, from + random.nextInt(4));
      byte[] put =
          random.nextInt(8) == 0
              ? new byte[] {(byte) random.nextInt()}
              : FRAGMENTS.get(random.nextInt(FRAGMENTS.size())).getBytes(UTF_8);
      json =
          Bytes.concat(Arrays.copyOf(json, from), put, Arrays.copyOfRange(json, to, json.length));
    }
    return json;
  }

  /** The oracle, for input that is a list within the limit, in well-formed UTF-8. */
  private static Optional<JsonNode> parse(byte[] json) {
    try {
      return Optional.of(Json.MAPPER.readTree(json))
          .filter(tree -> tree.path("items").isArray() && json.length <= LIMIT)
          .filter(tree -> Arrays.equals(new String(json, UTF_8).getBytes(UTF_8), json));
    } catch (JacksonException | NumberFormatException e) {
      return Optional.empty();
    }
  }

  private static Optional<JsonNode> slice(InputStream in) {
    AtomicLong grown = new AtomicLong();
    Slicer slicer =
        new Slicer(in, LIMIT, bytes -> assertThat(grown.addAndGet(bytes)).isLessThan(2 * LIMIT));
    ObjectNode read = Json.object();
    try {
      slicer.fields(
          name -> {
            if (name.equals("items")) {
              ArrayNode items = read.putArray(name);
              for (boolean more = slicer.firstItem(); more; more = slicer.nextItem()) {
                items.add(rebuilt(slicer.value(), 0));
              }
            } else {
              read.set(name, rebuilt(slicer.value(), 0));
            }
          });
      return Optional.of(read);
    } catch (ApiException e) {
      assertThat(e.reason()).isEqualTo("BadReply");
      return Optional.empty();
    }
  }

  private static JsonNode rebuilt(Slice slice, int depth) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (slice.isObject() && depth < 6) {
      return Json.object()
          .setAll(Maps.transformValues(slice.fields(), field -> rebuilt(field, depth + 1)));
    } else if (slice.isArray() && depth < 6) {
      return nodes
          .arrayNode()
          .addAll(Lists.transform(slice.items(), item -> rebuilt(item, depth + 1)));
    }
    return slice.json().startsWith("\"") ? nodes.stringNode(slice.text()) : slice.tree();
  }

  /** Takes each item as an informer does, and reads all that a cached object offers. */
  private static void cache(byte[] json, Selection selection) {
    ObjectParser parser = new ObjectParser("", selection);
    try {
      Slice items = Slice.of(json).fields().get("items");
      for (Slice item : items == null ? List.<Slice>of() : items.items()) {
        StoredObject object = parser.parse(item);
        assertThat(object.labels()).isNotNull();
        assertThat(object.owners()).isNotNull();
        assertThat(object.tree().path("kind").asString()).isEqualTo("Pod");
      }
    } catch (ApiException e) {
      assertThat(e.reason()).isEqualTo("BadReply");
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageContaining("does not fit");
    }
  }

  private static InputStream inPieces(byte[] bytes, Random random) {
    int longest = 1 << random.nextInt(10);
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] buffer, int offset, int length) {
        return super.read(buffer, offset, Math.min(length, 1 + random.nextInt(longest)));
      }
    };
  }
}
