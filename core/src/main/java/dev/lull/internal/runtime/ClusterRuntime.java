package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Ticker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.access.ClusterAccess;
import dev.lull.discovery.DiscoverySource;
import dev.lull.internal.connection.ClusterConnection;
import dev.lull.internal.discovery.DocumentSource;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ConnectionSettings;
import dev.lull.internal.thread.Scope;
import dev.lull.internal.write.EventRecorder;
import dev.lull.model.ApiException;
import dev.lull.model.Freshness;
import dev.lull.model.Timing;
import dev.lull.spi.Backend;
import dev.lull.spi.Transport;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One open cluster: its connection, and the controllers, loops and connections that end with it.
 */
final class ClusterRuntime {
  private final RunningManager manager;
  private final @Nullable ClusterRuntime parent;
  private final String name;
  private final Scope scope;
  private final Backend backend;
  private final Share share;
  private final ShardAdmission loopAdmission;
  private final Transport transport;
  private final ClusterConnection connection;
  private final EventRecorder events;
  private final UnreadableObjects unreadable;
  private final List<ControllerRunner<?>> controllers = new CopyOnWriteArrayList<>();
  private final Map<String, WorkLoop> loops = new ConcurrentHashMap<>();
  private final Set<ClusterRuntime> connected = ConcurrentHashMap.newKeySet();
  private final Set<Transport> discoveryTransports = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean transportClosed = new AtomicBoolean();
  private final Object catchUpLock = new Object();
  private volatile boolean catchingUp;

  ClusterRuntime(
      RunningManager manager,
      @Nullable ClusterRuntime parent,
      String name,
      Scope scope,
      Backend backend,
      Transport transport,
      Share share) {
    this.manager = manager;
    this.share = share;
    this.loopAdmission = ShardAdmission.ofLoops(share, this::hasCaughtUp);
    this.parent = parent;
    this.name = name;
    this.scope = scope;
    this.backend = backend;
    this.transport = transport;
    ConnectionSettings settings = manager.settings().forCluster(name, scope, this::requireTerm);
    try {
      this.connection =
          new ClusterConnection(
              new ApiCalls(transport, settings), backend, manager.settings().replacements());
    } catch (RuntimeException e) {
      scope.cancel(); // Ends what the earlier services have started.
      throw e;
    }
    this.events =
        new EventRecorder(
            connection.writer(),
            manager.settings().timings().of(Timing.EVENT_REPEAT),
            manager.settings().clock(),
            Ticker.systemTicker());
    this.unreadable = new UnreadableObjects(connection.informers().objects());
    connection.informers().onFreshnessChange(this::freshnessChanged);
  }

  RunningManager manager() {
    return manager;
  }

  String name() {
    return name;
  }

  Scope scope() {
    return scope;
  }

  ClusterConnection connection() {
    return connection;
  }

  EventRecorder events() {
    return events;
  }

  UnreadableObjects unreadable() {
    return unreadable;
  }

  boolean isManagersOwn() {
    return parent == null;
  }

  /** The namespaces that controllers are to cover here. */
  Namespaces namespaces() {
    return isManagersOwn() ? manager.wantedNamespaces() : Namespaces.ALL;
  }

  List<ControllerRunner<?>> controllers() {
    return controllers;
  }

  /** The term in which work may start here; 0 on standby, and until the caches have caught up. */
  long term() {
    // The term is read before the flag, because a new leader sets the flag before the term.
    long term = parent == null ? manager.term() : parent.term();
    return catchingUp ? 0 : term;
  }

  void catchUp() {
    connection.informers().catchUp();
    synchronized (catchUpLock) {
      catchingUp = true;
    }
    freshnessChanged();
  }

  /** Lists again, since the slots' last holder may have written what no watch has shown yet. */
  void beforeTaking(BitSet slots) {
    if (share.overlaps(slots)) {
      connection.informers().catchUp();
    }
  }

  /** Refuses what every shard must do alike, if the caller is work that only one of them runs. */
  void requireEveryShard(String action) {
    checkState(
        !share.isCalledForAnotherSlot(),
        "With shards, %s must happen on every replica, but a reconcile runs on one. Do it in start(), or in a readOnly() controller",
        action);
  }

  Share share() {
    return share;
  }

  /** For the keys of loops, which may read any cache here. */
  ShardAdmission loopAdmission() {
    return loopAdmission;
  }

  /** Has the controllers and loops look again at whether they may run. */
  void wake() {
    admitNewSlots();
    controllers.forEach(ControllerRunner::wake);
    loops.values().forEach(WorkLoop::dispatch);
  }

  @CanIgnoreReturnValue
  synchronized <T> ControllerRunner<T> add(Declarations<T> declarations) {
    requireOpen();
    checkArgument(
        !loops.containsKey(declarations.name()),
        "Two controllers are called '%s'; rename one with Declaration.name",
        declarations.name());
    ControllerRunner<T> runner = new ControllerRunner<>(this, declarations);
    controllers.add(runner);
    return runner;
  }

  void openControllers() {
    controllers.forEach(ControllerRunner::open);
  }

