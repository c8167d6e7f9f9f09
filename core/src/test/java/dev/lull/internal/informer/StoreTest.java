package dev.lull.internal.informer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.lull.internal.json.Slice;
import dev.lull.internal.object.ObjectParser;
import dev.lull.internal.object.StoredObject;
import dev.lull.internal.thread.Scope;
import dev.lull.model.Change;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Selection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks the store against a server whose events it gets late, and whose answers it gets at once.
 */
class StoreTest {
  private static final ObjectParser PARSER =
      new ObjectParser("", Selection.all(Kind.of("v1", "ConfigMap")));
  private static final List<String> NAMES = List.of("a", "b", "c");

  private record Event(StoredObject object, boolean deleted) {}

  private final Scope scope = Scope.root(Duration.ofSeconds(30));
  private final Store store = new Store(new HeapBudget(1 << 20));
  private final Index byParity =
      new Index(
          object -> List.of("" + Long.parseLong(object.resourceVersion()) % 2),
          (object, failure) -> {});
  private final Map<String, StoredObject> server = new HashMap<>();
  private final Deque<Event> unsent = new ArrayDeque<>();

  /**
   * For each name, the version of the newest state that this process has been told of, and that
   * state.
   */
  private final Map<String, Event> known = new HashMap<>();

  private final Map<String, String> heard = new ConcurrentHashMap<>();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private long version = 1;

  @AfterEach
  void close() {
    scope.close();
  }

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void showsTheNewestThatItWasToldAndAnnouncesOnlyTheWatch(int seed) {
    Random random = new Random(seed);
    store.add(byParity);
    store.add(new HandlerQueue("test", this::hear, scope.child(), failures::add));
    relist();
    for (int step = 0; step < 300; step++) {
      String name = NAMES.get(random.nextInt(NAMES.size()));
      switch (random.nextInt(12)) {
        case 0, 1 -> put(name);
        case 2 -> remove(name);
        case 3, 4 -> {
          StoredObject written = put(name);
          store.wrote(written, true);
          learn(new Event(written, false));
        }
        case 5 -> deleteWhatIsShown(name);
        case 6 -> relist();
        default -> deliverOne();
      }
      assertShown();
    }
    while (!unsent.isEmpty()) {
      deliverOne();
    }
    assertShown();
    await()
        .pollInterval(Duration.ofMillis(2))
        .untilAsserted(
            () ->
                assertThat(heard)
                    .isEqualTo(Maps.transformValues(server, StoredObject::resourceVersion)));
    assertThat(failures).isEmpty();
  }

  @Test
  void aWriteDuringAListOutlastsIt() {
    Store.Relist list = store.beginList();
    list.add(put("a"));
    long listed = version;
    store.wrote(put("a"), true);
    list.complete(listed);
    assertThat(store.get("ns", "a").resourceVersion()).isEqualTo(server.get("a").resourceVersion());
  }

  @Test
  void aListFromBeforeARestoreEndsEveryOverlay() {
    relist();
    version = 100;
    store.wrote(put("a"), true);
    store.beginList().complete(5);
    assertThat(store.all()).isEmpty();
  }

  @Test
  void anEndlessListIsCutOffAndGivesBackWhatItTook() {
    List<Integer> reached = new ArrayList<>();
    for (int attempt = 0; attempt < 2; attempt++) {
      try (Store.Relist list = store.beginList()) {
        reached.add(countUntilCutOff(list::add));
      }
    }
    assertThat(reached.get(1)).isCloseTo(reached.get(0), withinPercentage(10));
    assertThat(store.hasListed()).isFalse();
  }

  @Test
  void anEndlessWatchIsCutOffAndLeavesRoomForOthersAndForItsRelist() {
    relist();
    int first = countUntilCutOff(object -> store.watched(object, false));
    Store other = new Store(store.budget());
    assertThat(countUntilCutOff(object -> other.watched(object, false)))
        .isCloseTo(first / 2, withinPercentage(10));
    other.close();

    put("a");
    relist();
    assertThat(store.size()).isEqualTo(1);
    assertThat(countUntilCutOff(object -> store.watched(object, false)))
        .isCloseTo(first, withinPercentage(10));
  }

  private int countUntilCutOff(Consumer<StoredObject> sink) {
    long before = version;
    assertThatThrownBy(
            () -> IntStream.range(0, 10_000).forEach(i -> sink.accept(object("n" + i, "uid"))))
        .hasMessageContaining("may take 1 MiB");
    return (int) (version - before);
  }

  private void hear(Change change) {
    String name = change.object().name();
    assertThat(heard.containsKey(name)).isEqualTo(change.before() != null);
    heard.compute(
        name, (key, old) -> change.after() == null ? null : change.after().resourceVersion());
  }

  private StoredObject put(String name) {
    StoredObject old = server.get(name);
    StoredObject object = object(name, old == null ? "uid-" + version : old.uid());
    server.put(name, object);
    unsent.add(new Event(object, false));
    return object;
  }

  private void remove(String name) {
    StoredObject old = server.remove(name);
    if (old != null) {
      unsent.add(new Event(object(name, old.uid()), true));
    }
  }

  private void deleteWhatIsShown(String name) {
    StoredObject shown = store.get("ns", name);
    if (shown != null && server.containsKey(name) && server.get(name).uid().equals(shown.uid())) {
      remove(name);
      store.deleted(shown.key(), shown.uid());
      learn(unsent.getLast());
    }
  }

  private void deliverOne() {
    Event event = unsent.poll();
    if (event != null) {
      store.watched(event.object(), event.deleted());
      learn(event);
    }
  }

  private void relist() {
    Store.Relist list = store.beginList();
    server.values().forEach(list::add);
    list.complete(version);
    unsent.forEach(this::learn);
    unsent.clear();
  }

  private void learn(Event event) {
    known.merge(
        event.object().name(),
        event,
        (old, next) -> old.object().version() > next.object().version() ? old : next);
  }

  private void assertShown() {
    List<String> expected =
        known.values().stream()
            .filter(event -> !event.deleted())
            .map(event -> event.object().resourceVersion())
            .toList();
    assertThat(store.size()).isEqualTo(expected.size());
    assertThat(store.all())
        .extracting(RawObject::resourceVersion)
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(Iterables.concat(store.byIndex(byParity, "0"), store.byIndex(byParity, "1")))
        .extracting(RawObject::resourceVersion)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private StoredObject object(String name, String uid) {
    String json =
        "{\"metadata\":{\"namespace\":\"ns\",\"name\":\"%s\",\"uid\":\"%s\",\"resourceVersion\":\"%d\"}}";
    return PARSER.parse(Slice.of(json.formatted(name, uid, ++version).getBytes(UTF_8)));
  }
}
