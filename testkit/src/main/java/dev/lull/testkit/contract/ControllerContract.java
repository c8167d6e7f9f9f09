package dev.lull.testkit.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Explanation;
import dev.lull.Loop;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.model.ApiException;
import dev.lull.model.Change;
import dev.lull.model.Condition;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.testkit.AuditLog;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Declaring, reconciling and restarting. */
abstract class ControllerContract extends Scenario {
  private Controller<Widget> mirroring(Consumer<String> onReconcile) {
    return controller(
        declaration -> {
          declaration.owns(configMaps);
          declaration.workers(1);
        },
        (widget, context) -> {
          String name = widget.metadata().name();
          context.apply(ConfigMap.of("", name, "size " + widget.size()));
          context.status(Widget.Status.with(Condition.of("Ready", true, "Mirrored", "")));
          onReconcile.accept(name);
        });
  }

  private String mirrored(String name) {
    return admin.find(configMapPath(name)).map(map -> map.at("/data/value").asString()).orElse("");
  }

  @Test
  void ownsRepairsAndThenGoesQuiet() throws Exception {
    String uid = putWidget("a").at("/metadata/uid").asString();
    Manager manager = ready(builder().add(mirroring(name -> {})));
    eventually().until(() -> mirrored("a").equals("size 1"));
    assertThat(admin.get(configMapPath("a")).at("/metadata/ownerReferences/0/uid").asString())
        .isEqualTo(uid);

    admin.patch(configMapPath("a"), "data: {value: edited}");
    eventually().until(() -> mirrored("a").equals("size 1"));
    admin.delete(configMapPath("a"));
    eventually().until(() -> mirrored("a").equals("size 1"));
    putWidget("a", "{size: 2}");
    eventually().until(() -> mirrored("a").equals("size 2"));

    AuditLog settled = server.audit().mark();
    admin.patch(configMapPath("a"), "data: {foreign: addition}");
    String foreignChange = "ConfigMap " + key("a") + " changed";
    double skipped = count("lull_writes_skipped", "verb", "apply");
    admin.patch(widgetPath("a"), "metadata: {labels: {poke: again}}");
    eventually().until(() -> count("lull_writes_skipped", "verb", "apply") > skipped);
    assertThat(settled.requests()).isEmpty();
    assertThat(manager.explain(key("a")).get(0).reconciles())
        .anyMatch(pass -> pass.triggers().contains(foreignChange))
        .anyMatch(pass -> pass.writes().stream().anyMatch(w -> w.fields().contains("/data/value")))
        .anyMatch(pass -> pass.writes().stream().anyMatch(w -> !w.sent()));
    assertThat(audit.requests()).allMatch(request -> request.userAgent().matches("lull/\\d.*"));
  }

  @Test
  void aRestartWritesNothingAndServesNewWorkFirst() throws Exception {
    int settled = 40;
    IntStream.range(0, settled).forEach(i -> putWidget("old-" + i));
    Set<String> done = ConcurrentHashMap.newKeySet();
    try (Manager first = builder().add(mirroring(done::add)).start()) {
      eventually().until(() -> done.size() == settled);
    }

    AuditLog restart = server.audit().mark();
    List<String> order = new CopyOnWriteArrayList<>();
    Semaphore turns = new Semaphore(0);
    ready(
        builder()
            .add(
                mirroring(
                    name -> {
                      order.add(name);
                      turns.acquireUninterruptibly();
                    })));
    try {
      eventually().until(() -> order.size() == 1 && count("workqueue_adds") == 2 * settled);
      putWidget("new");
      eventually().until(() -> count("workqueue_adds") == 2 * settled + 1);
    } finally {
      turns.release(Integer.MAX_VALUE);
    }
    eventually().until(() -> Set.copyOf(order).size() == settled + 1);

    assertThat(order.get(1)).isEqualTo("new");
    assertThat(restart.writes()).hasSize(2).allMatch(write -> write.name().equals("new"));
    assertThat(restart.lists()).hasSize(2);
  }

