package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Manager;
import dev.lull.Outcome;
import dev.lull.Source;
import dev.lull.model.ApiException;
import dev.lull.model.Freshness;
import dev.lull.model.LabelSelector;
import dev.lull.testkit.AuditLog;
import dev.lull.testkit.Fault;
import dev.lull.testkit.Leaks;
import dev.lull.testkit.Match;
import dev.lull.testkit.Relay;
import dev.lull.testkit.Rule;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing outlives its owner. */
abstract class LifetimeContract extends Scenario {
  private static void assertJoined(Leaks leaks) {
    assertThat(leaks.newThreads()).noneMatch(thread -> thread.contains("lull-"));
    leaks.assertNoNewThreads();
    leaks.assertNoNewSockets();
  }

  @Test
  void closeJoinsAParkedWatchABlockedHandlerAndAHungRequest() throws Exception {
    putWidget("a");
    Relay relay = closing(Relay.tcp(server));
    Leaks leaks = Leaks.snapshot();
    CountDownLatch stalled = new CountDownLatch(1);
    CompletableFuture<Thread> writer = new CompletableFuture<>();
    Manager manager =
        withBlockedHandler(
            relay,
            (widget, context) -> {
              stalled.await();
              writer.complete(Thread.currentThread());
              context.status(Widget.Status.noting("x"));
            });
    relay.stallAll();
    stalled.countDown();
    eventually().until(() -> writer.get().getState() != Thread.State.RUNNABLE);

    manager.close();
    assertJoined(leaks);
    assertThat(meters.getMeters()).isEmpty();
  }

  @Test
  void closeJoinsThemOverHttp1Too() throws Exception {
    putWidget("a");
    Relay relay = httpRelay();
    Rule hung = relay.on(Match.write()).inject(Fault.hang());
    Leaks leaks = Leaks.snapshot();
    Manager manager =
        withBlockedHandler(relay, (widget, context) -> context.status(Widget.Status.noting("x")));
    eventually().until(() -> hung.hits() == 1);

    manager.close();
    assertJoined(leaks);
  }

  private Manager withBlockedHandler(Relay relay, Step step) throws InterruptedException {
    Manager manager = ready(builder(relay.kubeconfig()).add(controller(step)));
    CountDownLatch blocked = new CountDownLatch(1);
    manager
        .cluster()
        .watch(
            "blocked",
            widgets,
            change -> {
              blocked.countDown();
              assertThatThrownBy(new CountDownLatch(1)::await)
                  .isInstanceOf(InterruptedException.class);
            });
    blocked.await();
    return manager;
  }

  @Test
  void nothingStartsOnceClosingHasBegun() throws Exception {
    Leaks leaks = Leaks.snapshot();
    for (int round = 0; round < 15; round++) {
      Manager manager =
          builder()
              .leaderElection(namespace, "lease")
              .add(controller((widget, context) -> {}))
              .start();
      CountDownLatch racing = new CountDownLatch(round + 1);
      Thread starter =
          new Thread(
              () -> {
                try {
                  for (int i = 0; i < 40; i++, racing.countDown()) {
                    Cluster other =
                        manager.cluster().connect("c" + i, server.kubeconfig().access());
                    other.watch("racer", widgets, change -> {});
                    other.loop("racer", 1, key -> Outcome.retry()).trigger(key("a"), "a race");
                  }
                } catch (ApiException refused) {
                  assertThat(refused.reason()).isEqualTo("Closed");
                }
              });
      starter.start();
      racing.await();
      manager.close();
      starter.join();
    }
    assertJoined(leaks);
    eventually().until(() -> audit.openWatches().isEmpty());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void twoHundredInformersComeAndGo(boolean serverUp) throws Exception {
    Relay relay = closing(Relay.tcp(server));
    Leaks leaks = Leaks.snapshot();
    Manager manager =
        ready(
            builder(relay.kubeconfig()).requestsPerSecond(1000).leaderElection(namespace, "lease"));
    eventually().until(() -> manager.health().leading());
    manager.cluster().refreshApis();
    if (!serverUp) {
      relay.refuse();
    }
    List<Source<ConfigMap>> sources =
        IntStream.range(0, 200)
            .mapToObj(i -> configMaps.labelled(LabelSelector.of("n", "" + i)))
            .toList();
    List<Cache<ConfigMap>> caches =
        sources.stream()
            .map(source -> manager.cluster().watch("test", source, change -> {}))
            .toList();
    Freshness.State expected = serverUp ? Freshness.State.CURRENT : Freshness.State.STALE;
    eventually()
        .until(() -> caches.stream().allMatch(cache -> cache.freshness().state() == expected));
    if (serverUp) {
      AuditLog beside = server.audit().mark();
      manager.cluster().apply(ConfigMap.of(namespace, "m", "written beside them"));
      eventually()
          .until(
              () ->
                  beside.requests().stream()
                      .anyMatch(request -> request.isLease() && request.code() == 200));
    }

    sources.forEach(source -> manager.cluster().unwatch("test", source));
    eventually()
        .until(
            () ->
                audit.openWatches().isEmpty()
                    && leaks.newThreads().stream()
                        .noneMatch(thread -> thread.contains("lull-watch")));
    manager.close();
    assertJoined(leaks);
  }

  @Test
  void aReconcileMayCloseItsManager() throws Exception {
    Leaks leaks = Leaks.snapshot();
    CompletableFuture<Manager> self = new CompletableFuture<>();
    self.complete(ready(builder().add(controller((widget, context) -> self.get().close()))));
    putWidget("a");
    self.get().awaitShutdown();
    leaks.assertNoNewThreads();
  }
}
