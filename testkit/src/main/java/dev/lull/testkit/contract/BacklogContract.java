package dev.lull.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.lull.Cluster;
import dev.lull.Outcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** When the backlog of one loop pauses for the work of another. */
abstract class BacklogContract extends Scenario {
  @Test
  void aBacklogPausesForNewWorkButNotForEver() throws Exception {
    Cluster cluster = ready(builder()).cluster();
    cluster.loop("hanging", 1, key -> hang()).trigger(key("new"), "a change");

    Stopwatch paused = Stopwatch.createStarted();
    CompletableFuture<Duration> served = new CompletableFuture<>();
    cluster
        .loop(
            "backlog",
            1,
            key -> {
              served.complete(paused.elapsed());
              return Outcome.done();
            })
        .triggerInBackground(key("old"), "a first list");

    assertThat(served).succeedsWithin(PATIENCE);
    assertThat(served.get()).isGreaterThan(Duration.ofMillis(900));
  }

  @Test
  void aBacklogPausesNeitherForFinishedWorkNorForARetry() throws Exception {
    Cluster cluster = ready(builder()).cluster();
    AtomicInteger tries = new AtomicInteger();
    cluster
        .loop("failing", 1, key -> tries.incrementAndGet() == 1 ? Outcome.retry() : hang())
        .trigger(key("new"), "a change");
    eventually().until(() -> tries.get() == 2 && depth("failing") == 0);

    cluster.loop("backlog", 1, key -> hang()).triggerInBackground(key("old"), "a first list");

    assertThat(depth("backlog")).isZero();
  }

  private double depth(String loop) {
    return meters.get("workqueue_depth").tag("name", "lull/" + loop).gauge().value();
  }

  private static Outcome hang() throws InterruptedException {
    new CountDownLatch(1).await();
    return Outcome.done();
  }
}