  @Test
  void runsUnderExactlyItsDerivedRights() throws Exception {
    List<String> cleaned = new CopyOnWriteArrayList<>();
    Manager.Builder builder =
        builder()
            .leaderElection(namespace, "lease")
            .add(
                controller(
                    declaration -> {
                      declaration.owns(configMaps);
                      declaration.cleanUp(
                          "contract.lull.dev/clean",
                          (widget, context) -> {
                            context.status(Widget.Status.noting("cleaning"));
                            context.owned(ConfigMap.class).forEach(context::delete);
                            cleaned.add(widget.metadata().name());
                            return Outcome.done();
                          });
                    },
                    (widget, context) -> {
                      context.apply(ConfigMap.of("", "child", "x"));
                      context.event("Made", "the child");
                      context.status(Widget.Status.noting("made"));
                    }));
    assertThat(builder.rbacRules()).allMatch(rule -> rule.namespace().equals(namespace));
    ready(withDerivedRights(builder));

    putWidget("a");
    eventually().until(() -> statusOf("a").path("note").asString("").equals("made"));
    assertThat(admin.get(widgetPath("a")).at("/metadata/finalizers/0").asString())
        .isEqualTo("contract.lull.dev/clean");
    admin.delete(widgetPath("a"));
    eventually().until(() -> admin.find(widgetPath("a")).isEmpty());

    assertThat(cleaned).containsOnly("a");
    assertThat(admin.find(configMapPath("child"))).isEmpty();
    assertThat(admin.list("/api/v1/namespaces/" + namespace + "/events"))
        .extracting(event -> event.path("reason").asString())
        .containsExactly("Made");
    assertThat(audit.writes()).noneMatch(write -> write.code() == 403);
  }

  @Test
  void namesTheMissingDeclaration() throws Exception {
    putWidget("reads");
    putWidget("writes");
    Manager manager =
        ready(
            builder()
                .add(
                    controller(
                        (widget, context) -> {
                          if (widget.metadata().name().equals("reads")) {
                            context.cache(ConfigMap.class);
                          }
                          context.apply(ConfigMap.of("", "child", "x"));
                        })));
    eventually().until(() -> lastError(manager, "reads").contains("add reads(ConfigMap.class)"));
    eventually().until(() -> lastError(manager, "writes").contains("add owns(ConfigMap.class)"));
    audit.assertNoWrites();
  }

  @Test
  void aFailingOrEndlessReconcileHarmsOnlyItsKey() throws Exception {
    List.of("throws", "hangs", "fine").forEach(this::putWidget);
    putWidget("misfit", "{size: big}");
    AtomicInteger failures = new AtomicInteger();
    Manager manager =
        ready(
            builder()
                .timing(Timing.RECONCILE_TIMEOUT, Duration.ofMillis(700))
                .add(
                    controller(
                        (widget, context) -> {
                          String name = widget.metadata().name();
                          if (name.equals("throws") && failures.incrementAndGet() <= 3) {
                            throw new IOException("not yet");
                          }
                          if (name.equals("hangs")) {
                            new CountDownLatch(1).await();
                          }
                          context.status(Widget.Status.noting("done"));
                        })));
    eventually().until(() -> statusOf("fine").has("note") && statusOf("throws").has("note"));
    eventually().until(() -> lastError(manager, "hangs").contains("time limit"));
    eventually()
        .until(() -> lastError(manager, "misfit").contains("does not fit Widget at /spec/size"));
    assertThat(count("controller_runtime_reconcile_errors")).isGreaterThanOrEqualTo(5);
  }

  @Test
  void followsMappingsFiltersDelaysAndOutsideTriggers() throws Exception {
    putWidget("a");
    List<String> gone = new CopyOnWriteArrayList<>();
    AtomicInteger passes = new AtomicInteger();
    CompletableFuture<Loop> queue = new CompletableFuture<>();
    Manager manager =
        ready(
            builder()
                .add(
                    new Controller<RawObject>() {
                      @Override
                      public void declare(Declaration<RawObject> declaration) {
                        declaration
                            .reconciles(Source.of(Widget.KIND).inNamespace(namespace))
                            .filter(Change::generationChanged);
                        declaration.watches(
                            configMaps,
                            map -> List.of(key(requireNonNull(map.data().get("value")))));
                      }

                      @Override
                      public void start(Cluster cluster, Loop loop) {
                        queue.complete(loop);
                      }

                      @Override
                      public Outcome reconcile(RawObject widget, Context<RawObject> context) {
                        return passes.incrementAndGet() == 1
                            ? Outcome.requeueAfter(Duration.ofMillis(50))
                            : Outcome.done();
                      }

                      @Override
                      public Outcome gone(Key key, Cluster cluster) {
                        gone.add(key.name());
                        return Outcome.done();
                      }
                    }));
    eventually().until(() -> passes.get() == 2);
    admin.patch(widgetPath("a"), "metadata: {labels: {filtered: out}}");
    admin.apply(
        namespace, "{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, data: {value: a}}");
    eventually().until(() -> passes.get() == 3);
    admin.patch(configMapPath("m"), "data: {value: absent}");
    eventually().until(() -> passes.get() == 4 && gone.equals(List.of("absent")));
    queue.get().trigger(key("a"), "a webhook");
    eventually().until(() -> passes.get() == 5);
    admin.delete(widgetPath("a"));
    eventually()
        .until(
            () -> gone.contains("a") && manager.explain(key("a")).get(0).reconciles().size() == 6);

    assertThat(manager.explain(key("a")).get(0).reconciles())
        .flatExtracting(Explanation.Reconcile::triggers)
        .containsExactly(
            "found by the first list",
            "requeue after a delay",
            "ConfigMap " + key("m") + " created",
            "ConfigMap " + key("m") + " changed",
            "a webhook",
            "Widget " + key("a") + " deleted");
  }

