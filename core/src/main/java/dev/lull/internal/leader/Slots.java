package dev.lull.internal.leader;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ticker;
import com.google.common.hash.Hashing;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * The slots that this replica holds. Every key falls into one slot.
 *
 * <p>Each time a slot is taken it gets a higher grant, so work that began under an earlier one can
 * be refused. All grants end at the deadline, even if the renewing thread hangs.
 */
public final class Slots {
  /** Like {@link #of}, this must not change: replicas of two releases divide keys by it. */
  public static final int COUNT = 1024;

  /** Whoever holds this slot leads. */
  public static final int LEADER = 0;

  /** The grant of a manager that does not shard. Every other is higher. */
  public static final long PERMANENT = 1;

  private final Ticker ticker;
  private final long[] grants = new long[COUNT];
  private final int[] running = new int[COUNT];

  /** The slots that are being given up, with the time at which running work stops counting. */
  private final Map<Integer, Long> draining = new HashMap<>();

  private long latestGrant = PERMANENT;
  private long deadline;

  /** With no slot held. */
  public Slots(Ticker ticker) {
    this.ticker = ticker;
    this.deadline = ticker.read();
  }

  /** With every slot held for good. */
  public static Slots all() {
    Slots slots = new Slots(Ticker.systemTicker());
    Arrays.fill(slots.grants, PERMANENT);
    return slots;
  }

  /** The slot of a namespace and name, whatever the kind, so that one object has one writer. */
  public static int of(Key key) {
    return Hashing.murmur3_32_fixed().hashString(key.namespace() + "/" + key.name(), UTF_8).asInt()
        & (COUNT - 1);
  }

  /** 0 unless the slot is held at this instant. */
  public synchronized long grant(int slot) {
    return grants[slot] == PERMANENT || ticker.read() - deadline < 0 ? grants[slot] : 0;
  }

  synchronized Duration timeLeft() {
    return Duration.ofNanos(deadline - ticker.read());
  }

  /** The highest grant so far. */
  public synchronized long latestGrant() {
    return latestGrant;
  }

  /**
   * Starts work in a slot, which {@link #leave} ends.
   *
   * @param caughtUpWith the latest grant since which the work's caches have listed
   * @return the slot's grant; 0 if the work may not start
   */
  public synchronized long enter(int slot, long caughtUpWith) {
    long grant = grant(slot);
    if (grant == 0 || grant > caughtUpWith || draining.containsKey(slot)) {
      return 0;
    }
    running[slot]++;
    return grant;
  }

  /** Ends work that {@link #enter} allowed. */
  public synchronized void leave(int slot) {
    running[slot]--;
  }

  /** The slots held at this instant. */
  public synchronized BitSet held() {
    BitSet held = new BitSet(COUNT);
    boolean inTime = ticker.read() - deadline < 0;
    for (int slot = 0; slot < COUNT; slot++) {
      held.set(slot, grants[slot] == PERMANENT || (inTime && grants[slot] != 0));
    }
    return held;
  }

  /** Starts no more work outside these slots, and gives up each other one once it is idle. */
  synchronized void keepOnly(BitSet wanted, Duration grace) {
    long now = ticker.read();
    held().stream()
        .filter(slot -> !wanted.get(slot))
        .forEach(slot -> draining.putIfAbsent(slot, now + grace.toNanos()));
    for (Map.Entry<Integer, Long> slot : Map.copyOf(draining).entrySet()) {
      if (running[slot.getKey()] == 0 || now - slot.getValue() >= 0) {
        grants[slot.getKey()] = 0;
        draining.remove(slot.getKey());
      }
    }
  }

  /** Moves the deadline. Grants that have ended stay so. */
  synchronized void renew(long newDeadline) {
    if (ticker.read() - deadline >= 0) {
      dropAll();
    }
    deadline = newDeadline;
  }

  synchronized void take(BitSet slots) {
    long grant = ++latestGrant;
    slots.stream().forEach(slot -> grants[slot] = grant);
  }

  synchronized void dropAll() {
    Arrays.fill(grants, 0);
    draining.clear();
  }
}
