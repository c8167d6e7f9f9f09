package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.lull.Cluster;
import dev.lull.Explanation;
import dev.lull.Health;
import dev.lull.Manager;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.leader.Election;
import dev.lull.internal.leader.LeaseElection;
import dev.lull.internal.leader.ShardElection;
import dev.lull.internal.leader.Slots;
import dev.lull.internal.metrics.SharedMeters;
import dev.lull.internal.thread.Scope;
import dev.lull.internal.thread.ShutdownHook;
import dev.lull.internal.thread.Signal;
import dev.lull.internal.thread.Task;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.spi.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A started manager: its clusters, its Lease, and the order in which they begin and end. */
final class RunningManager implements Manager, LeaseElection.Observer, ShardElection.Observer {
  private static final Logger log = LoggerFactory.getLogger(RunningManager.class);

  private final ManagerSettings settings;
  private final Scope root;
  private final Scope electionScope;
  private final ReconcileHistory history = new ReconcileHistory();
  private final BacklogThrottle throttle = new BacklogThrottle(Ticker.systemTicker());
  private final Map<String, ClusterRuntime> clusters = new ConcurrentHashMap<>();
  private final Set<String> fieldManagers = ConcurrentHashMap.newKeySet();
  private final ClusterRuntime ownCluster;
  private final Cluster unrestricted;
  private final @Nullable Election election;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Object progress = new Object();
  private final Signal electionChanged;
  private volatile Namespaces namespaces;

  /** The latest term for which the caches were told to catch up. No work starts before that. */
  private volatile long preparedTerm;

  private volatile boolean leaseWasUsable;

  private RunningManager(ManagerSettings settings, Scope root, Transport transport) {
    this.settings = settings;
    this.root = root;
    this.namespaces = settings.namespaces();
    this.electionScope = root.child();
    this.electionChanged = new Signal(electionScope, "leadership", this::followElection);
    Slots slots = settings.sharded() ? new Slots(Ticker.systemTicker()) : Slots.all();
    Share share =
        new Share(slots, settings.sharded() ? OptionalInt.empty() : OptionalInt.of(Slots.LEADER));
    this.ownCluster =
        new ClusterRuntime(this, null, "", root.child(), settings.backend(), transport, share);
    this.unrestricted = new ClusterView(ownCluster, new Caller("lull", null, this, root));
    Key lease = settings.lease();
    // The election's requests have their own connection, so that nothing holds them up, and their
    // own scope, so that the Lease can be released after the cluster's requests have ended.
    ApiCalls calls = new ApiCalls(transport.reserved(), settings.forCluster("", root, () -> {}));
    String identity = settings.identity() + "_" + UUID.randomUUID();
    if (lease == null) {
      this.election = null;
    } else if (settings.sharded()) {
      this.election = new ShardElection(calls, lease, identity, slots, this);
    } else {
      this.election = new LeaseElection(calls, lease, identity, this);
    }
  }

  static Manager start(ManagerSettings settings, List<Declarations<?>> controllers) {
    Transport transport = settings.backend().open(settings.access(), settings.timings());
    Scope root = Scope.root(settings.timings().of(Timing.SHUTDOWN_TIMEOUT));
    RunningManager manager;
    try {
      manager = new RunningManager(settings, root, transport);
    } catch (RuntimeException e) {
      root.close();
      transport.close();
      throw e;
    }
    try {
      manager.begin(controllers);
    } catch (RuntimeException e) {
      manager.close();
      throw e;
    }
    return manager;
  }

  private void begin(List<Declarations<?>> controllers) {
    clusters.put("", ownCluster);
    controllers.forEach(ownCluster::add);
    Key lease = settings.lease();
    if (election == null || lease == null) {
      wakeControllers();
      return;
    }
    SharedMeters meters = new SharedMeters(settings.meters(), root);
    meters.gauge("leader_election_master_status", () -> leads() ? 1 : 0, "name", lease.name());
    // A shard's caches start before it joins. A leader's start after its first try for the Lease,
    // so that it lists only once.
    if (settings.sharded()) {
      Slots slots = ownCluster.share().slots();
      meters.gauge(
          "lull_shard_share",
          () -> (double) slots.held().cardinality() / Slots.COUNT,
          "name",
          lease.name());
      preparedTerm = election.term(); // Shards catch up for each grant of slots instead.
      wakeControllers();
    }
    electionScope.run("election", election::run);
  }

  @Override
  public void leadershipChanged() {
    electionChanged.raise();
  }

  /**
   * Runs beside the electing thread. It visits every informer and loop of every cluster, which
   * under load can take longer than a renewal may wait.
   */
  private void followElection() {
    // Read before the term, so that a replica that leads does so by the time it is ready.
    boolean usable = requireNonNull(election).wasEverUsable();
    long term = election.term();
    try {
      if (term != 0 && term != preparedTerm) {
        clusters.values().forEach(ClusterRuntime::catchUp);
        preparedTerm = term;
      }
      leaseWasUsable = usable;
      wakeControllers();
    } catch (RuntimeException | Error e) {
      if (!closing.get()) {
        log.error("A change of leadership was not followed, and will be tried again", e);
        electionScope.after(settings.timings().of(Timing.LEASE_RETRY), electionChanged::raise);
      }
    }
  }

  private void wakeControllers() {
    ownCluster.openControllers();
    wakeAll();
    notifyWaiters();
  }

  @Override
  public boolean canJoin() {
    return ownCluster.isReady();
  }

