package dev.lull.internal.runtime;

import dev.lull.Outcome;
import dev.lull.internal.thread.Signal;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one controller on one cluster.
 *
 * <p>Its caches run from the start, so a standby is warm. Its handlers are attached only for a term
 * of leadership, once every cache is current, and attaching replays the caches. So a standby queues
 * nothing, and a new leader looks at everything.
 */
final class ControllerRunner<T> {
  private static final Logger log = LoggerFactory.getLogger(ControllerRunner.class);

  private final ClusterRuntime cluster;
  private final Declarations<T> declared;
  private final Timings timings;
  private final ClusterView view;
  private final WorkLoop loop;
  private final Signal stateChanged;
  private final BlockedParents blocked = new BlockedParents();

  /** The keys that have been reconciled, and for which {@code gone} has not been called since. */
  private final Set<Key> reconciled = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean opened = new AtomicBoolean();
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile String startFailure = "";
  private volatile long listeningTerm;

  ControllerRunner(ClusterRuntime cluster, Declarations<T> declared) {
    ManagerSettings settings = cluster.manager().settings();
    this.cluster = cluster;
    this.declared = declared;
    this.timings = settings.timings();
    this.view =
        new ClusterView(
            cluster, new Caller(declared.name(), declared, cluster.manager(), cluster.scope()));
    this.stateChanged = new Signal(cluster.scope(), "start " + declared.name(), this::updateState);
    WorkLoop.Spec spec =
        new WorkLoop.Spec(
            declared.primary().source().kind().name(),
            declared.workersOr(settings.workers()),
            () -> term() == listeningTerm ? listeningTerm : 0,
            this::reconcile);
    this.loop = cluster.loop(declared.name(), spec);
  }

  /** Starts the caches. */
  void open() {
    if (!opened.getAndSet(true)) {
      declared.open(cluster);
      wake();
    }
  }

  void wake() {
    stateChanged.raise();
  }

  boolean isReady() {
    return started.get()
        && declared.sources().stream()
            .map(source -> source.freshness().state())
            .allMatch(
                state -> state == Freshness.State.CURRENT || state == Freshness.State.CATCHING_UP);
  }

  /** A line for {@code awaitIdle}, if the handlers are not yet attached for this term. */
  Optional<String> waiting() {
    return listeningTerm != 0 && listeningTerm == term()
        ? Optional.empty()
        : Optional.of(declared.name() + " waits to lead or for its caches");
  }

  Optional<String> problem() {
    return Optional.of(startFailure).filter(text -> !text.isEmpty());
  }

  /** Called when every task has ended. */
  void stop() {
    try {
      if (started.getAndSet(false)) {
        declared.controller().stop();
      }
    } catch (RuntimeException e) {
      log.error("{} failed to stop", declared.name(), e);
    }
  }

  private long term() {
    return declared.isReadOnly() ? Attempt.READ_ONLY : cluster.term();
  }

  private void updateState() {
    // The term is read before the caches' state: a new leader marks its caches as catching up
    // first.
    long term = term();
    boolean current = declared.staleCache().isEmpty();
    if (current && !started.get()) {
      start();
    }
    if (started.get() && term != listeningTerm) {
      declared.sources().forEach(DeclaredSource::stopListening);
      listeningTerm = 0;
      if (current && term != 0) {
        declared
            .sources()
            .forEach(
                source ->
                    source.listen(loop, this::retryBlocked, () -> triggerAll("missed changes")));
        reconciled.forEach(key -> loop.triggerInBackground(key, "leading again"));
        // Workers start only once every handler is attached, so no change after a read is missed.
        listeningTerm = term;
        loop.dispatch();
      }
    }
    cluster.manager().notifyWaiters();
  }

  private void start() {
    try {
      declared.resolveScope(view.apis());
      declared.controller().start(view, loop);
      startFailure = "";
      started.set(true);
      scheduleResync();
    } catch (RuntimeException e) {
      if (!cluster.scope().isCancelled()) {
        log.error("{} failed to start, and will be started again", declared.name(), e);
        startFailure = declared.name() + " failed to start: " + e.getMessage();
        cluster.scope().after(timings.of(Timing.RECONNECT_MAX), this::wake);
      }
    }
  }

  private void scheduleResync() {
    Duration period = timings.of(Timing.RESYNC);
    Runnable resync =
        () -> {
          triggerAll("resync");
          scheduleResync();
        };
    if (!period.isZero()) {
      cluster.scope().after(period, () -> cluster.scope().run("resync", resync));
    }
  }

  private void triggerAll(String cause) {
    if (listeningTerm != 0) {
      declared
          .primary()
          .raw()
          .all()
          .forEach(object -> loop.triggerInBackground(object.key(), cause));
      reconciled.forEach(key -> loop.triggerInBackground(key, cause));
    }
  }

  private void retryBlocked(Change change) {
    blocked.freedBy(change).forEach(parent -> loop.trigger(parent, change));
  }

  private void block(Key parent, RawObject obstacle) {
    blocked.add(parent, obstacle);
    // The obstacle may lack the labels that the owned source selects, so no watch reports its end.
    Attempt.current()
        .ifPresent(attempt -> attempt.repeatWithin(timings.of(Timing.ALREADY_OWNED_RETRY)));
  }

  private Outcome reconcile(Key key) throws Exception {
    blocked.remove(key);
    boolean certain = declared.primary().freshness().isCurrent();
    Optional<RawObject> found = declared.primary().raw().get(key);
    if (found.isPresent()) {
      reconciled.add(key);
      return new Reconciliation<>(declared, view, found.get(), this::block).run();
    }
    if (!certain) {
      return Outcome.requeueAfter(timings.of(Timing.RECONNECT_MIN).multipliedBy(4));
    }
    reconciled.remove(key);
    Outcome outcome = declared.controller().gone(key, view);
    return Outcome.done().equals(outcome) ? Outcome.gone() : outcome;
  }
}
