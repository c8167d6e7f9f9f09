package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.lull.Outcome;
import dev.lull.internal.metrics.SharedMeters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One loop's metrics, under the names that dashboards for controller-runtime query. */
final class LoopMeters {
  final Counter adds;
  final Counter retries;
  final Counter hotLoops;
  final Counter terminalErrors;

  private final SharedMeters meters;
  private final String loop;
  private final Counter errors;
  private final Timer waited;
  private final Timer worked;
  private final Timer reconciled;
  private final Map<String, Counter> results = new HashMap<>();

  LoopMeters(SharedMeters meters, String loop, int workers) {
    this.meters = meters;
    this.loop = loop;
    this.adds = meters.counter("workqueue_adds", queueTags());
    this.retries = meters.counter("workqueue_retries", queueTags());
    this.waited = meters.timer("workqueue_queue_duration", queueTags());
    this.worked = meters.timer("workqueue_work_duration", queueTags());
    this.errors = meters.counter("controller_runtime_reconcile_errors", "controller", loop);
    this.reconciled = meters.timer("controller_runtime_reconcile_time", "controller", loop);
    this.terminalErrors =
        meters.counter("controller_runtime_terminal_reconcile_errors", "controller", loop);
    this.hotLoops = meters.counter("lull_hot_loops", "controller", loop);
    meters.gauge("controller_runtime_max_concurrent_reconciles", () -> workers, "controller", loop);
    for (String result : List.of("success", "error", "requeue", "requeue_after")) {
      results.put(
          result,
          meters.counter("controller_runtime_reconcile", "controller", loop, "result", result));
    }
  }

  void observe(
      Supplier<Number> depth, Supplier<Number> active, Supplier<Number> unfinishedSeconds) {
    meters.gauge("workqueue_depth", depth, queueTags());
    meters.gauge("workqueue_unfinished_work_seconds", unfinishedSeconds, queueTags());
    meters.gauge("controller_runtime_active_workers", active, "controller", loop);
  }

  /** Counts an attempt; its outcome is null if it failed. */
  void finished(Attempt attempt, @Nullable Outcome outcome) {
    Duration took = attempt.elapsed();
    waited.record(attempt.work().waited());
    worked.record(took);
    reconciled.record(took);
    if (outcome == null) {
      errors.increment();
    }
    requireNonNull(results.get(resultOf(outcome))).increment();
  }

  private static String resultOf(@Nullable Outcome outcome) {
    if (outcome == null) {
      return "error";
    }
    return outcome.isRetry()
        ? "requeue"
        : outcome.delay().isPresent() ? "requeue_after" : "success";
  }

  private String[] queueTags() {
    return new String[] {"name", loop, "controller", loop};
  }
}
