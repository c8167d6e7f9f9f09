package dev.lull.internal.discovery;

import static com.google.common.base.Preconditions.checkState;
import static dev.lull.internal.discovery.FakeServer.aggregated;
import static dev.lull.internal.discovery.FakeServer.group;
import static dev.lull.internal.discovery.FakeServer.resource;
import static dev.lull.internal.discovery.FakeServer.version;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lull.discovery.ApiCatalog;
import dev.lull.model.ApiException;
import dev.lull.model.Kind;
import dev.lull.model.Timing;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DiscoveryCacheTest {
  private static final Kind THING = Kind.of("a/v1", "Thing");
  private static final String THINGS =
      aggregated(group("a", version("v1", resource("things", "Thing"))));
  private static final ConditionFactory SOON =
      await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(5));

  private final FakeServer server = new FakeServer();

  @BeforeEach
  void serveOnlyTheCore() {
    server.serveAggregated("/api", FakeServer.CORE);
    server.serveAggregated("/apis", aggregated());
  }

  @AfterEach
  void close() {
    server.close();
  }

  @Test
  void nothingIsSentOrCertainUntilAsked() {
    DiscoveryCache cache = new DiscoveryCache(server.calls());

    assertThat(cache.catalog().doubt(THING)).isPresent();
    assertThat(server.log).isEmpty();
    assertThat(cache.refresh().doubt(THING)).isEmpty();
  }

  @Test
  void callersAtStartUpShareOneFetchWithoutWaitingForTheInterval() {
    server.timings.put(Timing.DISCOVERY_MIN_INTERVAL, Duration.ofHours(1));
    DiscoveryCache cache = new DiscoveryCache(server.calls());
    CountDownLatch gate = server.hold("/apis");
    List<Caller> callers = Stream.generate(() -> new Caller(cache)).limit(10).toList();
    gate.countDown();

    callers.forEach(caller -> assertThat(caller.result.join().failure()).isEmpty());
    assertThat(server.fetches()).isEqualTo(1);
  }

  @Test
  void aLaterCallerIsNotGivenAFetchThatBeganBeforeIt() {
    DiscoveryCache cache = new DiscoveryCache(server.calls());
    cache.refresh();
    CountDownLatch gate = server.hold("/apis");
    cache.refreshSoon();
    SOON.until(() -> server.hanging.get() == 1);
    server.serveAggregated("/apis", THINGS);
    List<Caller> callers = List.of(new Caller(cache), new Caller(cache));
    gate.countDown();

    callers.forEach(caller -> assertThat(caller.result.join().find(THING)).isPresent());
    assertThat(server.fetches()).isEqualTo(3);
  }

  @Test
  void aFloodOfRequestsIsHeldToTheMinimumInterval() {
    server.timings.put(Timing.DISCOVERY_MIN_INTERVAL, Duration.ofMillis(50));
    DiscoveryCache cache = new DiscoveryCache(server.calls());
    long start = System.nanoTime();
    SOON.until(
        () -> {
          cache.refreshSoon();
          return server.fetches() >= 5;
        });

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(200));
  }

  @Test
  void theTimerRefreshesAndOnlyChangesAreAnnouncedOncePerOwner() {
    server.timings.put(Timing.DISCOVERY_REFRESH, Duration.ofMillis(5));
    DiscoveryCache cache = new DiscoveryCache(server.calls());
    AtomicInteger heard = new AtomicInteger();
    cache.onChange("broken", () -> checkState(false, "A listener's own bug"));
    cache.onChange("owner", heard::incrementAndGet);
    cache.onChange("owner", heard::incrementAndGet);
    cache.refresh();
    server.serveAggregated("/apis", THINGS);

    SOON.until(() -> heard.get() >= 2 && cache.catalog().find(THING).isPresent());
    cache.refresh();
    cache.refresh();
    assertThat(heard).hasValue(2);
  }

  @Test
  void aFailureIsRetriedLongBeforeThePeriodEnds() {
    server.serve("/apis", 500, "");
    DiscoveryCache cache = new DiscoveryCache(server.calls());
    assertThat(cache.refresh().failure()).isPresent();
    server.serveAggregated("/apis", THINGS);

    SOON.until(() -> cache.catalog().find(THING).isPresent());
  }

  @Test
  void anInterruptFreesOneCallerAndClosingFreesTheRest() {
    DiscoveryCache cache = new DiscoveryCache(server.calls());
    server.hold("/apis");
    Caller interrupted = new Caller(cache);
    Caller other = new Caller(cache);

    interrupted.thread.interrupt();
    assertThatThrownBy(interrupted.result::join).hasCauseInstanceOf(ApiException.class);
    assertThat(other.result).isNotDone();

    server.close();
    assertThatThrownBy(other.result::join).hasCauseInstanceOf(ApiException.class);
    assertThat(server.hanging).hasValue(0);
    assertThatThrownBy(cache::refresh).isInstanceOf(ApiException.class);
  }

  /** A thread that is waiting in {@code refresh}. */
  private static final class Caller {
    final CompletableFuture<ApiCatalog> result;
    Thread thread;

    Caller(DiscoveryCache cache) {
      result = CompletableFuture.supplyAsync(cache::refresh, body -> thread = new Thread(body));
      thread.start();
      SOON.until(
          () ->
              thread.getState() == Thread.State.WAITING
                  && Stream.of(thread.getStackTrace())
                      .anyMatch(frame -> frame.getMethodName().equals("wait")));
    }
  }
}
