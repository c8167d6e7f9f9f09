package dev.lull.internal.runtime;

import static dev.lull.internal.runtime.Trigger.REQUEUE;
import static dev.lull.internal.runtime.Trigger.RETRY;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.internal.Recent;
import dev.lull.internal.metrics.SharedMeters;
import dev.lull.internal.thread.Cancellable;
import dev.lull.internal.thread.Scope;
import dev.lull.model.ApiException;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.spi.WorkQueue;
import dev.lull.spi.WorkQueue.Priority;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each key of a queue is worked on, and hands it to the {@link AttemptRunner}. The
 * lock guards the queue, and is never held while a task runs.
 */
final class WorkLoop implements Loop {
  private static final int REMEMBERED_TRIGGERS = 4;
  private static final Duration LEASE_PAUSE = Duration.ofMillis(200);
  private static final int REMEMBERED_CHANGES = 1_000;
  private static final String NEW_SHARD = "taken over by this shard";

  /**
   * What a loop does.
   *
   * @param kind what its keys name, if known
   * @param term the term in which work may start now; 0 if none may
   * @param admission empty for a key that this replica may not work on now
   */
  record Spec(
      String kind,
      int workers,
      Limits limits,
      LongSupplier term,
      Function<Key, Optional<Share.Grant>> admission,
      Loop.Task task) {}

  private final String name;
  private final String cluster;
  private final Spec spec;
  private final Scope scope;
  private final InstantSource clock;
  private final BooleanSupplier managerIsClosing;
  private final BooleanSupplier renewalIsLate;
  private final AttemptRunner runner;
  private final BacklogThrottle throttle;
  private final Runnable resume;
  private final LoopMeters meters;
  private final Consumer<WorkLoop> onClose;
  private final WorkQueue<Key> queue;
  private final Map<Key, List<Trigger>> triggers = new HashMap<>();
  private final Map<Key, Attempt> running = new HashMap<>();

  /** The keys of other shards that no cache would show again. */
  private final Set<Key> parked;

  /** The keys of other shards that changed last, oldest first. Their holder may have been dead. */
  private final Set<Key> changedElsewhere = new LinkedHashSet<>();

  private final Retries retries = new Retries();
  private final RateLimiter overallRate;
  private final RateLimiter keyRate;

  private Cancellable timer = Cancellable.NOTHING;
  private @Nullable Long timerDue;

  WorkLoop(ClusterRuntime runtime, String loopName, Spec spec, Consumer<WorkLoop> onClose) {
    ManagerSettings settings = runtime.manager().settings();
    this.name = runtime.isManagersOwn() ? loopName : loopName + "@" + runtime.name();
    this.cluster = runtime.name();
    this.spec = spec;
    this.scope = runtime.scope().child();
    this.clock = settings.clock();
    this.managerIsClosing = runtime.manager()::isClosing;
    this.renewalIsLate = runtime.manager()::isRenewalLate;
    this.throttle = runtime.manager().throttle();
    this.resume = () -> scope.after(Duration.ZERO, this::dispatch);
    this.onClose = onClose;
    // Every deletion parks a controller's key, so those need a bound.
    this.parked = spec.kind().isEmpty() ? new LinkedHashSet<>() : Recent.set(10_000);
    this.overallRate = new RateLimiter(spec.limits().overall(), Ticker.systemTicker());
    this.keyRate = new RateLimiter(spec.limits().perKey(), Ticker.systemTicker());
    this.queue = runtime.connection().queues().create();
    this.meters = new LoopMeters(new SharedMeters(settings.meters(), scope), name, spec.workers());
    meters.observe(this::depth, this::active, this::unfinishedSeconds);
    this.runner = new AttemptRunner(name, spec, scope, meters, runtime.manager());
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

  /** The name, if a key is being worked on, is due, or waits for a retry or a rate limit. */
  synchronized Optional<String> busy() {
    boolean idle =
        running.isEmpty()
            && queue.depth() == 0
            && triggers.values().stream().allMatch(List.of(REQUEUE)::equals);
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
      Duration closedFor = yieldsToLease(term) ? LEASE_PAUSE : overallRate.delay(name);
      if (!closedFor.isZero()) {
        wakeAfter(closedFor);
        return;
      }
      WorkQueue.Work<Key> work = pauseBacklog() ? null : queue.poll().orElse(null);
      if (work == null) {
        queue.nextDue().ifPresent(this::wakeAfter);
        return;
      }
      Duration tooSoon = keyRate.delay(work.key());
      if (tooSoon.isZero()) {
        start(work, term);
      } else {
        queue.add(work.key(), work.priority(), tooSoon);
        queue.done(work.key());
      }
    }
  }

