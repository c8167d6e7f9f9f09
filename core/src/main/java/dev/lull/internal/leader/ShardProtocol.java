package dev.lull.internal.leader;

import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.lull.model.ApiException;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One replica's part in dividing the slots, with no coordinator.
 *
 * <p>Each replica renews a Lease of its own, which lists its claims. The {@link SlotDivision} over
 * the active Leases says who should hold a slot. Safety does not rest on that. It rests on three
 * rules:
 *
 * <ol>
 *   <li>A slot is taken only after a list has shown this replica's claim and no other, and a
 *       renewal of that very version has then succeeded. Of two claimants, the later list shows
 *       both.
 *   <li>A claim is withdrawn only after the slot has been given up.
 *   <li>Another's claim ends only when its Lease is gone and has been silent for its duration, by
 *       which time its deadline has passed. The delete names the silent version, so a replica that
 *       was paused cannot renew afterwards.
 * </ol>
 *
 * <p>No slot is held beyond the {@link LeaderExclusion}.
 */
final class ShardProtocol {
  private record Seen(ShardLease lease, long since) {}

  private final String name;
  private final ShardLease.Store store;
  private final LeaderExclusion exclusion;
  private final Slots slots;
  private final Timings timings;
  private final Ticker ticker;
  private final Supplier<ImmutableMultiset<Integer>> heavySlots;
  private final Consumer<BitSet> beforeTaking;

  /** The others' Leases by UID, with those that somebody deleted too early. */
  private final Map<String, Seen> others = new HashMap<>();

  private volatile boolean leaving;
  private String ownUid = "";
  private @Nullable SlotDivision division;
  private BitSet share = new BitSet();

  ShardProtocol(
      String name,
      ShardLease.Store store,
      LeaderExclusion exclusion,
      Slots slots,
      Timings timings,
      Ticker ticker,
      Supplier<ImmutableMultiset<Integer>> heavySlots,
      Consumer<BitSet> beforeTaking) {
    this.heavySlots = heavySlots;
    this.name = name;
    this.store = store;
    this.exclusion = exclusion;
    this.slots = slots;
    this.timings = timings;
    this.ticker = ticker;
    this.beforeTaking = beforeTaking;
  }

  /** Lists, decides and renews. Returns whether another round could take slots at once. */
  boolean round() {
    List<ShardLease> listed = store.list();
    ShardLease stored = ownIn(listed);
    if (!stored.uid().equals(ownUid)) {
      slots.dropAll();
      ownUid = stored.uid();
    }
    observe(listed);
    boolean active = !leaving;
    boolean excluding = exclusion.holds();
    BitSet wanted = active && excluding ? shareWith(stored.claims()) : new BitSet();
    slots.keepOnly(wanted, timings.of(Timing.SHUTDOWN_GRACE));
    others.values().forEach(other -> wanted.andNot(other.lease().claims()));
    BitSet claims = slots.held();
    claims.or(wanted);

    long sent = ticker.read();
    store.write(stored.with(active, claims));
    long validity = timings.of(Timing.LEASE_RENEW_DEADLINE).toNanos();
    slots.renew(sent + Math.min(validity, exclusion.deadline() - sent));

    wanted.andNot(slots.held());
    BitSet confirmed = (BitSet) wanted.clone();
    confirmed.and(stored.claims());
    if (!confirmed.isEmpty()) {
      beforeTaking.accept(confirmed);
      slots.take(confirmed);
    }
    exclusion.renew();
    return deleteSilent() || !wanted.equals(confirmed) || exclusion.holds() != excluding;
  }

  /** The time to the next round: the retry period, or less if another's Lease runs out sooner. */
  Duration pause() {
    return others.values().stream()
        .filter(other -> !isSilent(other))
        .map(
            other ->
                other.lease().duration().minusNanos(ticker.read() - other.since()).plusMillis(1))
        .reduce(timings.of(Timing.LEASE_RETRY), Comparators::min);
  }

  /** Has later rounds give up each slot once it is idle. May be called from any thread. */
  void beginLeaving() {
    leaving = true;
  }

  /** Gives up everything. The Lease stays for its duration, so that every replica sees that. */
  void leave() {
    slots.dropAll();
    ShardLease stored = ownIn(store.list());
    if (!stored.uid().isEmpty()) {
      store.write(stored.with(/* nowActive= */ false, new BitSet()));
    }
  }

  private ShardLease ownIn(List<ShardLease> listed) {
    Optional<ShardLease> own = listed.stream().filter(lease -> lease.name().equals(name)).findAny();
    return new ShardLease(
        name,
        own.map(ShardLease::uid).orElse(""),
        own.map(ShardLease::version).orElse(""),
        true,
        timings.of(Timing.LEASE_DURATION),
        own.map(ShardLease::claims).orElseGet(BitSet::new));
  }

  private void observe(List<ShardLease> listed) {
    long now = ticker.read();
    Set<String> present = listed.stream().map(ShardLease::uid).collect(Collectors.toSet());
    others.values().removeIf(other -> !present.contains(other.lease().uid()) && isSilent(other));
    for (ShardLease lease : listed) {
      if (!lease.name().equals(name)) {
        others.merge(
            lease.uid(),
            new Seen(lease, now),
            (before, seen) -> before.lease().version().equals(lease.version()) ? before : seen);
      }
    }
  }

  /** One at a time, so that many dead Leases cannot delay this replica's own renewal. */
  private boolean deleteSilent() {
    Optional<Seen> silent = others.values().stream().filter(this::isSilent).findAny();
    try {
      silent.ifPresent(other -> store.delete(other.lease()));
    } catch (ApiException e) {
      if (e.code() != 404 && e.code() != 409) {
        throw e;
      }
    }
    return silent.isPresent();
  }

  private boolean isSilent(Seen other) {
    return ticker.read() - other.since() > other.lease().duration().toNanos();
  }

  private BitSet shareWith(BitSet ownClaims) {
    Map<String, BitSet> claims = new HashMap<>(Map.of(name, ownClaims));
    others.values().stream()
        .filter(other -> other.lease().active() && !isSilent(other))
        .forEach(other -> claims.put(other.lease().name(), other.lease().claims()));
    ImmutableMultiset<Integer> heavy = heavySlots.get();
    SlotDivision now =
        new SlotDivision(
            Map.copyOf(
                Maps.transformValues(
                    claims, all -> Set.copyOf(Sets.filter(heavy.elementSet(), all::get)))),
            heavy);
    if (!now.equals(division)) {
      division = now;
      share = now.shareOf(name);
    }
    return (BitSet) share.clone();
  }
}
