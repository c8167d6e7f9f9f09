package dev.lull.controllers.fleet.remote;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.sync.Recipient;
import dev.lull.controllers.fleet.sync.WorkOrder;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps one pulling member's work on the hub equal to its placements' orders, and answers its
 * questions. Orders come from any thread; the rest is for one thread at a time.
 */
public final class OrderWriter implements Recipient {
  /** However much a member asks, it holds a worker for no longer than this in each write. */
  private static final Duration LONGEST_ANSWERING = Duration.ofMillis(250);

  /** How many connect deadlines the placements have after a start to confirm what is stored. */
  private static final int CONFIRMING_DEADLINES = 10;

  private final String member;
  private final WorkSecrets secrets;
  private final FleetSettings.Intervals intervals;
  private final InstantSource clock;
  private final Runnable onChange;
  private final Pacer pacer;
  private final Map<Key, WorkOrder> orders = new ConcurrentHashMap<>();

  /** Whether a flush is owed. A burst of orders then costs one reconcile. */
  private final AtomicBoolean owed = new AtomicBoolean();

  /** The placements whose last order was not current, so that an equal one is still news. */
  private final Set<Key> held = ConcurrentHashMap.newKeySet();

  private final Map<Key, Instant> unconfirmedSince = new HashMap<>();

  /**
   * What the last flush found, if it left nothing to do. A heartbeat then costs no look at the
   * orders.
   */
  private List<Object> restingOn = List.of();

  /** Where the last round of answers ran out of time. */
  private int firstAsked;

  private boolean tooLarge;

  /**
   * Writes nothing yet.
   *
   * @param onChange asks for a call of {@link #flush}
   */
  public OrderWriter(
      String member,
      WorkSecrets secrets,
      FleetSettings.Intervals intervals,
      InstantSource clock,
      Runnable onChange) {
    this.member = member;
    this.secrets = secrets;
    this.intervals = intervals;
    this.clock = clock;
    this.onChange = onChange;
    this.pacer = new Pacer(intervals.status());
  }

  @Override
  public void adopt(Key placement, WorkOrder order) {
    if (order.members().containsKey(member)) {
      orders.put(placement, order);
    }
  }

  @Override
  public void offer(Key placement, WorkOrder order) {
    WorkOrder last = orders.put(placement, order);
    boolean same =
        last != null
            && Objects.equals(last.members().get(member), order.members().get(member))
            && last.markKey().equals(order.markKey());
    if ((!same || held.contains(placement)) && !owed.getAndSet(true)) {
      onChange.run();
    }
  }

  /**
   * Writes what has changed, if a write is due.
   *
   * @param sheet the member's reports, if it is known to be there
   */
  public void flush(MemberWork.Header header, Optional<ReportSheet> sheet, WakeTime wake) {
    Instant now = clock.instant();
    boolean asks = sheet.filter(it -> !it.questions().isEmpty()).isPresent();
    List<Object> basis = List.of(header, secrets.read());
    if (!owed.get() && !asks && basis.equals(restingOn)) {
      return;
    }
    if (now.isBefore(pacer.due(/* urgent= */ false))) {
      wake.at(pacer.due(/* urgent= */ false));
      return;
    }
    owed.set(false);
    restingOn = List.of();
    Map<Key, Order> next = new HashMap<>(secrets.read().map(MemberWork::orders).orElse(Map.of()));
    dropUnconfirmed(next, now, wake);
    Map<Key, WorkOrder> current = Map.copyOf(orders);
    current.forEach((placement, order) -> update(next, placement, order, now, wake));
    Map<Key, List<Answer>> answers =
        sheet.map(found -> answer(found, next, now, wake)).orElse(Map.of());
    boolean accepted = !header.clusterId().isEmpty();
    boolean wrote = false;
    try {
      wrote = secrets.write(new MemberWork(header, accepted ? next : Map.of(), answers));
      tooLarge = false;
    } catch (WorkSecrets.TooLargeException e) {
      tooLarge = true;
    }
    if (answers.isEmpty() && held.isEmpty() && unconfirmedSince.isEmpty()) {
      restingOn = List.of(header, secrets.read());
    }
    if (wrote || clock.instant().isAfter(now.plus(LONGEST_ANSWERING))) {
      pacer.wrote(clock.instant(), next.size());
    }
    current.forEach(
        (placement, order) -> {
          if (!next.containsKey(placement) && !order.members().containsKey(member)) {
            orders.remove(placement, order);
          }
        });
  }

  /** Whether the work needs more Secrets than a member may read, so that the stored work stands. */
  public boolean isTooLarge() {
    return tooLarge;
  }

  /** After a start, the member keeps each stored order until its placement has been reconciled. */
  private void dropUnconfirmed(Map<Key, Order> stored, Instant now, WakeTime wake) {
    Set<Key> unconfirmed = Sets.difference(stored.keySet(), orders.keySet()).immutableCopy();
    unconfirmedSince.keySet().retainAll(unconfirmed);
    for (Key placement : unconfirmed) {
      Instant deadline =
          unconfirmedSince
              .computeIfAbsent(placement, any -> now)
              .plus(intervals.connectDeadline().multipliedBy(CONFIRMING_DEADLINES));
      if (now.isBefore(deadline)) {
        wake.at(deadline);
      } else {
        stored.remove(placement);
      }
    }
  }

  private void update(
      Map<Key, Order> stored, Key placement, WorkOrder order, Instant now, WakeTime wake) {
    Work work = order.members().get(member);
    Order last = stored.get(placement);
    held.remove(placement);
    if (work == null) {
      stored.remove(placement);
    } else if (last == null
        || !last.work().equals(work)
        || !last.markKey().equals(order.markKey())) {
      if (order.isCurrent().getAsBoolean()) {
        stored.put(placement, Order.of(placement, work, order.markKey()));
      } else {
        // What is in memory never outranks the stored record. A newer order is on its way.
        held.add(placement);
        wake.at(now.plus(intervals.retry()));
      }
    }
  }

  /** Every answer is worked out anew, since another placement may have come to want the object. */
  private Map<Key, List<Answer>> answer(
      ReportSheet sheet, Map<Key, Order> next, Instant now, WakeTime wake) {
    Instant deadline = clock.instant().plus(LONGEST_ANSWERING);
    Map<Key, List<Answer>> answers = new HashMap<>();
    List<ReportSheet.Questions> inTurn = new ArrayList<>(sheet.questions());
    Collections.rotate(inTurn, -firstAsked);
    for (ReportSheet.Questions asked : inTurn) {
      if (clock.instant().isAfter(deadline)) {
        wake.at(now);
        break;
      }
      firstAsked = (firstAsked + 1) % inTurn.size();
      WorkOrder order = orders.get(asked.placement());
      Order written = next.get(asked.placement());
      if (written == null || !written.token().equals(asked.token())) {
        continue;
      }
      wake.at(now.plus(intervals.retry()));
      if (order == null
          || !written.work().equals(order.members().get(member))
          || !order.isCurrent().getAsBoolean()) {
        continue;
      }
      List<Answer> found = new ArrayList<>();
      for (Question question : asked.questions()) {
        if (clock.instant().isAfter(deadline)) {
          break;
        }
        Answer.to(question, member, order.others())
            .ifPresentOrElse(found::add, () -> wake.at(now.plus(intervals.burstGap())));
      }
      if (!found.isEmpty()) {
        answers.put(asked.placement(), found);
      }
    }
    return answers;
  }
}
