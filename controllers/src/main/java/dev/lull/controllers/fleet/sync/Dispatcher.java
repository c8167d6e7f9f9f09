package dev.lull.controllers.fleet.sync;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Where placements and members meet. No call waits on a member. */
public final class Dispatcher implements Waker {
  final StartupChecks startupChecks = new StartupChecks();

  private final Map<String, Recipient> recipients = new ConcurrentHashMap<>();
  private final Map<Key, WorkOrder> orders = new ConcurrentHashMap<>();
  private final Function<Key, Reports> remote;

  /** For each placement, the members that have accepted no write since their assignment. */
  private final Map<Key, Map<String, Instant>> untouched = new ConcurrentHashMap<>();

  private final List<Waker> wakers = new CopyOnWriteArrayList<>();

  private final List<BiConsumer<Key, String>> editListeners = new CopyOnWriteArrayList<>();

  /** By member, the placements whose order was out of date when it was attached. */
  private final SetMultimap<String, Key> outdated = HashMultimap.create();

  private volatile Optional<Instant> shardSince = Optional.empty();

  /**
   * Starts with no member.
   *
   * @param remote what the members that have no worker in this process say about a placement
   */
  public Dispatcher(Function<Key, Reports> remote) {
    this.remote = remote;
  }

  /** Adds a queue of placements. It hears of every placement, and ignores those of others. */
  public void register(Waker waker) {
    wakers.add(waker);
  }

  /**
   * Makes it that of a shard, which has followed all members' work since this time. A shard reads
   * its own workers' reports as it does the others', so a hand-over changes no decision.
   */
  public void shardSince(Instant time) {
    shardSince = Optional.of(time);
  }

  /** Whether this replica saw the work being assigned, and after this time. */
  boolean isRecent(Work work, Instant time) {
    return shardSince
        .filter(start -> work.since().isAfter(Comparators.max(start, time)))
        .isPresent();
  }

  /** The listener hears of each edit to what a placement selects, whichever replica decides it. */
  public void onEdit(BiConsumer<Key, String> listener) {
    editListeners.add(listener);
  }

  /** Tells those listeners of an edit, and of its cause. */
  public void edited(Key placement, String cause) {
    editListeners.forEach(listener -> listener.accept(placement, cause));
  }

  void reported(Key placement, String member) {
    if (shardSince.isEmpty()) {
      wake(placement, member + " has reported", /* background= */ false);
    }
  }

  @Override
  public void wake(Key placement, String cause, boolean background) {
    wakers.forEach(waker -> waker.wake(placement, cause, background));
  }

  /** Adds a member, and gives it the standing orders. */
  public synchronized void attach(String member, Recipient recipient) {
    recipients.put(member, recipient);
    orders.forEach(
        (placement, order) -> {
          recipient.adopt(placement, order);
          if (order.members().containsKey(member) && !order.isCurrent().getAsBoolean()) {
            outdated.put(member, placement);
          }
        });
  }

  /** Removes a member. Its reports go with it. */
  public synchronized void detach(String member) {
    recipients.remove(member);
    outdated.removeAll(member);
    untouched.values().forEach(members -> members.remove(member));
  }

  /** Replaces a placement's order. Call it only once the record that it follows is stored. */
  public synchronized void publish(Key placement, WorkOrder order) {
    WorkOrder last =
        order.members().isEmpty() ? orders.remove(placement) : orders.put(placement, order);
    Map<String, Work> before = last == null ? Map.of() : last.members();
    if (order.members().isEmpty()) {
      untouched.remove(placement);
    }
    for (String member : Sets.union(order.members().keySet(), before.keySet())) {
      Recipient recipient = recipients.get(member);
      if (recipient == null) {
        continue;
      }
      // Another process may have served the newer assignment already, and have written for it.
      Work was = outdated.remove(member, placement) ? null : before.get(member);
      Work is = order.members().get(member);
      if (recipient instanceof MemberWorker
          && was != null
          && is != null
          && is.since().isAfter(was.since())) {
        untouched
            .computeIfAbsent(placement, any -> new ConcurrentHashMap<>())
            .put(member, is.since());
      }
      recipient.offer(placement, order);
    }
  }

  /** Notes that a member has accepted a write for a placement. */
  void wrote(Key placement, String member) {
    Optional.ofNullable(untouched.get(placement)).ifPresent(members -> members.remove(member));
  }

  boolean isUntouched(Key placement, String member, Instant since) {
    return since.equals(untouched.getOrDefault(placement, Map.of()).get(member));
  }

  Map<Key, Instant> untouchedOn(String member) {
    Map<Key, Instant> found = new HashMap<>();
    untouched.forEach(
        (placement, members) ->
            Optional.ofNullable(members.get(member))
                .ifPresent(since -> found.put(placement, since)));
    return found;
  }

  /** What the members say about one placement, as it comes in. */
  public Reports reports(Key placement) {
    Reports others = remote.apply(placement);
    if (shardSince.isPresent()) {
      return others;
    }
    return new Reports() {
      @Override
      public Optional<MemberReport> on(String member, Work work) {
        return recipients.get(member) instanceof MemberWorker worker
            ? worker.report(placement, work)
            : others.on(member, work);
      }

      @Override
      public boolean isUntouched(String member, Instant since) {
        return recipients.get(member) instanceof MemberWorker
            ? Dispatcher.this.isUntouched(placement, member, since)
            : others.isUntouched(member, since);
      }

      @Override
      public boolean hasPlaced(String member, String namespace) {
        return recipients.get(member) instanceof MemberWorker worker
            ? worker.hasPlaced(namespace)
            : others.hasPlaced(member, namespace);
      }
    };
  }
}
