package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.internal.http.Failures;
import dev.lull.internal.metrics.SharedMeters;
import dev.lull.internal.thread.Cancellable;
import dev.lull.internal.thread.Scope;
import dev.lull.model.AlreadyOwnedException;
import dev.lull.model.ApiException;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.spi.WorkQueue;
import dev.lull.spi.WorkQueue.Priority;
import dev.lull.spi.Written;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands a queue's keys to tasks. The lock guards the queue, and is never held while a task runs.
 */
final class WorkLoop implements Loop {
  private static final Logger log = LoggerFactory.getLogger(WorkLoop.class);
  private static final int REMEMBERED_TRIGGERS = 4;
  private static final Trigger RETRY = Trigger.of("retry");
  private static final Trigger REQUEUE = Trigger.of("requeue after a delay");

  /**
   * What a loop does.
   *
   * @param kind what its keys name, if known
   * @param term the term in which work may start now; 0 if none may
   */
  record Spec(String kind, int workers, LongSupplier term, Loop.Task task) {}

  private final String name;
  private final String cluster;
  private final Spec spec;
  private final Scope scope;
  private final InstantSource clock;
  private final Duration timeLimit;
  private final BooleanSupplier managerIsClosing;
  private final ReconcileHistory history;
  private final BacklogThrottle throttle;
  private final Runnable resume;
  private final LoopMeters meters;
  private final Consumer<WorkLoop> onClose;
  private final WorkQueue<Key> queue;
  private final Map<Key, List<Trigger>> triggers = new HashMap<>();
  private final Map<Key, Attempt> running = new HashMap<>();

  /** The keys whose last attempt failed, with what their failed attempts wrote. */
  private final Map<Key, OwnWrites> backingOff = new HashMap<>();

  private Cancellable timer = Cancellable.NOTHING;
  private @Nullable Long timerDue;

  WorkLoop(ClusterRuntime runtime, String loopName, Spec spec, Consumer<WorkLoop> onClose) {
    ManagerSettings settings = runtime.manager().settings();
    this.name = runtime.isManagersOwn() ? loopName : loopName + "@" + runtime.name();
    this.cluster = runtime.name();
    this.spec = spec;
    this.scope = runtime.scope().child();
    this.clock = settings.clock();
    this.timeLimit = settings.timings().of(Timing.RECONCILE_TIMEOUT);
    this.managerIsClosing = runtime.manager()::isClosing;
    this.history = runtime.manager().history();
    this.throttle = runtime.manager().throttle();
    this.resume = () -> scope.after(Duration.ZERO, this::dispatch);
    this.onClose = onClose;
    this.queue = runtime.connection().queues().create();
    this.meters = new LoopMeters(new SharedMeters(settings.meters(), scope), name, spec.workers());
    meters.observe(this::depth, this::active, this::unfinishedSeconds);
    scope.onCancel(() -> history.forget(name));
  }

  @Override
  public void trigger(Key key, String cause) {
    Priority inherited =
        Attempt.current().map(attempt -> attempt.work().priority()).orElse(Priority.HIGH);
    add(key, inherited, Trigger.of(cause));
  }

  @Override
  public void trigger(Key key, Change change) {
    add(key, change.initial() ? Priority.LOW : Priority.HIGH, Trigger.of(change));
  }

  @Override
  public void triggerInBackground(Key key, String cause) {
    add(key, Priority.LOW, Trigger.of(cause));
  }

  @Override
  public void close() {
    scope.close();
    onClose.accept(this);
  }

  boolean isClosed() {
    return scope.isCancelled();
  }

  /** The name, if a key is being worked on, is due, or waits for a retry. */
  synchronized Optional<String> busy() {
    boolean idle =
        running.isEmpty()
            && queue.depth() == 0
            && triggers.values().stream().noneMatch(causes -> causes.contains(RETRY));
    return idle || isClosed() ? Optional.empty() : Optional.of(name);
  }

  synchronized boolean hasRunningWork() {
    Attempt current = Attempt.current().orElse(null);
    return !isClosed() && running.values().stream().anyMatch(attempt -> !attempt.equals(current));
  }

  /** Starts all the work that may start, and sets the timer for what is due later. */
  synchronized void dispatch() {
    long term = managerIsClosing.getAsBoolean() ? 0 : spec.term().getAsLong();
    while (term != 0 && running.size() < spec.workers() && !isClosed()) {
      Optional<WorkQueue.Work<Key>> next = pauseBacklog() ? Optional.empty() : queue.poll();
      if (next.isEmpty()) {
        queue.nextDue().ifPresent(this::wakeAfter);
        return;
      }
      List<Trigger> causes = requireNonNullElse(triggers.remove(next.get().key()), List.of());
      Attempt attempt = new Attempt(next.get(), term, causes, clock.instant());
      running.put(next.get().key(), attempt);
      Cancellable claim = isNewWork(attempt) ? throttle.claim(scope) : Cancellable.NOTHING;
      scope.run(name, () -> run(attempt, claim));
    }
  }

  /** Backlogs do not pause for a retry or a requeue, because those can repeat for ever. */
  private static boolean isNewWork(Attempt attempt) {
    return attempt.work().priority() == Priority.HIGH
        && !List.of(RETRY, REQUEUE).containsAll(attempt.triggers());
  }

  /** Pauses if only a backlog is due while new work runs, and says whether it did. */
  private boolean pauseBacklog() {
    Duration pause = queue.onlyLowIsDue() ? throttle.pause(resume) : Duration.ZERO;
    if (pause.isZero()) {
      return false;
    }
    wakeAfter(pause);
    return true;
  }