  @Test
  void resyncsOnlyIfAsked() throws Exception {
    putWidget("a");
    AtomicInteger usual = new AtomicInteger();
    AtomicInteger resynced = new AtomicInteger();
    ready(builder().add(controller((widget, context) -> usual.incrementAndGet())));
    ready(
        builder()
            .timing(Timing.RESYNC, Duration.ofMillis(50))
            .add(controller((widget, context) -> resynced.incrementAndGet())));
    eventually().until(() -> resynced.get() >= 4 && usual.get() > 0);
    assertThat(usual).hasValue(1);
    assertThat(audit.lists()).hasSize(2);
  }

  @Test
  void reportsAHotLoopWithItsField() throws Exception {
    putWidget("a");
    Manager manager =
        ready(
            builder()
                .add(
                    controller(
                        (widget, context) ->
                            context.status(Widget.Status.noting("at " + System.nanoTime())))));
    eventually().until(() -> count("lull_hot_loops") > 0);
    eventually()
        .untilAsserted(
            () ->
                assertThat(manager.explain(key("a")).get(0).hotFields())
                    .containsExactly("Widget " + key("a") + " /status/note"));
  }

  @Test
  void runsOnAClusterThatComesAndGoes() throws Exception {
    putWidget("a");
    Manager manager = ready(builder());
    List<Key> seen = new CopyOnWriteArrayList<>();
    try (Cluster east = manager.cluster().connect("east", server.kubeconfig().access())) {
      east.run(controller((widget, context) -> seen.add(context.key())));
      eventually().until(() -> seen.contains(key("a").in("east")));
      assertThatThrownBy(() -> manager.cluster().connect("east", server.kubeconfig().access()))
          .hasMessageContaining("open already");
      assertThat(meters.getMeters()).anyMatch(meter -> meter.getId().toString().contains("east"));
    }
    eventually().until(() -> audit.openWatches().isEmpty());
    assertThat(meters.getMeters()).noneMatch(meter -> meter.getId().toString().contains("east"));
    assertThat(manager.explain(key("a"))).isEmpty();
  }

  @Test
  void isIdleOnlyWhenNothingRunsOrAwaitsARetry() throws Exception {
    IntStream.range(0, 5).forEach(i -> putWidget("w" + i));
    AtomicBoolean failing = new AtomicBoolean(true);
    Manager.Builder builder =
        builder()
            .add(
                controller(
                    (widget, context) -> {
                      if (failing.get() && widget.metadata().name().equals("w0")) {
                        throw new ApiException("Busy", "not yet", null);
                      }
                      context.status(Widget.Status.noting("done"));
                    }));
    Manager manager = ready(builder);
    assertThatThrownBy(() -> manager.awaitIdle(Duration.ofMillis(300)))
        .hasMessageContainingAll("Still busy", "widgets");
    failing.set(false);
    manager.awaitIdle(PATIENCE);
    assertThat(audit.writes()).hasSize(5);
  }

  @Test
  void aCleanUpThatSaysGoneIsDone() throws Exception {
    putWidget("a");
    ready(
        builder()
            .add(
                controller(
                    declaration ->
                        declaration.cleanUp(
                            "contract.lull.dev/clean", (widget, context) -> Outcome.gone()),
                    (widget, context) -> {})));
    eventually().until(() -> admin.get(widgetPath("a")).at("/metadata/finalizers").size() == 1);
    admin.delete(widgetPath("a"));
    eventually().until(() -> admin.find(widgetPath("a")).isEmpty());
  }
}
