package dev.lull.controllers.fleet.sync;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Cluster;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.ApiException;
import dev.lull.model.Change;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Does every placement's work on one member, from a queue of its own. */
public final class MemberWorker implements Recipient {
  private static final int WORKERS = 4;

  private final String member;
  private final String recheckCause;
  private final String newWorkCause;
  private final Instant started;
  private final FleetSettings settings;
  private final BooleanSupplier connected;
  private final Dispatcher dispatcher;
  private final Runnable onStrays;
  private final Map<Key, PlacementSync> syncs = new ConcurrentHashMap<>();

  private final Loop loop;
  private final MemberCaches caches;
  private final OrphanSearch orphans;
  private volatile ReportListener listener = urgent -> {};

  /**
   * Hears when {@link #reports}, {@link #placedNamespaces} or {@link #untouchedWhileAway} may have
   * changed. Never blocks.
   */
  @FunctionalInterface
  public interface ReportListener {
    /** It is urgent if the last report said that something works, and that no longer holds. */
    void changed(boolean urgent);
  }

  /**
   * Starts serving a member. It ends when the cluster closes.
   *
   * @param connected whether the cluster is known, just now, to be the one that was joined
   * @param onStrays hears when {@link #orphans} may have changed
   */
  public MemberWorker(
      Cluster cluster,
      MemberScope scope,
      String hubId,
      FleetSettings settings,
      BooleanSupplier connected,
      Dispatcher dispatcher,
      Runnable onStrays) {
    this.member = cluster.name();
    this.recheckCause = "a cache of " + member + " synced or failed";
    this.newWorkCause = "the placement has new work for " + member;
    this.started = cluster.clock().instant();
    this.settings = settings;
    this.connected = connected;
    this.dispatcher = dispatcher;
    this.onStrays = onStrays;
    this.loop = cluster.loop("fleet-delivery", WORKERS, this::sync);
    this.caches = new MemberCaches(cluster, scope, hubId, new Observer());
    this.orphans = new OrphanSearch(caches);
    cluster.followApis(
        "fleet",
        () -> {
          syncs.keySet().forEach(this::apisChanged);
          // A pulling member reports what it serves.
          listener.changed(/* urgent= */ false);
        });
  }

  /** For a member whose reports are read by other processes. */
  public void listen(ReportListener only) {
    listener = only;
  }

  @Override
  public void adopt(Key placement, WorkOrder order) {
    accept(placement, order);
  }

  @Override
  public synchronized void offer(Key placement, WorkOrder order) {
    if (accept(placement, order)) {
      loop.trigger(placement, newWorkCause);
    }
  }

  /** Takes an order, and says whether it calls for a pass. */
  @CanIgnoreReturnValue
  private synchronized boolean accept(Key placement, WorkOrder order) {
    boolean involved = order.members().containsKey(member);
    PlacementSync sync = syncs.get(placement);
    if (sync == null && involved) {
      sync = new PlacementSync(new Owner(caches.hubId(), placement), settings.intervals().retry());
      syncs.put(sync.owner.placement(), sync);
    }
    return sync != null && sync.accept(order, member);
  }

  /** The last report on exactly this work, unless it may no longer hold. */
  Optional<MemberReport> report(Key placement, Work work) {
    return Optional.ofNullable(syncs.get(placement))
        .map(sync -> sync.report)
        .filter(report -> report.work().equals(work) && connected.getAsBoolean());
  }

  /** The last report on each placement, whatever work it has been given since. */
  public Map<Key, MemberReport> reports() {
    Map<Key, MemberReport> reports = new HashMap<>();
    if (connected.getAsBoolean()) {
      syncs.forEach(
          (placement, sync) ->
              Optional.ofNullable(sync.report).ifPresent(report -> reports.put(placement, report)));
    }
    return reports;
  }

  /** Whether the member is known to have accepted no write for the assignment of this time. */
  public boolean isUntouched(Key placement, Instant since) {
    return dispatcher.isUntouched(placement, member, since);
  }

