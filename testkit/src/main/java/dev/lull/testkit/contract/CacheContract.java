package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.lull.Cache;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.Source;
import dev.lull.model.Json;
import dev.lull.model.LabelSelector;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** What informers hold, and how they treat their users. */
abstract class CacheContract extends Scenario {
  @Test
  void informersThatStartTogetherOverHttp1AllGetAConnection() throws Exception {
    Duration never = Duration.ofHours(1);
    Manager manager =
        ready(
            builder(httpRelay().kubeconfig())
                .timing(Timing.REQUEST_TIMEOUT, never)
                .timing(Timing.SILENCE_LIMIT, never));

    List<Cache<ConfigMap>> caches =
        IntStream.range(0, 12)
            .mapToObj(
                i -> manager.cluster().watch("test", configMaps.named("map-" + i), Listener.NONE))
            .toList();

    eventually().until(() -> caches.stream().allMatch(cache -> cache.freshness().isCurrent()));
  }

  @Test
  void tenThousandRegistrationsLeaveOneHandlerAndOneWatch() throws Exception {
    Manager manager = ready(builder());
    AtomicInteger heard = new AtomicInteger();
    synced(manager, widgets, change -> heard.incrementAndGet());
    int threads = Thread.activeCount();
    for (int i = 0; i < 10_000; i++) {
      manager.cluster().watch("test", widgets, change -> heard.incrementAndGet());
    }
    assertThat(Thread.activeCount()).isLessThanOrEqualTo(threads + 1); // One may be delivering.
    Cache<RawObject> second =
        manager
            .cluster()
            .watch("other", Source.of(Widget.KIND).inNamespace(namespace), Listener.NONE);
    putWidget("a");
    eventually().until(() -> heard.get() > 0);

    assertThat(heard).hasValue(1);
    assertThat(meters.get("lull_informer_handlers").gauge().value()).isEqualTo(1);
    assertThat(audit.openWatches()).hasSize(1);
    assertThat(audit.lists()).hasSize(1);

    manager.cluster().unwatch("test", widgets);
    putWidget("b");
    eventually().until(() -> names(second).equals(List.of("a", "b")));
    assertThat(heard).hasValue(1);
    manager.cluster().unwatch("other", widgets);
    eventually().until(() -> audit.openWatches().isEmpty());
    assertThatThrownBy(second::all).hasMessageContaining("stopped");
  }

  @Test
  void keepsWhatItsSourceSelects() throws Exception {
    putWidget("a", "{size: 1, big: 9007199254740993, exact: 0.1, parts: [{name: x, weight: 2}]}");
    putWidget("b");
    admin.patch(widgetPath("a"), "metadata: {labels: {tier: web}, annotations: {note: hi}}");
    Manager manager = ready(builder());

    ObjectNode whole =
        synced(manager, widgets, Listener.NONE).raw().get(key("a")).orElseThrow().tree();
    ObjectNode served = admin.get(widgetPath("a"));
    served.withObjectProperty("metadata").remove("managedFields");
    assertThat(Json.digest(whole)).isEqualTo(Json.digest(served));

    ObjectNode metadata =
        synced(manager, widgets.metadataOnly(), Listener.NONE)
            .raw()
            .get(key("a"))
            .orElseThrow()
            .tree();
    assertThat(metadata).isEqualTo(whole.deepCopy().without("spec"));
    ObjectNode projected =
        synced(manager, widgets.keeping("/spec/parts/name"), Listener.NONE)
            .raw()
            .get(key("a"))
            .orElseThrow()
            .tree();
    assertThat(projected.path("spec")).isEqualTo(Json.object("{\"parts\":[{\"name\":\"x\"}]}"));
    assertThat(projected.path("metadata").propertyNames())
        .contains("uid", "labels")
        .doesNotContain("annotations");
    assertThat(
            synced(manager, widgets.withManagedFields(), Listener.NONE)
                .raw()
                .get(key("a"))
                .orElseThrow()
                .tree()
                .at("/metadata/managedFields"))
        .isNotEmpty();

    assertThat(names(synced(manager, widgets.whereNot("metadata.name", "a"), Listener.NONE)))
        .containsExactly("b");
    Cache<Widget> web =
        synced(manager, widgets.labelled(LabelSelector.of("tier", "web")), Listener.NONE);
    assertThat(names(web)).containsExactly("a");
    admin.patch(widgetPath("a"), "metadata: {labels: {tier: data}}");
    eventually().until(() -> web.all().isEmpty());
  }

