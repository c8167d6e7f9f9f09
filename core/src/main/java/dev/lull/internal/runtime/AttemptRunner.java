package dev.lull.internal.runtime;

import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.internal.thread.Cancellable;
import dev.lull.internal.thread.Scope;
import dev.lull.internal.thread.Task;
import dev.lull.model.Timing;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Runs the attempts of one {@link WorkLoop}, and logs, counts and records how each ended. */
final class AttemptRunner {
  // Users set the level of these lines by the loop's class.
  private static final Logger log = LoggerFactory.getLogger(WorkLoop.class);

  private final String name;
  private final String kind;
  private final Loop.Task task;
  private final Scope scope;
  private final LoopMeters meters;
  private final ReconcileHistory history;
  private final Duration timeLimit;

  AttemptRunner(
      String name, WorkLoop.Spec spec, Scope scope, LoopMeters meters, RunningManager manager) {
    this.name = name;
    this.kind = spec.kind();
    this.task = spec.task();
    this.scope = scope;
    this.meters = meters;
    this.history = manager.history();
    this.timeLimit = manager.settings().timings().of(Timing.RECONCILE_TIMEOUT);
    scope.onCancel(() -> history.forget(name));
  }

  /** Runs an attempt on a thread of its own, within the time limit, and then {@code finish}. */
  void start(Attempt attempt, Consumer<Ending> finish) {
    scope.run(
        name,
        () -> {
          Cancellable limit = scope.after(timeLimit, Task.current().orElseThrow()::cancel);
          Ending ending = new Ending(Outcome.retry(), null, true);
          try {
            ending = run(attempt);
          } finally {
            limit.cancel();
            finish.accept(ending);
          }
        });
  }

  /** Runs an attempt on the caller's thread, with no time limit. */
  Ending run(Attempt attempt) {
    try (MDC.MDCCloseable controller = MDC.putCloseable("controller", name);
        MDC.MDCCloseable key = MDC.putCloseable("key", attempt.work().key().toString())) {
      return runTask(attempt);
    }
  }

  private Ending runTask(Attempt attempt) {
    Outcome outcome;
    try {
      outcome = attempt.run(task);
    } catch (Exception | Error e) {
      if (!scope.isCancelled()) {
        record(attempt, null, FailureLog.report(name, attempt, e, timeLimit));
      }
      return new Ending(Outcome.retry(), e, Retries.isRetried(attempt, e));
    }
    boolean givesUp = outcome.isRetry() && !Retries.isRetried(attempt, null);
    if (givesUp) {
      log.warn("{} gives up on {} after {} attempts", name, attempt.work().key(), attempt.number());
    }
    record(attempt, outcome, outcome + (givesUp ? " (not retried)" : ""));
    return new Ending(outcome, null, outcome.isRetry() && !givesUp);
  }

  private void record(Attempt attempt, @Nullable Outcome outcome, String shown) {
    meters.finished(attempt, outcome);
    if (!scope.isCancelled() && history.record(name, kind, attempt, outcome, shown)) {
      meters.hotLoops.increment();
    }
  }
}