  /** While the member cannot be reached, the times of its {@link #isUntouched} assignments. */
  public Map<Key, Instant> untouchedWhileAway() {
    return connected.getAsBoolean() ? Map.of() : dispatcher.untouchedOn(member);
  }

  /** The namespaces in which a ResourcePlacement may write. */
  public Set<String> placedNamespaces() {
    return connected.getAsBoolean() ? caches.placedNamespaces() : Set.of();
  }

  /** Whether {@link #placedNamespaces} lacks some only because they cannot be seen yet. */
  public boolean awaitsNamespaces() {
    return !connected.getAsBoolean()
        || caches.namespaces().filter(watch -> !watch.isCurrent()).isPresent();
  }

  /** Queues a pass, as when the hub has answered what the last one asked. */
  public void resync(Key placement, String cause) {
    loop.trigger(placement, cause);
  }

  boolean hasPlaced(String namespace) {
    return connected.getAsBoolean() && caches.hasPlaced(namespace);
  }

  /** Distrusts every report, and makes each again. */
  public void recheck() {
    syncs.keySet().forEach(this::recheck);
    listener.changed(/* urgent= */ false);
  }

  private void recheck(Key placement) {
    PlacementSync sync = syncs.get(placement);
    if (sync != null) {
      if (sync.report != null) {
        sync.report = null;
        listener.changed(/* urgent= */ false);
      }
      if (isMissed(sync)) {
        loop.trigger(placement, recheckCause);
      } else {
        loop.triggerInBackground(placement, recheckCause);
      }
    }
  }

  /** Work that came just before the member was taken over, and that nobody may have done. */
  private boolean isMissed(PlacementSync sync) {
    Instant lately = started.minus(settings.intervals().connectDeadline());
    return sync.unreportedWork(member)
        .filter(work -> dispatcher.isRecent(work, lately))
        .isPresent();
  }

  /** Work that an earlier process has most likely done, and that this one has yet to check. */
  private boolean isStanding(PlacementSync sync) {
    return sync.unreportedWork(member).filter(work -> work.since().isBefore(started)).isPresent()
        && !isMissed(sync);
  }

  private void apisChanged(Key placement) {
    loop.triggerInBackground(placement, "what " + member + " serves has changed");
  }

  /** The watched objects that bear this hub's marks and whose placement fails the test, sorted. */
  public List<ObjectId> orphans(Predicate<String> placementExists) {
    return orphans.find(placementExists);
  }

  private Outcome sync(Key placement) throws InterruptedException {
    PlacementSync sync = syncs.get(placement);
    if (sync == null) {
      return Outcome.gone();
    }
    Runnable endTurn = isStanding(sync) ? dispatcher.startupChecks.awaitTurn() : () -> {};
    try {
      return sync(sync, endTurn);
    } finally {
      endTurn.run();
    }
  }

  /** The callback is run before each write. */
  private Outcome sync(PlacementSync sync, Runnable beforeWrite) {
    Key placement = sync.owner.placement();
    WorkOrder order = sync.order;
    Work work = order.members().get(member);
    if (work == null) {
      forget(sync);
      return Outcome.gone();
    }
    if (!connected.getAsBoolean()) {
      listener.changed(/* urgent= */ false);
      return Outcome.done();
    }
    if (!order.isCurrent().getAsBoolean()) {
      // What is in memory never outranks the stored record. A newer order is on its way.
      sync.wantsNextOrder(order, loop);
      return Outcome.requeueAfter(settings.intervals().retry());
    }
    MemberWriter writer =
        new MemberWriter(
            caches.cluster(),
            work,
            () -> {
              beforeWrite.run();
              return connected.getAsBoolean() && work.equals(sync.order.members().get(member));
            },
            order.others()::answers,
            () -> dispatcher.wrote(placement, member),
            change -> {});
    SyncPass pass =
        new SyncPass(
            caches,
            settings,
            sync.owner,
            order,
            sync.cache,
            writer,
            (mark, id) -> isOffered(mark, id, placement));
    SyncPass.Result result;
    try {
      result = pass.run();
    } catch (CancellationException replaced) {
      return Outcome.retry();
    } catch (ApiException e) {
      return failed(sync, work, e);
    } finally {
      sync.cache.trim();
    }
    sync.failures = 0;
    if (result instanceof SyncPass.Result.Done done) {
      publish(sync, done.report());
      sync.offer(done.offers(), work, member)
          .forEach(taker -> loop.trigger(taker, placement + " hands objects over"));
    }
    return result instanceof SyncPass.Result.Raced ? Outcome.retry() : pass.wake().outcome(now());
  }

