package dev.lull.controllers.fleet.delivery;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Cluster;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.model.ApiException;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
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

/** Does every placement's work on one member, from a queue of its own. */
public final class Courier {
  private static final int WORKERS = 4;

  private final String member;
  private final FleetSettings settings;
  private final BooleanSupplier connected;
  private final Waker placements;
  private final Runnable onStrays;
  private final Map<Key, Delivery> deliveries = new ConcurrentHashMap<>();
  private final Map<String, Delivery> byMark = new ConcurrentHashMap<>();
  private final Map<Key, Delivery> namespaced = new ConcurrentHashMap<>();
  private final Loop loop;
  private final Site site;
  private volatile Set<Watch> searchedForOrphans = Set.of();

  /**
   * Starts serving a member. It ends when the cluster closes.
   *
   * @param connected whether the cluster is known, just now, to be the one that was joined
   * @param onStrays hears when {@link #orphans} may have changed
   */
  public Courier(
      Cluster cluster,
      String hubId,
      FleetSettings settings,
      BooleanSupplier connected,
      Waker placements,
      Runnable onStrays) {
    this.member = cluster.name();
    this.settings = settings;
    this.connected = connected;
    this.placements = placements;
    this.onStrays = onStrays;
    this.loop = cluster.loop("fleet-delivery", WORKERS, this::deliver);
    this.site = new Site(cluster, hubId, new Observer());
    cluster.followApis("fleet", () -> deliveries.keySet().forEach(this::apisChanged));
  }

  /** Hands over the newest order for a placement, and queues a pass if it changes anything here. */
  synchronized void offer(Key placement, Order order) {
    if (accept(placement, order)) {
      loop.trigger(placement, "the placement has new work for " + member);
    }
  }

  /** Takes an order, and says whether it calls for a pass. */
  @CanIgnoreReturnValue
  synchronized boolean accept(Key placement, Order order) {
    boolean involved = order.members().containsKey(member);
    Delivery delivery = deliveries.get(placement);
    if (delivery == null && involved) {
      delivery = new Delivery(new Owner(site.hubId(), placement), settings.intervals().retry());
      deliveries.put(placement, delivery);
      byMark.put(delivery.owner.id(), delivery);
      if (!placement.namespace().isEmpty()) {
        namespaced.put(placement, delivery);
      }
    }
    return delivery != null && delivery.accept(order, member);
  }

  /** The last report on exactly this work, unless it may no longer hold. */
  Optional<Report> report(Key placement, Work work) {
    return Optional.ofNullable(deliveries.get(placement))
        .map(delivery -> delivery.report)
        .filter(report -> report.work().equals(work) && connected.getAsBoolean());
  }

  boolean hasPlaced(String namespace) {
    return connected.getAsBoolean() && site.hasPlaced(namespace);
  }

  /** Distrusts every report, and makes each again. */
  public void recheck() {
    deliveries.keySet().forEach(this::recheck);
  }

  private void recheck(Key placement) {
    Delivery delivery = deliveries.get(placement);
    if (delivery != null) {
      delivery.report = null;
      loop.triggerInBackground(placement, "a cache of " + member + " synced or failed");
    }
  }

  private void apisChanged(Key placement) {
    loop.triggerInBackground(placement, "what " + member + " serves has changed");
  }

  /** The watched objects that bear this hub's marks and whose placement fails the test, sorted. */
  public List<ObjectId> orphans(Predicate<String> placementExists) {
    Set<Watch> watches = site.markedWatches();
    searchedForOrphans = watches;
    return watches.stream()
        .flatMap(watch -> watch.cache().all().stream())
        .filter(object -> !object.terminating() && !placementExists.test(Site.placementOf(object)))
        .map(RawObject::tree)
        .filter(object -> Marks.on(object).isPresent())
        .map(ObjectId::of)
        .distinct()
        .sorted()
        .toList();
  }

