package dev.lull.internal.write;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.internal.json.Trees;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class StatusMergeTest {
  record Inner(Integer count, String text) {}

  record Status(
      Long number,
      Inner inner,
      Map<String, String> map,
      List<String> list,
      List<Condition> conditions) {}

  static IntStream seeds() {
    return IntStream.range(0, 30);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithAModelOfWhatEachWriterOwns(int seed) {
    Random random = new Random(seed);
    JsonNode live = Json.object("{\"foreign\":1}");
    Map<String, Condition> conditions = new HashMap<>();
    for (int step = 0; step < 100; step++) {
      Instant now = Instant.ofEpochSecond(1000L * step);
      Status wanted = randomStatus(random);
      StatusIntent intent = StatusIntent.of(wanted);
      JsonNode before = live;
      ObjectNode patch = StatusMerge.patch(live, intent.status(), intent.replaced(), now);
      live = Json.object(Trees.patched(live, patch).toString());

      for (Condition next : requireNonNullElse(wanted.conditions(), List.<Condition>of())) {
        Condition old = conditions.get(next.type());
        Instant since =
            old != null && old.status().equals(next.status()) ? old.lastTransitionTime() : now;
        conditions.put(
            next.type(), new Condition(next.type(), next.status(), next.reason(), "", null, since));
      }
      Status stored = Json.MAPPER.treeToValue(live, Status.class);
      assertThat(stored)
          .isEqualTo(
              new Status(
                  wanted.number(),
                  wanted.inner(),
                  wanted.map(),
                  wanted.list(),
                  stored.conditions()));
      assertThat(requireNonNullElse(stored.conditions(), List.<Condition>of()))
          .containsExactlyInAnyOrderElementsOf(conditions.values());
      assertThat(live.path("foreign").asInt()).isEqualTo(1);
      assertThat(patch.isEmpty()).isEqualTo(live.equals(before));
      assertThat(StatusMerge.patch(live, intent.status(), intent.replaced(), now.plusSeconds(5)))
          .isEmpty();
    }
  }

  @Test
  void keepsAnUndeclaredFieldInsideADeclaredOne() {
    StatusIntent intent = StatusIntent.of(new Status(null, new Inner(1, null), null, null, null));
    JsonNode live = Json.object("{\"inner\":{\"count\":1,\"text\":\"old\",\"newer\":true}}");
    assertThat(StatusMerge.patch(live, intent.status(), intent.replaced(), Instant.EPOCH))
        .isEqualTo(Json.object("{\"inner\":{\"text\":null}}"));
  }

  @Test
  void aMessageThatTheServerDroppedForBeingEmptyIsNoChange() {
    StatusIntent intent =
        StatusIntent.of(
            new Status(null, null, null, null, List.of(Condition.of("Ready", true, "Fine", ""))));
    JsonNode live =
        Json.object(
            "{\"conditions\":[{\"type\":\"Ready\",\"status\":\"True\",\"reason\":\"Fine\",\"lastProbeTime\":null}]}");
    assertThat(StatusMerge.patch(live, intent.status(), intent.replaced(), Instant.EPOCH))
        .isEmpty();
  }

  private static Status randomStatus(Random random) {
    return new Status(
        oneOf(random, null, 0L, 1L),
        oneOf(random, null, new Inner(oneOf(random, null, 0), oneOf(random, null, "", "x"))),
        oneOf(random, null, Map.of(), Map.of("a", "1"), Map.of("b", "1")),
        oneOf(random, null, List.of(), List.of("a")),
        oneOf(
            random,
            null,
            List.of(),
            List.of(
                Condition.of(
                    oneOf(random, "A", "B"), random.nextBoolean(), oneOf(random, "R", "S"), ""))));
  }

  @SafeVarargs
  private static <T> T oneOf(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