  private boolean isOffered(String mark, ObjectId id, Key taker) {
    PlacementSync giver = byMark(mark);
    return giver != null && taker.equals(giver.offers.get(id));
  }

  private @Nullable PlacementSync byMark(String mark) {
    return PlacementSync.placementOf(mark).map(syncs::get).orElse(null);
  }

  private Instant now() {
    return caches.cluster().clock().instant();
  }

  /** One lost request is not worth a status write. */
  private Outcome failed(PlacementSync sync, Work work, ApiException e) {
    if (e.reason().equals("Closed") || e.reason().equals("NotLeader")) {
      return Outcome.retry();
    }
    if (sync.failures++ == 0 && !e.reason().equals("Timeout")) {
      return Outcome.retry();
    }
    ReportBuilder report = new ReportBuilder(work);
    report.obstructed(
        sync.cache.noAccess(
            MemberReport.NoAccess.Cause.REQUEST_FAILED,
            Strings.nullToEmpty(e.getMessage()),
            now()));
    publish(sync, report.build());
    return Outcome.requeueAfter(settings.intervals().retry());
  }

  private void publish(PlacementSync sync, MemberReport report) {
    MemberReport last = sync.report;
    if (!report.equals(last)) {
      sync.report = report;
      sync.hasReported = true;
      listener.changed(
          last != null && last.work().equals(report.work()) && isClean(last) && !isClean(report));
      dispatcher.reported(sync.owner.placement(), member);
    }
    // A search reads every marked object, so one for each placement would be quadratic.
    if (orphans.isOutdated() || report.work().goal() == Work.Goal.OBSERVE) {
      onStrays.run();
    }
  }

  private static boolean isClean(MemberReport report) {
    return report.problems().isEmpty() && report.obstacle().isEmpty();
  }

  private synchronized void forget(PlacementSync sync) {
    if (!sync.order.members().containsKey(member)) {
      Key placement = sync.owner.placement();
      syncs.remove(placement);
      caches.release(placement);
      listener.changed(/* urgent= */ false);
      onStrays.run();
    }
  }

  private final class Observer implements MemberCaches.Observer {
    @Override
    public void markedChanged(Change change) {
      Stream.of(change.before(), change.after())
          .filter(Objects::nonNull)
          .map(MemberCaches::placementOf)
          .distinct()
          .forEach(
              mark -> {
                PlacementSync sync = byMark(mark);
                if (sync == null) {
                  onStrays.run();
                } else {
                  loop.trigger(sync.owner.placement(), change);
                }
              });
    }

    @Override
    public void changed(Key placement, Change change) {
      loop.trigger(placement, change);
    }

    @Override
    public void recheck(Key placement) {
      MemberWorker.this.recheck(placement);
    }

    @Override
    public void occupantsChanged(Key placement) {
      loop.trigger(placement, "more is known of what a deletion would take along on " + member);
    }

    @Override
    public void namespaceChanged(String namespace) {
      syncs.keySet().stream()
          .filter(placement -> placement.namespace().equals(namespace))
          .forEach(placement -> loop.trigger(placement, "its namespace changed on " + member));
      listener.changed(/* urgent= */ false);
      onStrays.run();
    }

    @Override
    public void recheckNamespaces() {
      String cause = "the namespaces of " + member + " synced or failed";
      syncs.keySet().stream()
          .filter(placement -> !placement.namespace().isEmpty())
          .forEach(placement -> loop.triggerInBackground(placement, cause));
      listener.changed(/* urgent= */ false);
      onStrays.run();
    }
  }
}
