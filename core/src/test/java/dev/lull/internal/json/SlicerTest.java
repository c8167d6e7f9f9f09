package dev.lull.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.lull.internal.object.ObjectParser;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.spi.Selection;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

class SlicerTest {
  private static final int LIMIT = 1 << 20;

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithAFullParseWhereverTheStreamIsCut(int seed) {
    Random random = new Random(seed);
    ObjectNode list = Json.object();
    list.set("before", RandomJson.value(random, 3));
    list.putArray("items")
        .addAll(
            Stream.generate(() -> RandomJson.value(random, 4)).limit(random.nextInt(12)).toList());
    list.set("after", RandomJson.value(random, 3));
    byte[] json = (seed % 2 == 0 ? list.toString() : list.toPrettyString()).getBytes(UTF_8);

    for (int chunk : List.of(1, 2, 7, 5000)) {
      Slicer slicer =
          new Slicer(inChunks(json, () -> 1 + random.nextInt(chunk)), LIMIT, growth -> {});
      ObjectNode read = Json.object();
      slicer.fields(
          name -> {
            if (name.equals("items")) {
              ArrayNode items = read.putArray(name);
              for (boolean more = slicer.firstItem(); more; more = slicer.nextItem()) {
                items.add(rebuilt(slicer.value()));
              }
            } else {
              read.set(name, slicer.value().tree());
            }
          });
      assertThat(read).isEqualTo(Json.MAPPER.readTree(json));
      assertThat(slicer.hasMore()).isFalse();
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void damagedInputIsReadOrRefusedAndNothingElse(int seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 200; round++) {
      ObjectNode object = RandomJson.object(random, 2);
      object.putObject("metadata").put("name", "n").set("labels", RandomJson.value(random, 1));
      byte[] json = object.toString().getBytes(UTF_8);
      json[random.nextInt(json.length)] = (byte) "{}[]\",:\\ x".charAt(random.nextInt(10));
      Throwable failure =
          catchThrowable(
              () ->
                  new ObjectParser("", Selection.all(Kind.of("v1", "Pod")))
                      .parse(
                          new Slicer(new ByteArrayInputStream(json), LIMIT, growth -> {}).value()));
      assertThat(failure == null || failure instanceof ApiException)
          .as("%s on %s", failure, new String(json, UTF_8))
          .isTrue();
    }
  }

  @Test
  void doesNotWaitForMoreAfterAnEvent() {
    InputStream thenSilence =
        new SequenceInputStream(
            new ByteArrayInputStream("{\"type\":\"ADDED\"}".getBytes(UTF_8)),
            inChunks(
                new byte[1],
                () -> {
                  throw new AssertionError("would block");
                }));
    assertThat(new Slicer(thenSilence, LIMIT, growth -> {}).value().fields())
        .containsOnlyKeys("type");
  }

  @ParameterizedTest
  @CsvSource({
    "'\"',x,larger than",
    "'',' ',larger than",
    "'',[,nested more than",
    "1,1,larger than"
  })
  void cutsOffWhatNeverEnds(String beginning, String repeated, String why) {
    ByteArrayInputStream in =
        new ByteArrayInputStream((beginning + repeated.repeat(8 * LIMIT)).getBytes(UTF_8));
    assertThatThrownBy(new Slicer(in, LIMIT, growth -> {})::value).hasMessageContaining(why);
    assertThat(in.available()).isGreaterThan(5 * LIMIT);
  }

  private static JsonNode rebuilt(Slice slice) {
    if (slice.isObject()) {
      return Json.object().setAll(Maps.transformValues(slice.fields(), SlicerTest::rebuilt));
    }
    if (slice.isArray()) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(Lists.transform(slice.items(), SlicerTest::rebuilt));
    }
    return slice.json().startsWith("\"")
        ? JsonNodeFactory.instance.stringNode(slice.text())
        : slice.tree();
  }

  private static InputStream inChunks(byte[] bytes, IntSupplier size) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] buffer, int offset, int length) {
        return super.read(buffer, offset, Math.min(length, size.getAsInt()));
      }
    };
  }
}
