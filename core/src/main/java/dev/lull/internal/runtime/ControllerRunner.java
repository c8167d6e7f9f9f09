package dev.lull.internal.runtime;

import dev.lull.Outcome;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.thread.Signal;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.spi.Discovery;
import dev.lull.spi.Timings;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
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
  private final ShardAdmission admission;
  private final Signal stateChanged;
  private final BlockedParents blocked = new BlockedParents();

  /** The keys that have been reconciled, and for which {@code gone} has not been called since. */
  private final Set<Key> reconciled = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean opened = new AtomicBoolean();
  private final AtomicBoolean started = new AtomicBoolean();
  private final AtomicBoolean awaitsKind = new AtomicBoolean();
  private volatile boolean cachesOpen;
  private volatile String startFailure = "";
  private volatile long listeningTerm;

  ControllerRunner(ClusterRuntime cluster, Declarations<T> declared) {
    ManagerSettings settings = cluster.manager().settings();
    this.cluster = cluster;
    this.declared = declared;
    this.timings = settings.timings();
    this.admission =
        declared.isReadOnly()
            ? ShardAdmission.EVERYTHING
            : ShardAdmission.of(cluster.share(), declared);
    this.view =
        new ClusterView(
            cluster, new Caller(declared.name(), declared, cluster.manager(), cluster.scope()));
    this.stateChanged = new Signal(cluster.scope(), "start " + declared.name(), this::updateState);
    WorkLoop.Spec spec =
        new WorkLoop.Spec(
            declared.primary().source().kind().name(),
            declared.workersOr(settings.workers()),
            declared.limits(),
            () -> term() == listeningTerm ? listeningTerm : 0,
            admission::enter,
            this::reconcile);
    this.loop = cluster.loop(declared.name(), spec);
  }

  /** Starts the caches. */
  void open() {
    if (!opened.getAndSet(true)) {
      declared.open(cluster);
      if (declared.sources().stream().anyMatch(DeclaredSource::isOptional)) {
        discovery().onChange(this, this::wake);
        discovery().refreshSoon();
      }
      cachesOpen = true;
      wake();
    }
  }

  Declarations<T> declarations() {
    return declared;
  }

  WorkLoop loop() {
    return loop;
  }

  /** Whether it has dealt with every {@link #wake}. */
  boolean isSettled() {
    return stateChanged.isIdle();
  }

  void wake() {
    stateChanged.raise();
  }

  boolean isReady() {
    return started.get()
        && declared.sources().stream()
            .filter(source -> !source.isAbsent())
            .map(source -> source.freshness().state())
            .allMatch(
                state -> state == Freshness.State.CURRENT || state == Freshness.State.CATCHING_UP);
  }

  /** A line for {@code awaitIdle}, if the handlers are not yet attached for this term. */
  Optional<String> waiting() {
    return listeningTerm != 0
            && listeningTerm == term()
            && isSettled()
            && admission.hasCaughtUp()
            && declared.coverage().hasReached(cluster.namespaces())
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

  private Discovery discovery() {
    return cluster.connection().discovery();
  }

  private void updateState() {
    if (!cachesOpen) {
      return;
    }
    updateCoverage();
    // The term is read before the caches' state: a new leader marks its caches as catching up
    // first.
    long term = term();
    boolean current = declared.staleCaches().reasons().isEmpty();
    declared.resolveScope(discovery().catalog());
    releaseKeys();
    admission.update().ifPresent(this::takeOverKeys);
    if (!started.get()) {
      Optional<String> obstacle = obstacle();
      obstacle.ifPresent(why -> startFailure = declared.name() + " cannot start: " + why);
      if (current && obstacle.isEmpty()) {
        start();
      }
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

  private void takeOverKeys(Predicate<Key> taken) {
    if (listeningTerm != 0) {
      Set<Key> keys = new LinkedHashSet<>(reconciled);
      declared.sources().forEach(source -> source.addPresentKeys(keys));
      keys.removeIf(taken.negate());
      loop.queueTakenKeys(keys);
    }
  }

  /** Tells the controller of the keys that have left its namespaces or its shard. */
  private void releaseKeys() {
    Namespaces covered =
        declared.primary().followsNamespaces() ? declared.coverage().namespaces() : Namespaces.ALL;
    if (!covered.limited() && !cluster.manager().settings().sharded()) {
      return;
    }
    for (Key key : List.copyOf(reconciled)) {
      if ((!covered.contains(key.namespace()) || admission.isAnothers(key))
          && reconciled.remove(key)) {
        try {
          declared.controller().released(key);
        } catch (RuntimeException e) {
          log.error("{} failed to release {}", declared.name(), key, e);
        }
      }
    }
  }

  private void updateCoverage() {
    ApiCatalog catalog = discovery().catalog();
    Coverage.Update update =
        declared.coverage().update(cluster.namespaces(), catalog, started.get());
    // An object outside the namespaces, such as a cluster-scoped one, may want children in a new
    // one.
    if (update == Coverage.Update.UNANNOUNCED
        || (update == Coverage.Update.GREW && !declared.primary().followsNamespaces())) {
      triggerAll("the watched namespaces or kinds changed");
    }
    if (declared.coverage().lacksAKind() && !awaitsKind.getAndSet(true)) {
      cluster.scope().after(timings.of(Timing.RECONNECT_MAX), this::lookForKinds);
    }
  }

  private void lookForKinds() {
    awaitsKind.set(false);
    discovery().refreshSoon();
    wake();
  }

  /** Why waiting for the caches is not enough, if no informer's state tells it. */
  private Optional<String> obstacle() {
    ApiCatalog catalog = discovery().catalog();
    for (DeclaredSource<?> declaredSource : declared.sources()) {
      Kind kind = declaredSource.source().kind();
      Optional<ApiResource> served = catalog.find(kind);
      if (cluster.namespaces().limited()
          && declaredSource.followsNamespaces()
          && served.filter(resource -> !resource.namespaced()).isPresent()) {
        return Optional.of(
            kind
                + " is cluster-scoped; set clusterScoped in its @ApiKind, or declare it clusterWide()");
      }
      if (declaredSource.isOptional() && served.isEmpty() && catalog.doubt(kind).isPresent()) {
        return catalog.doubt(kind).map(why -> "whether " + kind + " is served is unknown: " + why);
      }
    }
    return Optional.empty();
  }

  private void start() {
    try {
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
          .listedObjects()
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
    if (!cluster.namespaces().limited() || !declared.primary().followsNamespaces()) {
      return reconcileOrGone(key);
    }
    Coverage coverage = declared.coverage();
    if (!coverage.enter(key.namespace(), cluster.namespaces())) {
      // An object outside the namespaces is not absent, so this is no case for gone().
      return Outcome.gone();
    }
    try {
      return reconcileOrGone(key);
    } finally {
      coverage.leave(key.namespace());
      if (!coverage.hasReached(cluster.namespaces())) {
        wake();
      }
    }
  }

  private Outcome reconcileOrGone(Key key) throws Exception {
    if (declared.primary().isAbsent() && !reconciled.contains(key)) {
      return Outcome.gone();
    }
    boolean certain =
        Collections.disjoint(declared.primary().outOfStep().keySet(), List.of("", key.namespace()));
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
