package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Cache;
import dev.lull.Explanation;
import dev.lull.Listener;
import dev.lull.Manager;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a failing reconcile, or an object that does not fit its class, costs everybody else. */
abstract class FailureContract extends Scenario {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyAnotherWritersEditCutsBackOffShort(boolean onAnotherThread) throws Exception {
    putWidget("a");
    AtomicInteger attempts = new AtomicInteger();
    Step failing =
        (widget, context) -> {
          String error = "attempt " + attempts.incrementAndGet();
          Runnable writes =
              () -> {
                context.status(Widget.Status.noting(error));
                context.apply(ConfigMap.of("", "kept", error));
                context.delete(context.apply(ConfigMap.of("", "passing", error)));
              };
          if (onAnotherThread) {
            onNewThread(writes);
          } else {
            writes.run();
          }
          throw new IOException(error);
        };
    Manager manager =
        ready(
            builder()
                .timing(Timing.RETRY_MIN, Duration.ofHours(1))
                .timing(Timing.RETRY_MAX, Duration.ofHours(1))
                .add(controller(declaration -> declaration.owns(configMaps), failing)));
    // The first list, and then the four writes as they come back through the watches.
    eventually().until(() -> count("workqueue_adds") >= 5 && count("workqueue_retries") >= 1);

    putWidget("a", "{size: 2}");
    eventually().until(() -> count("workqueue_adds") >= 10 && count("workqueue_retries") >= 2);

    throughout(200).until(() -> attempts.get() == 2);
    assertThat(manager.explain(key("a")).get(0).reconciles())
        .flatExtracting(Explanation.Reconcile::triggers)
        .containsExactly("found by the first list", "retry", "Widget " + key("a") + " changed");
  }

  @Test
  void listsLeaveOutAndReportAnObjectThatDoesNotFit() throws Exception {
    putWidget("fits");
    putWidget("misfit", "{size: hunter2}");
    Manager manager = ready(builder());
    Cache<Widget> cache =
        synced(manager, widgets.indexedBy("size", w -> List.of("" + w.size())), Listener.NONE);

    for (List<Widget> list :
        List.of(cache.all(), cache.inNamespace(namespace), cache.byIndex("size", "1"))) {
      assertThat(list).extracting(widget -> widget.metadata().name()).containsExactly("fits");
    }
    assertThatThrownBy(() -> cache.get(key("misfit"))).hasMessageContaining("does not fit");
    assertThat(cache.unreadable()).extracting(RawObject::name).containsExactly("misfit");
    assertThat(manager.health().ready()).isTrue();
    assertThat(manager.health().problems())
        .containsExactly("Widget " + key("misfit") + " does not fit Widget at /spec/size");

    putWidget("misfit", "{size: 1}");
    eventually().until(() -> cache.byIndex("size", "1").size() == 2);
    assertThat(manager.health().problems()).isEmpty();
  }

  @Test
  void aReconcileWhoseListLeftAnObjectOutMayWriteButNotDelete() throws Exception {
    List.of("all", "index", "no-list").forEach(this::putWidget);
    putWidget("misfit", "{size: big}");
    Step pruning =
        (widget, context) -> {
          String name = widget.metadata().name();
          Cache<Widget> cache = context.cache(Widget.class);
          List<Widget> seen =
              name.equals("all")
                  ? cache.all()
                  : name.equals("index") ? cache.byIndex("size", "1") : List.of();
          if (context.status(Widget.Status.noting("saw " + seen.size()))) {
            context.apply(ConfigMap.of("", name, "x"));
          }
          Runnable prune = () -> context.owned(ConfigMap.class).forEach(context::delete);
          if (name.equals("index")) {
            onNewThread(prune);
          } else {
            prune.run();
          }
        };
    Manager manager =
        ready(
            builder()
                .add(
                    controller(
                        declaration -> {
                          declaration.owns(configMaps);
                          declaration.reads(widgets.indexedBy("size", w -> List.of("" + w.size())));
                        },
                        pruning)));

    for (String name : List.of("all", "index")) {
      eventually().until(() -> lastError(manager, name).matches(".*not deleted.*misfit.*"));
      assertThat(admin.find(configMapPath(name))).isPresent();
    }
    eventually().until(() -> audit.writes().stream().anyMatch(w -> w.verb().equals("delete")));
    assertThat(admin.find(configMapPath("no-list"))).isEmpty();
  }

  private static void onNewThread(Runnable work) {
    CompletableFuture.runAsync(work, task -> new Thread(task).start()).join();
  }
}
