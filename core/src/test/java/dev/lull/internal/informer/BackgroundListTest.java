package dev.lull.internal.informer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lull.internal.json.Slice;
import dev.lull.internal.object.ObjectParser;
import dev.lull.internal.object.StoredObject;
import dev.lull.internal.thread.Scope;
import dev.lull.model.Kind;
import dev.lull.spi.Selection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BackgroundListTest {
  private static final ObjectParser PARSER =
      new ObjectParser("", Selection.all(Kind.of("v1", "ConfigMap")));

  private final Scope scope = Scope.root(Duration.ofSeconds(30));
  private final Store store = new Store(new HeapBudget(1 << 20));
  private final AtomicInteger ends = new AtomicInteger();
  private final BackgroundList list =
      new BackgroundList(store, scope.child(), ends::incrementAndGet);

  @AfterEach
  void close() {
    list.close();
    scope.close();
  }

  @Test
  void eventsOverrideThePagesThatWereReadBeforeThem() {
    CountDownLatch lastPage = new CountDownLatch(1);
    list.start(
        10,
        items -> {
          List.of(object("changed", 1), object("deleted", 2), object("kept", 3)).forEach(items);
          lastPage.await();
        });
    assertThat(list.hold(object("changed", 11), false)).isTrue();
    assertThat(list.hold(object("deleted", 12), true)).isTrue();
    assertThat(list.hold(object("added", 13), false)).isTrue();
    assertThat(store.hasListed()).isFalse();
    lastPage.countDown();

    await().untilAtomic(ends, count -> assertThat(count).isOne());
    assertThat(contents()).containsExactly("added@13", "changed@11", "kept@3");
    assertThat(list.hold(object("later", 14), false)).isFalse();
  }

  @Test
  void waitsUntilTheWatchHasReachedTheNewestListedObject() throws InterruptedException {
    CountDownLatch read = new CountDownLatch(1);
    list.start(
        10,
        items -> {
          items.accept(object("a", 12));
          read.countDown();
        });
    read.await();
    assertThat(list.hold(object("a", 11), false)).isTrue();
    await().during(Duration.ofMillis(100)).until(() -> !store.hasListed());

    assertThat(list.hold(object("a", 12), false)).isTrue();
    await().until(list::isComplete);
    assertThat(contents()).containsExactly("a@12");
  }

  @Test
  void aFailedListLeavesTheStoreAlone() {
    RuntimeException broken = new IllegalStateException("broken");
    list.start(
        10,
        items -> {
          items.accept(object("a", 1));
          throw broken;
        });
    await().untilAtomic(ends, count -> assertThat(count).isOne());
    assertThat(list.failure()).contains(broken);
    assertThat(list.hold(object("b", 11), false)).isTrue();
    assertThat(store.hasListed()).isFalse();
  }

  @Test
  void heldEventsCountAgainstTheHeap() {
    list.start(0, items -> new CountDownLatch(1).await());
    assertThatThrownBy(
            () -> IntStream.range(1, 100_000).forEach(i -> list.hold(object("o" + i, i), false)))
        .hasMessageContaining("may take 1 MiB");
  }

  private List<String> contents() {
    return store.all().stream().map(each -> each.name() + "@" + each.version()).sorted().toList();
  }

  private static StoredObject object(String name, int version) {
    String json = "{\"metadata\":{\"name\":\"%s\",\"uid\":\"u\",\"resourceVersion\":\"%d\"}}";
    return PARSER.parse(Slice.of(json.formatted(name, version).getBytes(UTF_8)));
  }
}