  WorkLoop loop(String loopName, WorkLoop.Spec spec) {
    return loops.compute(
        loopName,
        (key, open) ->
            open != null && !open.isClosed()
                ? open
                : new WorkLoop(this, key, spec, closed -> loops.remove(key, closed)));
  }

  ClusterRuntime connect(String clusterName, ClusterAccess access) {
    Backend chosen = backendFor(access);
    Transport opened = chosen.open(access, manager.settings().timings());
    try {
      synchronized (this) {
        requireOpen();
        ClusterRuntime cluster =
            manager
                .clusters()
                .compute(
                    clusterName,
                    (key, open) -> {
                      checkArgument(open == null, "A cluster called '%s' is open already", key);
                      return new ClusterRuntime(
                          manager,
                          this,
                          key,
                          scope.child(),
                          chosen,
                          opened,
                          share.ofConnected(key));
                    });
        connected.add(cluster);
        return cluster;
      }
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  DiscoverySource discoverAt(ClusterAccess access) {
    Transport opened = backendFor(access).open(access, manager.settings().timings());
    discoveryTransports.add(opened);
    Scope requests = scope.child();
    Runnable close =
        () -> {
          requests.close();
          closeDiscoveryTransport(opened);
        };
    if (requests.isCancelled()) {
      close.run();
      requireOpen();
    }
    ConnectionSettings settings = manager.settings().forCluster(name, requests, this::requireTerm);
    return new DocumentSource(new ApiCalls(opened, settings), close);
  }

  boolean isReady() {
    return controllers.stream().allMatch(ControllerRunner::isReady);
  }

  /** Names what has work to do. Checks in the order in which work flows, so as to miss none. */
  Stream<String> busy() {
    List<String> busy = new ArrayList<>();
    controllers.forEach(controller -> controller.waiting().ifPresent(busy::add));
    if (!connection.informers().isIdle()) {
      busy.add("a handler");
    }
    loops.values().forEach(loop -> loop.busy().ifPresent(busy::add));
    return busy.stream();
  }

  /** Whether a reconcile or a loop's task is running, other than the caller. */
  boolean hasRunningWork() {
    return loops.values().stream().anyMatch(WorkLoop::hasRunningWork);
  }

  List<String> problems() {
    List<String> problems = new ArrayList<>(unreadable.problems());
    connection
        .informers()
        .freshness()
        .forEach(
            (selection, freshness) -> {
              if (!freshness.isCurrent()) {
                problems.add(
                    selection + (isManagersOwn() ? "" : " on " + name) + ": " + freshness.reason());
              }
            });
    controllers.forEach(controller -> controller.problem().ifPresent(problems::add));
    return problems;
  }

  /** Ends every task here and in the clusters connected from here. */
  void stopWork() {
    synchronized (this) {
      scope.cancel(); // Under the lock, so that no controller or cluster is half added.
    }
    scope.close();
    controllers.forEach(ControllerRunner::stop);
    connected.forEach(ClusterRuntime::close);
  }

  void close() {
    stopWork();
    discoveryTransports.forEach(this::closeDiscoveryTransport);
    if (!transportClosed.getAndSet(true)) {
      transport.close();
      manager.clusters().remove(name, this);
      if (parent != null) {
        parent.connected.remove(this);
      }
    }
  }

  private boolean hasCaughtUp() {
    return connection.informers().freshness().values().stream()
        .noneMatch(freshness -> freshness.state() == Freshness.State.CATCHING_UP);
  }

  private void admitNewSlots() {
    if (loopAdmission.update().isPresent()) {
      loops.values().forEach(WorkLoop::queueParkedKeys);
    }
  }

  private void freshnessChanged() {
    admitNewSlots();
    boolean caughtUp = false;
    synchronized (catchUpLock) {
      if (catchingUp) {
        caughtUp = hasCaughtUp();
        catchingUp = !caughtUp;
      }
    }
    if (caughtUp) {
      manager.wakeAll();
    } else {
      controllers.forEach(ControllerRunner::wake);
    }
  }

  /**
   * Refuses a write unless this replica leads. A reconcile that began in an earlier term is refused
   * too, since another leader may have acted in between.
   */
  private void requireTerm() {
    long term = term();
    if (term == 0 || Attempt.current().filter(attempt -> attempt.term() != term).isPresent()) {
      throw new ApiException("NotLeader", "This replica does not lead, so it does not write", null);
    }
    if (!Attempt.current().map(attempt -> attempt.grant().holds()).orElseGet(share::leads)) {
      throw new ApiException("NotLeader", "Another shard is responsible for this write", null);
    }
  }

  private void requireOpen() {
    if (scope.isCancelled()) {
      throw new ApiException("Closed", "The cluster is closing", null);
    }
  }

  private Backend backendFor(ClusterAccess access) {
    return access instanceof ClusterAccess.ExistingClient existing
            && !backend.accepts(existing.client())
        ? Backends.pick("", access)
        : backend;
  }

  private void closeDiscoveryTransport(Transport opened) {
    if (discoveryTransports.remove(opened)) {
      opened.close();
    }
  }
}