  @Override
  public ImmutableMultiset<Integer> heavySlots() {
    return ownCluster.controllers().stream()
        .flatMap(controller -> controller.declarations().heavyKeys())
        .map(Slots::of)
        .collect(ImmutableMultiset.toImmutableMultiset());
  }

  @Override
  public void beforeTaking(BitSet slots) {
    clusters.values().forEach(cluster -> cluster.beforeTaking(slots));
  }

  @Override
  public void slotsChanged() {
    history.shareOf(ownCluster.share().slots().held().cardinality());
    leadershipChanged();
  }

  ManagerSettings settings() {
    return settings;
  }

  ClusterRuntime ownCluster() {
    return ownCluster;
  }

  Namespaces wantedNamespaces() {
    return namespaces;
  }

  ReconcileHistory history() {
    return history;
  }

  BacklogThrottle throttle() {
    return throttle;
  }

  /** The number of the present term of leadership; 0 while standing by. */
  long term() {
    if (election == null) {
      return 1;
    }
    long term = election.term();
    return term == preparedTerm ? term : 0;
  }

  Map<String, ClusterRuntime> clusters() {
    return clusters;
  }

  /** The names under which this manager's controllers write. */
  Set<String> fieldManagers() {
    return fieldManagers;
  }

  /** Whether the Lease still holds, and a third of the time in which to renew it has passed. */
  boolean isRenewalLate() {
    Duration left = election == null ? Duration.ZERO : election.timeLeft();
    Duration slack =
        settings
            .timings()
            .of(Timing.LEASE_RENEW_DEADLINE)
            .minus(settings.timings().of(Timing.LEASE_RETRY));
    return left.compareTo(Duration.ZERO) > 0
        && left.compareTo(slack.multipliedBy(2).dividedBy(3)) < 0;
  }

  boolean isClosing() {
    return closing.get();
  }

  void wakeAll() {
    clusters.values().forEach(ClusterRuntime::wake);
  }

  /** Lets {@link #awaitReady} look again. */
  void notifyWaiters() {
    synchronized (progress) {
      progress.notifyAll();
    }
  }

  @Override
  public Cluster cluster() {
    return unrestricted;
  }

  @Override
  public void namespaces(Collection<String> names) {
    checkState(
        settings.namespaces().limited(),
        "This manager watches all namespaces. To change them later, start it with Builder.namespaces");
    ownCluster.requireEveryShard("changing the namespaces");
    namespaces = Namespaces.of(names);
    ownCluster.wake();
  }

  @Override
  public Health health() {
    List<String> problems = new ArrayList<>();
    clusters.values().forEach(cluster -> problems.addAll(cluster.problems()));
    if (election != null) {
      election.problem().ifPresent(problems::add);
    }
    Collections.sort(problems);
    return new Health(isReady(), !closing.get() && leads(), problems);
  }

  @Override
  public void awaitReady(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    synchronized (progress) {
      for (long left = limit.toNanos();
          left > 0 && !closing.get();
          left = deadline - System.nanoTime()) {
        if (isReady()) {
          return;
        }
        TimeUnit.NANOSECONDS.timedWait(progress, left);
      }
    }
    checkState(!closing.get(), "The manager is closed");
    Health health = health();
    checkState(
        health.ready(), "Not ready after %s: %s", limit, String.join("; ", health.problems()));
  }

  @Override
  public void awaitIdle(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    awaitReady(limit);
    // Polled, so that workers do no bookkeeping for it. Work can move from a handler to a queue
    // during one poll, so two polls in a row must find nothing, with no reconcile between them.
    for (long before = -1; ; TimeUnit.MILLISECONDS.sleep(10)) {
      long reconciles = history.recorded();
      List<String> busy = clusters.values().stream().flatMap(ClusterRuntime::busy).toList();
      if (busy.isEmpty() && reconciles == before) {
        return;
      }
      before = busy.isEmpty() ? reconciles : -1;
      checkState(!closing.get(), "The manager is closed");
      checkState(
          busy.isEmpty() || System.nanoTime() - deadline < 0,
          "Still busy after %s: %s",
          limit,
          String.join(", ", busy));
    }
  }

  @Override
  public List<Explanation> explain(Key key) {
    return history.explain(key);
  }

  @Override
  public void awaitShutdown() throws InterruptedException {
    ShutdownHook.await(closed, this::close);
  }

  @Override
  public void close() {
    if (closing.getAndSet(true)) {
      // One of the manager's own tasks must not wait for the close that waits for it.
      if (Task.current().isEmpty()) {
        Uninterruptibles.awaitUninterruptibly(closed);
      }
      return;
    }
    boolean interrupted = Thread.interrupted();
    try {
      notifyWaiters();
      if (election != null) {
        election.beginRelease();
      }
      awaitRunningWork();
      ownCluster.stopWork();
      electionScope.close();
      if (election != null) {
        election.release();
      }
    } finally {
      ownCluster.close();
      root.close();
      closed.countDown();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** No loop starts work once closing has begun, but caches, writes and the Lease go on. */
  private void awaitRunningWork() {
    long deadline = System.nanoTime() + settings.timings().of(Timing.SHUTDOWN_GRACE).toNanos();
    while (System.nanoTime() - deadline < 0
        && clusters.values().stream().anyMatch(ClusterRuntime::hasRunningWork)) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
    }
  }

  private boolean leads() {
    return term() != 0 && ownCluster.share().leads();
  }

  private boolean isReady() {
    // The Lease counts, so that a Deployment whose replicas can never lead does not become ready.
    return !closing.get() && ownCluster.isReady() && (election == null || leaseWasUsable);
  }
}