  @Test
  void anObjectThatDoesNotFitHarmsOnlyItsReader() throws Exception {
    putWidget("fits", "{size: 1, newer: field}");
    putWidget("misfit", "{size: hunter2}");
    Cache<Widget> cache = synced(ready(builder()), widgets, Listener.NONE);

    assertThat(cache.get(key("fits")).orElseThrow().size()).isEqualTo(1);
    assertThat(cache.raw().get(key("fits")).orElseThrow().tree().at("/spec/newer").asString())
        .isEqualTo("field");
    assertThat(names(cache)).containsExactly("fits", "misfit");
    assertThatThrownBy(() -> cache.get(key("misfit")))
        .hasMessage("Widget %s does not fit Widget at /spec/size", key("misfit"))
        .hasNoCause();
  }

  @Test
  void aHandlerOrIndexThatThrowsEndsNothing() throws Exception {
    List<String> heard = new CopyOnWriteArrayList<>();
    Cache<Widget> cache =
        synced(
            ready(builder()),
            widgets.indexedBy("inverse", widget -> List.of("" + 6 / widget.size())),
            change -> {
              heard.add(change.object().name());
              throw new AssertionError("a broken handler");
            });
    putWidget("zero", "{size: 0}");
    putWidget("two", "{size: 2}");
    eventually().until(() -> count("lull_informer_callback_errors") == 3);

    assertThat(heard).containsExactly("zero", "two");
    assertThat(names(cache)).containsExactly("two", "zero");
    assertThat(cache.byIndex("inverse", "3")).hasSize(1);
    assertThat(audit.lists()).hasSize(1);
  }

  @Test
  void anIndexFindsAnObjectThroughoutItsUpdates() throws Exception {
    putWidget("a");
    Cache<Widget> cache =
        synced(
            ready(builder()),
            widgets.indexedBy("all", widget -> List.of("same", "" + widget.size())),
            Listener.NONE);
    CompletableFuture<Void> updates =
        CompletableFuture.runAsync(
            () ->
                IntStream.rangeClosed(2, 40)
                    .forEach(size -> putWidget("a", "{size: " + size + "}")));
    while (!updates.isCompletedExceptionally() && cache.byIndex("all", "40").isEmpty()) {
      assertThat(cache.raw().byIndex("all", "same")).hasSize(1);
    }
    updates.get();
    assertThat(cache.byIndex("all", "39")).isEmpty();
  }

  @Test
  void aSlowHandlerHoldsUpNoOtherAndCatchesUp() throws Exception {
    Relay relay = httpRelay();
    Manager manager = ready(builder(relay.kubeconfig()));
    int copies = 10_000;
    CountDownLatch gate = new CountDownLatch(1);
    AtomicInteger fast = new AtomicInteger();
    List<String> slow = new CopyOnWriteArrayList<>();
    synced(manager, widgets, change -> fast.incrementAndGet());
    manager
        .cluster()
        .watch(
            "slow",
            widgets,
            change -> {
              Uninterruptibles.awaitUninterruptibly(gate);
              slow.add(change.object().name());
            });
    try {
      relay
          .on(Match.watch("widgets"))
          .times(1)
          .inject(Fault.rewriteEvents(event -> (event.strip() + "\n").repeat(copies).strip()));
      putWidget("flood");
      putWidget("last");
      Cache<Widget> cache = manager.cluster().watch("test", widgets, Listener.NONE);
      eventually().until(() -> cache.get(key("last")).isPresent() && fast.get() > 4000);
      assertThat(slow).isEmpty();
    } finally {
      gate.countDown();
    }
    eventually().until(() -> slow.contains("last"));
    assertThat(slow).hasSizeLessThan(copies / 2);
  }
}