  /**
   * Queues the keys that this shard has taken. Those that changed last are likeliest to need it.
   */
  synchronized void queueTakenKeys(Set<Key> keys) {
    Iterables.concat(Lists.reverse(List.copyOf(changedElsewhere)), keys)
        .forEach(
            key -> {
              if (keys.contains(key)) {
                enqueue(key, Priority.LOW, Trigger.of(NEW_SHARD));
              }
            });
    changedElsewhere.removeAll(keys);
    queueParkedKeys();
  }

  /** Looks again at the keys that were other shards'. */
  synchronized void queueParkedKeys() {
    List<Key> keys = List.copyOf(parked);
    parked.clear();
    keys.forEach(key -> enqueue(key, Priority.LOW, Trigger.of(NEW_SHARD)));
    dispatch();
  }

  private void start(WorkQueue.Work<Key> work, long term) {
    Key key = work.key();
    Optional<Share.Grant> grant = spec.admission().apply(key);
    if (grant.isPresent()) {
      Attempt attempt = begin(work, term, grant.get());
      Cancellable claim = isNewWork(attempt) ? throttle.claim(scope) : Cancellable.NOTHING;
      runner.start(attempt, ending -> finish(attempt, claim, ending));
      return;
    }
    List<Trigger> causes = requireNonNullElse(triggers.remove(key), List.of());
    retries.succeeded(key);
    queue.forget(key);
    queue.done(key);
    if (spec.kind().isEmpty() || !causes.stream().allMatch(Trigger::isReplayable)) {
      parked.add(key);
    }
    if (work.priority() == Priority.HIGH) {
      changedElsewhere.remove(key);
      changedElsewhere.add(key);
      if (changedElsewhere.size() > REMEMBERED_CHANGES) {
        changedElsewhere.remove(changedElsewhere.iterator().next());
      }
    }
  }

  /** Runs one attempt on the caller's thread, with no time limit. */
  Ending runNow(Key key) {
    Attempt attempt =
        begin(
            new WorkQueue.Work<>(key, Priority.HIGH, Duration.ZERO),
            spec.term().getAsLong(),
            spec.admission().apply(key).orElseThrow());
    Ending ending = runner.run(attempt);
    finish(attempt, Cancellable.NOTHING, ending);
    return ending;
  }

  private synchronized Attempt begin(WorkQueue.Work<Key> work, long term, Share.Grant grant) {
    Key key = work.key();
    overallRate.started(name);
    keyRate.started(key);
    List<Trigger> causes = requireNonNullElse(triggers.remove(key), List.of());
    int number = retries.nextAttempt(key);
    Attempt attempt =
        new Attempt(
            work,
            term,
            grant,
            causes,
            clock.instant(),
            number,
            number >= spec.limits().maxAttempts());
    running.put(key, attempt);
    return attempt;
  }

  /** A late renewal may lack only the processor, which hundreds of workers can keep from it. */
  private boolean yieldsToLease(long term) {
    return term != Attempt.READ_ONLY && renewalIsLate.getAsBoolean();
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
    if (!retries.isEcho(key, trigger)) {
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

  private synchronized void finish(Attempt attempt, Cancellable claim, Ending ending) {
    Key key = attempt.work().key();
    Priority priority = attempt.work().priority();
    Outcome outcome = ending.outcome();
    if (ending.retried()) {
      queueRetry(attempt, ending.failure());
    } else if (outcome.isRetry()) {
      retries.gaveUp(key, attempt.changes());
      queue.forget(key);
      meters.terminalErrors.increment();
    } else {
      retries.succeeded(key);
      queue.forget(key);
    }
    // The queue keeps the earliest of these times.
    outcome.delay().ifPresent(delay -> queue.add(key, priority, delay));
    attempt.repeatWithin().ifPresent(delay -> queue.add(key, priority, delay));
    if (ending.retried() || outcome.delay().or(attempt::repeatWithin).isPresent()) {
      recordTrigger(key, ending.retried() ? RETRY : REQUEUE);
    }
    attempt.deferred().forEach(change -> enqueue(key, Priority.HIGH, change));
    queue.done(key);
    running.remove(key);
    attempt.grant().end();
    dispatch();
    claim.cancel(); // After dispatch, so backlogs stay paused if more new work follows.
  }

  private void queueRetry(Attempt attempt, @Nullable Throwable failure) {
    WorkQueue.Work<Key> work = attempt.work();
    int retry = retries.retried(work.key(), attempt.changes(), failure);
    Duration atLeast =
        failure instanceof ApiException refusal
            ? refusal.retryAfter().orElse(Duration.ZERO)
            : Duration.ZERO;
    Limits.BackOff backOff = spec.limits().backOff();
    if (backOff == null) {
      queue.retry(work.key(), work.priority(), atLeast);
    } else {
      queue.add(work.key(), work.priority(), Comparators.max(backOff.before(retry), atLeast));
    }
    meters.retries.increment();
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