  private Outcome deliver(Key placement) {
    Delivery delivery = deliveries.get(placement);
    if (delivery == null) {
      return Outcome.gone();
    }
    Order order = delivery.order;
    Work work = order.members().get(member);
    if (work == null) {
      forget(delivery);
      return Outcome.gone();
    }
    if (!connected.getAsBoolean()) {
      return Outcome.done();
    }
    if (!order.isCurrent().getAsBoolean()) {
      // What is in memory never outranks the stored record. A newer order is on its way.
      delivery.wantsNextOrder(order, loop);
      return Outcome.requeueAfter(settings.intervals().retry());
    }
    Hands hands =
        new Hands(
            site.cluster(),
            work,
            () -> connected.getAsBoolean() && work.equals(delivery.order.members().get(member)),
            write -> {});
    Pass pass = Pass.of(site, delivery.owner, member, order, settings, delivery.memory, hands);
    Pass.Result result;
    try {
      result = pass.run();
    } catch (CancellationException replaced) {
      return Outcome.retry();
    } catch (ApiException e) {
      return failed(delivery, work, e);
    }
    delivery.failures = 0;
    result.report().ifPresent(report -> publish(delivery, report));
    if (result.awaitsHub()) {
      delivery.wantsNextSnapshot(order, loop);
    }
    return result.raced() ? Outcome.retry() : pass.alarm().outcome();
  }

  /** One lost request is not worth a status write. */
  private Outcome failed(Delivery delivery, Work work, ApiException e) {
    if (e.reason().equals("Closed") || e.reason().equals("NotLeader")) {
      return Outcome.retry();
    }
    if (delivery.failures++ == 0 && !e.reason().equals("Timeout")) {
      return Outcome.retry();
    }
    Tally tally = new Tally();
    tally.barred(Messages.REQUEST_FAILED, Strings.nullToEmpty(e.getMessage()));
    publish(delivery, tally.report(work));
    return Outcome.requeueAfter(settings.intervals().retry());
  }

  private void publish(Delivery delivery, Report report) {
    if (!report.equals(delivery.report)) {
      delivery.report = report;
      placements.wake(delivery.owner.placement(), member + " has reported", false);
    }
    // A search reads every marked object, so one for each placement would be quadratic.
    boolean watchesChanged = !site.markedWatches().equals(searchedForOrphans);
    if (watchesChanged || report.work().goal() == Work.Goal.OBSERVE) {
      onStrays.run();
    }
  }

  private synchronized void forget(Delivery delivery) {
    if (!delivery.order.members().containsKey(member)) {
      Key placement = delivery.owner.placement();
      deliveries.remove(placement);
      namespaced.remove(placement);
      byMark.remove(delivery.owner.id());
      site.release(placement);
      onStrays.run();
    }
  }

  private final class Observer implements Site.Observer {
    @Override
    public void markedChanged(Change change) {
      Stream.of(change.before(), change.after())
          .filter(Objects::nonNull)
          .map(Site::placementOf)
          .distinct()
          .forEach(
              mark -> {
                Delivery delivery = byMark.get(mark);
                if (delivery == null) {
                  onStrays.run();
                } else {
                  loop.trigger(delivery.owner.placement(), change);
                }
              });
    }

    @Override
    public void changed(Key placement, Change change) {
      loop.trigger(placement, change);
    }

    @Override
    public void recheck(Key placement) {
      Courier.this.recheck(placement);
    }

    @Override
    public void namespaceChanged(String namespace) {
      namespaced.keySet().stream()
          .filter(placement -> placement.namespace().equals(namespace))
          .forEach(placement -> loop.trigger(placement, "its namespace changed on " + member));
      onStrays.run();
    }

    @Override
    public void recheckNamespaces() {
      String cause = "the namespaces of " + member + " synced or failed";
      namespaced.keySet().forEach(placement -> loop.triggerInBackground(placement, cause));
      onStrays.run();
    }
  }
}