  private synchronized void add(Key given, Priority priority, Trigger trigger) {
    if (isClosed()) {
      return;
    }
    // A mapping may return keys without a cluster, so a controller's keys are given its own.
    Key key = spec.kind().isEmpty() || given.cluster().equals(cluster) ? given : given.in(cluster);
    meters.adds.increment();
    Attempt attempt = running.get(key);
    if (attempt != null && trigger.isChange() && attempt.deferred().size() < OwnWrites.LIMIT) {
      // A watch can report a write before its answer arrives, so judge this when the attempt ends.
      attempt.deferred().add(trigger);
    } else {
      enqueue(key, priority, trigger);
      dispatch();
    }
  }

  /** Queues a key at once, unless that would let its own writes cut its back-off short. */
  private void enqueue(Key key, Priority priority, Trigger trigger) {
    OwnWrites own = backingOff.get(key);
    if (own == null || !own.caused(trigger)) {
      queue.add(key, priority, Duration.ZERO);
      recordTrigger(key, trigger);
    }
  }

  private void recordTrigger(Key key, Trigger trigger) {
    List<Trigger> known = triggers.getOrDefault(key, List.of());
    if (known.equals(List.of(REQUEUE))) {
      known = List.of(); // This trigger starts the reconcile before the delay has passed.
    } else if (!known.isEmpty() && trigger.equals(REQUEUE)) {
      return;
    }
    if (known.size() < REMEMBERED_TRIGGERS && !known.contains(trigger)) {
      triggers.put(key, ImmutableList.<Trigger>builder().addAll(known).add(trigger).build());
    }
  }

  private void wakeAfter(Duration delay) {
    long time = System.nanoTime() + delay.toNanos();
    if (timerDue == null || time - timerDue < -1_000_000) {
      timer.cancel();
      timerDue = time;
      timer = scope.after(delay, this::onTimer);
    }
  }

  private synchronized void onTimer() {
    timerDue = null;
    dispatch();
  }

  private void run(Attempt attempt, Cancellable claim) {
    Cancellable limit =
        scope.after(timeLimit, dev.lull.internal.thread.Task.current().orElseThrow()::cancel);
    Outcome outcome = Outcome.retry();
    Duration atLeast = Duration.ZERO;
    try {
      outcome = attempt.run(spec.task());
      record(attempt, outcome, outcome.toString());
    } catch (Exception | Error e) {
      atLeast = e instanceof ApiException refusal ? refusal.retryAfter().orElse(atLeast) : atLeast;
      failed(attempt, e);
    } finally {
      limit.cancel();
      finish(attempt, claim, outcome, atLeast);
    }
  }

  private void failed(Attempt attempt, Throwable failure) {
    if (isClosed()) {
      return;
    }
    Key key = attempt.work().key();
    boolean overdue = attempt.elapsed().compareTo(timeLimit) >= 0;
    String why =
        overdue
            ? "ran past its time limit of " + timeLimit
            : Failures.oneLine(
                failure instanceof ApiException ? "" + failure.getMessage() : failure.toString());
    record(attempt, null, why);
    if (overdue || !(failure instanceof ApiException refusal)) {
      log.error("{} failed on {}: {}", name, key, why, failure);
    } else if (isRoutine(attempt, refusal)) {
      log.debug("{} will retry {}: {}", name, key, why);
    } else {
      log.warn("{} failed on {}: {}", name, key, why);
    }
  }

  /** A lost Lease, a write conflict, or a retry that finds a child still somebody else's. */
  private static boolean isRoutine(Attempt attempt, ApiException refusal) {
    return refusal instanceof AlreadyOwnedException
        ? attempt.triggers().contains(RETRY)
        : refusal.reason().equals("NotLeader") || refusal.code() == 409;
  }

  private void record(Attempt attempt, @Nullable Outcome outcome, String shown) {
    meters.finished(attempt, outcome);
    if (!isClosed() && history.record(name, spec.kind(), attempt, outcome, shown)) {
      meters.hotLoops.increment();
    }
  }

  private synchronized void finish(
      Attempt attempt, Cancellable claim, Outcome outcome, Duration atLeast) {
    Key key = attempt.work().key();
    Priority priority = attempt.work().priority();
    if (outcome.isRetry()) {
      for (Written change : attempt.changes()) {
        backingOff.computeIfAbsent(key, first -> new OwnWrites()).add(change);
      }
      queue.retry(key, priority, atLeast);
      meters.retries.increment();
    } else {
      backingOff.remove(key);
      queue.forget(key);
    }
    // The queue keeps the earliest of these times.
    outcome.delay().ifPresent(delay -> queue.add(key, priority, delay));
    attempt.repeatWithin().ifPresent(delay -> queue.add(key, priority, delay));
    if (outcome.isRetry() || outcome.delay().or(attempt::repeatWithin).isPresent()) {
      recordTrigger(key, outcome.isRetry() ? RETRY : REQUEUE);
    }
    attempt.deferred().forEach(change -> enqueue(key, Priority.HIGH, change));
    queue.done(key);
    running.remove(key);
    dispatch();
    claim.cancel(); // After dispatch, so backlogs stay paused if more new work follows.
  }

  private synchronized int depth() {
    return queue.depth();
  }

  private synchronized int active() {
    return running.size();
  }

  private synchronized double unfinishedSeconds() {
    return running.values().stream().mapToLong(attempt -> attempt.elapsed().toMillis()).sum() / 1e3;
  }
}
