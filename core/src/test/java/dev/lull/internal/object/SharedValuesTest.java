package dev.lull.internal.object;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSortedMap;
import dev.lull.internal.json.Slice;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import dev.lull.model.Metadata;
import dev.lull.spi.Selection;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SharedValuesTest {
  private static final Selection PODS = Selection.all(Kind.of("v1", "Pod"));

  private final ObjectParser parser = new ObjectParser("", PODS);

  record Frozen(Metadata metadata, List<String> items) {
    Frozen {
      items = List.copyOf(items);
    }
  }

  record Plain(Metadata metadata, List<String> items) {}

  record Named(Metadata metadata) {}

  record Box(Object content) {}

  /** Its accessor hides a list that can be changed. */
  record Guarded(List<String> items) {
    @Override
    public List<String> items() {
      return List.copyOf(items);
    }
  }

  static Stream<Box> immutable() {
    return Stream.of(
            "text",
            1L,
            true,
            BigDecimal.ONE,
            DayOfWeek.MONDAY,
            Instant.EPOCH,
            Duration.ZERO,
            OffsetDateTime.MIN,
            Optional.empty(),
            Metadata.named("a").withLabels(Map.of("k", "v")),
            List.of(Set.of(Map.of("k", Optional.of(new Box(1))))),
            Arrays.stream(new String[1]).toList(),
            ImmutableSortedMap.of("k", Collections.emptyList()))
        .map(Box::new);
  }

  static Stream<Box> mutable() {
    List<String> list = new ArrayList<>();
    return Stream.of(
            list,
            new HashMap<>(),
            Arrays.asList("a", "b"),
            Collections.unmodifiableList(list),
            new byte[0],
            Json.object(),
            new AtomicInteger(),
            new BigDecimal(1) {},
            new Guarded(list),
            Optional.of(list),
            List.of("a", new Box(list)),
            Map.of("k", list),
            Map.of(list, "v"))
        .map(Box::new);
  }

  @ParameterizedTest
  @MethodSource("immutable")
  void knowsWhatCannotBeChanged(Box value) {
    assertThat(Immutables.weigh(value)).isPresent();
  }

  @ParameterizedTest
  @MethodSource("mutable")
  void findsWhatCanBeChangedAtAnyDepth(Box value) {
    assertThat(Immutables.weigh(value)).isEmpty();
  }

  @Test
  void repeatedReadsShareOneImmutableRecordOfEachClass() {
    StoredObject pod = object(parser, "a");
    Frozen first = pod.as(Frozen.class);
    Frozen second = pod.as(Frozen.class);
    Named named = pod.as(Named.class);

    assertThat(pod.as(Frozen.class)).isSameAs(second).isEqualTo(first);
    assertThat(pod.as(Named.class)).isSameAs(named);
    assertThat(object(parser, "b").as(Frozen.class).items()).containsExactly("b");
  }

  @Test
  void aReaderMayStillChangeARecordWithAPlainList() {
    StoredObject pod = object(parser, "a");
    for (int read = 0; read < 4; read++) {
      Plain plain = pod.as(Plain.class);
      assertThat(plain.items()).containsExactly("a");
      plain.items().add("changed");
    }
  }

  @Test
  void aSharedRecordOfAPartialObjectIsKnownAsPartial() {
    StoredObject pod = object(new ObjectParser("", PODS.keeping(List.of("/items"))), "a");
    for (int read = 0; read < 4; read++) {
      assertThat(PartialObjects.isPartial(pod.as(Frozen.class))).isTrue();
    }
  }

  @Test
  void aSecretIsNotKept() {
    StoredObject secret = object(new ObjectParser("", Selection.all(Kind.of("v1", "Secret"))), "a");

    assertThat(secret.as(Frozen.class)).isEqualTo(secret.as(Frozen.class));
    assertThat(secret.as(Frozen.class)).isNotSameAs(secret.as(Frozen.class));
  }

  @Test
  void onePassKeepsNextToNothingAndMoreKeepNoMoreThanTheLimit() {
    SharedValues values = new SharedValues(1 << 20);
    List<StoredObject> pods = IntStream.range(0, 2_000).mapToObj(i -> object(parser, "a")).toList();
    Box tenKilobytes = new Box("x".repeat(10_000));

    pods.forEach(pod -> values.offer(pod, tenKilobytes));
    assertThat(pods).filteredOn(pod -> values.find(pod, Box.class) != null).hasSizeLessThan(5);

    pods.forEach(pod -> values.offer(pod, tenKilobytes));
    assertThat(pods).filteredOn(pod -> values.find(pod, Box.class) != null).hasSizeBetween(80, 104);
  }

  @Test
  @Timeout(60)
  void aKeptValueDoesNotKeepItsObject() throws InterruptedException {
    WeakReference<StoredObject> pod = readTwice();
    while (!pod.refersTo(null)) {
      System.gc();
      Thread.sleep(10);
    }
  }

  private WeakReference<StoredObject> readTwice() {
    StoredObject pod = object(parser, "a");
    assertThat(pod.as(Frozen.class)).isEqualTo(pod.as(Frozen.class));
    assertThat(SharedValues.INSTANCE.find(pod, Frozen.class)).isNotNull();
    return new WeakReference<>(pod);
  }

  private static StoredObject object(ObjectParser parser, String item) {
    String json = "{\"metadata\": {\"name\": \"n\"}, \"items\": [\"" + item + "\"]}";
    return parser.parse(Slice.of(json.getBytes(UTF_8)));
  }
}
