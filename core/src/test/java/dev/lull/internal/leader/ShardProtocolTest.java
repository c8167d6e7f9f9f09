package dev.lull.internal.leader;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Replicas on one fake clock, whose requests are interleaved, lost and delayed. */
class ShardProtocolTest {
  private static final Duration RETRY = Timing.LEASE_RETRY.byDefault();
  private static final Duration LEASE = Timing.LEASE_DURATION.byDefault();

  private final Map<String, ShardLease> stored = new TreeMap<>();
  private final List<Replica> replicas = new ArrayList<>();
  private final List<Runnable> delayed = new ArrayList<>();
  private final Ticker ticker =
      new Ticker() {
        @Override
        public long read() {
          return nanos;
        }
      };
  private final InstantSource clock = () -> Instant.EPOCH.plusNanos(this.nanos);
  private final List<Leader> leaders = new ArrayList<>();
  private ObjectNode leaderLease;
  private long nanos;
  private int versions;
  private Random faults;
  private boolean deletesFail;
  private ImmutableMultiset<Integer> heavy = ImmutableMultiset.of();

  @Test
  void theSlotOfAKeyNeverChanges() {
    assertThat(Stream.of(Key.of("default", "hello"), Key.of("east")).map(Slots::of))
        .containsExactly(112, 42);
  }

  @Test
  void aJoinMovesOnlyTheNewcomersShare() {
    List.of("a", "b", "c").forEach(this::join);
    run(RETRY.multipliedBy(3));
    List<BitSet> before = replicas.stream().map(replica -> replica.slots.held()).toList();

    Replica newcomer = join("d");
    run(RETRY.multipliedBy(3));

    assertAllAreHeld();
    assertThat(newcomer.slots.held().cardinality()).isBetween(210, 300);
    for (int i = 0; i < 3; i++) {
      before.get(i).andNot(newcomer.slots.held());
      assertThat(replicas.get(i).slots.held()).isEqualTo(before.get(i));
    }
  }

  @Test
  void heavyKeysAreDividedByCountAndAJoinOrLeaveMovesOnlyItsShare() {
    for (int seed = 0; seed < 20; seed++) {
      stored.clear();
      replicas.clear();
      heavy = heavyKeys("member-" + seed + "-", 12);
      List.of("a" + seed, "b" + seed, "c" + seed).forEach(this::join);
      run(RETRY.multipliedBy(5));
      assertAllAreHeld();
      assertThat(replicas).allSatisfy(it -> assertThat(heavyHeldBy(it)).hasSize(4));
      List<Set<Integer>> before = replicas.stream().map(this::heavyHeldBy).toList();

      Replica newcomer = join("d" + seed);
      run(RETRY.multipliedBy(5));
      assertAllAreHeld();
      assertThat(replicas).allSatisfy(it -> assertThat(heavyHeldBy(it)).hasSize(3));
      List<Set<Integer>> joined = replicas.stream().map(this::heavyHeldBy).toList();
      IntStream.range(0, 3).forEach(i -> assertThat(before.get(i)).containsAll(joined.get(i)));

      replicas.remove(newcomer);
      run(LEASE.plus(RETRY.multipliedBy(3)));
      assertAllAreHeld();
      IntStream.range(0, 3)
          .forEach(i -> assertThat(heavyHeldBy(replicas.get(i))).containsAll(joined.get(i)));
    }
  }

  @Test
  void slotsWithSeveralHeavyKeysTakeNoReplicaPastTheLimit() {
    for (int seed = 0; seed < 20; seed++) {
      stored.clear();
      replicas.clear();
      ImmutableMultiset<Integer> slots = heavyKeys("member-" + seed + "-", 75);
      heavy = ImmutableMultiset.copyOf(Iterables.concat(slots, Iterables.limit(slots, 25)));
      List.of("a" + seed, "b" + seed, "c" + seed).forEach(this::join);
      run(RETRY.multipliedBy(10));

      assertAllAreHeld();
      assertThat(replicas)
          .allMatch(it -> heavyHeldBy(it).stream().mapToInt(heavy::count).sum() <= 34);
    }
  }

  private static ImmutableMultiset<Integer> heavyKeys(String prefix, int count) {
    return IntStream.iterate(0, number -> number + 1)
        .mapToObj(number -> Slots.of(Key.of(prefix + number)))
        .distinct()
        .limit(count)
        .collect(ImmutableMultiset.toImmutableMultiset());
  }

  private Set<Integer> heavyHeldBy(Replica replica) {
    return heavy.stream().filter(replica.slots.held()::get).collect(Collectors.toSet());
  }

  @Test
  void aKilledReplicasSlotsAreTakenWithinTwoLeaseDurations() {
    List.of("a", "b", "c").forEach(this::join);
    run(RETRY.multipliedBy(3));

    replicas.remove(0);
    run(LEASE.plus(RETRY.multipliedBy(3)));

    assertAllAreHeld();
    assertThat(stored).containsOnlyKeys("b", "c");
  }

  @Test
  void aRoundBeginsAsSoonAsALeaseHasRunOut() {
    join("a");
    Replica survivor = join("b");
    run(RETRY.multipliedBy(3));
    replicas.remove(0);
    long lastSeen = nanos - RETRY.toNanos();

    while (survivor.slots.held().cardinality() < Slots.COUNT) {
      nanos += survivor.protocol.pause().toNanos();
      survivor.rounds();
    }

    assertThat(Duration.ofNanos(nanos - lastSeen)).isBetween(LEASE, LEASE.plusMillis(1));
  }

  @Test
  void aSlotWaitsForItsRunningWorkButNotForEver() {
    Replica first = join("a");
    run(RETRY);
    IntStream.range(0, Slots.COUNT).forEach(slot -> first.slots.enter(slot, Long.MAX_VALUE));
    Replica second = join("b");

    run(LEASE);
    assertThat(second.slots.held().isEmpty()).isTrue();
    run(LEASE);

    assertThat(second.slots.held().isEmpty()).isFalse();
    assertAllAreHeld();
  }

  @Test
  void aClosingReplicaKeepsOnlyTheSlotsThatStillWork() {
    Replica closing = join("a");
    Replica other = join("b");
    run(RETRY.multipliedBy(3));
    closing.slots.enter(closing.slots.held().nextSetBit(0), Long.MAX_VALUE);

    closing.protocol.beginLeaving();
    run(RETRY);

    assertThat(other.slots.held().cardinality()).isEqualTo(Slots.COUNT - 1);
    assertAllAreHeld();
  }

  @Test
  void aLeaseThatSomebodyDeletesIsWaitedOut() {
    Replica paused = join("a");
    Replica other = join("b");
    run(RETRY.multipliedBy(3));

    paused.busy = true;
    stored.remove("a");
    run(LEASE.plus(RETRY.multipliedBy(2)));

    assertThat(other.slots.held().cardinality()).isEqualTo(Slots.COUNT);
  }

  @Test
  void aSilentLeaseKeepsItsSlotsUntilItIsDeleted() {
    Replica paused = join("a");
    Replica other = join("b");
    run(RETRY.multipliedBy(3));
    BitSet before = other.slots.held();

    paused.busy = true;
    deletesFail = true;
    run(LEASE.multipliedBy(2));

    assertThat(other.slots.held()).isEqualTo(before);
  }

  @Test
  void shardsWaitForALeaderAndDivideTheSlotsWhenItStops() {
    Leader leader = new Leader();
    leaders.add(leader);
    run(RETRY);
    List.of("a", "b").forEach(this::join);
    run(LEASE.multipliedBy(3));
    assertThat(leader.leads()).isTrue();
    assertThat(replicas).allMatch(replica -> replica.exclusion.leader().isPresent());

    leaders.clear();
    leader.lock.release();
    run(RETRY);

    assertAllAreHeld();
    assertThat(replicas).allMatch(replica -> replica.slots.held().cardinality() > 400);
  }

  @Test
  void aLeaderWaitsForTheLastShard() {
    List.of("a", "b").forEach(this::join);
    run(RETRY);
    Leader leader = new Leader();
    leaders.add(leader);
    replicas.remove(0).protocol.leave();
    run(LEASE.multipliedBy(4));
    assertAllAreHeld();

    replicas.remove(0).protocol.leave();
    run(LEASE.plus(RETRY).multipliedBy(2));

    assertThat(leader.leads()).isTrue();
  }

  @Test
  void shardsThatCannotKeepALeaderOutStopBeforeItBegins() {
    join("a");
    run(RETRY);
    Leader leader = new Leader();
    leaders.add(leader);

    replicas.get(0).reachesLeaderLease = false;
    run(LEASE.multipliedBy(3));

    assertThat(leader.leads()).isTrue();
  }

  @Test
  void aShardDoesNotShortenTheTimeThatAnotherCountsOn() {
    join("a");
    run(RETRY);
    Timings brief = new Timings(Map.of(Timing.LEASE_DURATION, Duration.ofSeconds(1)));

    new LeaderExclusion(new SharedLease(() -> true), brief, ticker, clock).renew();

    assertThat(leaderLease.at("/spec/leaseDurationSeconds").asLong())
        .isEqualTo(2 * LEASE.toSeconds());
  }

  @Test
  void noSlotEverHasTwoHoldersAndAllGetOneWhenFaultsEnd() {
    for (int seed = 0; seed < Integer.getInteger("lull.histories", 60); seed++) {
      faults = new Random(seed);
      stored.clear();
      replicas.clear();
      delayed.clear();
      leaders.clear();
      leaderLease = null;
      if (seed % 2 == 1) {
        leaders.add(new Leader());
      }
      for (int step = 0; step < 60; step++) {
        anything();
      }
      faults = null;
      run(LEASE.multipliedBy(3));
      if (!replicas.isEmpty() && leaders.stream().noneMatch(Leader::leads)) {
        assertAllAreHeld();
      }
    }
  }

  private void anything() {
    int choice = faults.nextInt(20);
    if (replicas.size() < 2 || (choice == 0 && replicas.size() < 4)) {
      join("r" + ++versions);
    } else if (choice == 1) {
      Replica leaving = replicas.get(faults.nextInt(replicas.size()));
      if (!leaving.busy) {
        leaving.attempt(faults.nextBoolean() ? leaving.protocol::leave : leaving.slots::dropAll);
        replicas.remove(leaving);
      }
    } else if (choice < 6) {
      nanos += (choice == 2 ? LEASE.plus(RETRY) : RETRY).toNanos();
    } else if (choice == 6 && !delayed.isEmpty()) {
      delayed.remove(faults.nextInt(delayed.size())).run();
    } else if (choice == 19) {
      heavy = heavyKeys("member-", faults.nextInt(30));
    } else if (choice < 10 && !leaders.isEmpty()) {
      leaders.get(0).attempt();
    } else {
      replicas.get(faults.nextInt(replicas.size())).rounds();
    }
    assertNoneIsHeldTwice();
  }

  private Replica join(String name) {
    Replica replica = new Replica(name);
    replicas.add(replica);
    return replica;
  }

  private void run(Duration time) {
    for (long end = nanos + time.toNanos(); nanos < end; nanos += RETRY.toNanos()) {
      leaders.forEach(Leader::attempt);
      assertNoneIsHeldTwice();
      for (Replica replica : replicas) {
        replica.rounds();
        assertNoneIsHeldTwice();
      }
    }
  }

  private BitSet assertNoneIsHeldTwice() {
    BitSet all = new BitSet();
    for (Replica replica : replicas) {
      BitSet held = replica.slots.held();
      assertThat(all.intersects(held)).as("a slot has two holders").isFalse();
      all.or(held);
    }
    assertThat(!all.isEmpty() && leaders.stream().anyMatch(Leader::leads))
        .as("a leader writes beside shards")
        .isFalse();
    return all;
  }

  private void assertAllAreHeld() {
    assertThat(assertNoneIsHeldTwice().cardinality()).isEqualTo(Slots.COUNT);
  }

  /** Lets the others run, and time pass, in the middle of a round. */
  private void pause() {
    if (faults != null && faults.nextInt(10) == 0) {
      for (int steps = faults.nextInt(8); steps > 0; steps--) {
        anything();
      }
    }
  }

  /** A replica that does not shard. */
  private final class Leader {
    final LeaseLock lock = new LeaseLock(new SharedLease(() -> true), "solo", LEASE, ticker, clock);
    long deadline = nanos;
    boolean busy;

    void attempt() {
      if (busy) {
        return;
      }
      busy = true;
      try {
        lock.acquire(leads())
            .ifPresent(sent -> deadline = sent + Timing.LEASE_RENEW_DEADLINE.byDefault().toNanos());
      } catch (ApiException lostTheRace) {
        assertNoneIsHeldTwice();
      } finally {
        busy = false;
      }
    }

    boolean leads() {
      return nanos < deadline;
    }
  }

  private final class SharedLease implements LeaseLock.Store {
    private final BooleanSupplier reachable;

    SharedLease(BooleanSupplier reachable) {
      this.reachable = reachable;
    }

    @Override
    public Optional<ObjectNode> read() {
      if (!reachable.getAsBoolean()) {
        throw new ApiException("Timeout", "no answer", null);
      }
      Optional<ObjectNode> read = Optional.ofNullable(leaderLease).map(ObjectNode::deepCopy);
      pause();
      return read;
    }

    @Override
    public ObjectNode write(ObjectNode lease) {
      pause();
      if (leaderLease != null && !leaderLease.path("version").equals(lease.path("version"))) {
        throw new ApiException(409, "Conflict", "changed", List.of(), null);
      }
      leaderLease = lease.deepCopy().put("version", ++versions);
      ObjectNode written = leaderLease.deepCopy();
      pause();
      return written;
    }
  }

  private final class Replica implements ShardLease.Store {
    boolean reachesLeaderLease = true;
    final Slots slots = new Slots(ticker);
    final LeaderExclusion exclusion =
        new LeaderExclusion(
            new SharedLease(() -> reachesLeaderLease), Timings.DEFAULT, ticker, clock);
    final ShardProtocol protocol;
    boolean busy;

    Replica(String name) {
      protocol =
          new ShardProtocol(
              name, this, exclusion, slots, Timings.DEFAULT, ticker, () -> heavy, any -> pause());
    }

    void rounds() {
      attempt(
          () -> {
            for (int round = 0; round < 4 && protocol.round(); round++) {
              assertNoneIsHeldTwice();
            }
          });
    }

    void attempt(Runnable requests) {
      if (busy) {
        return;
      }
      busy = true;
      try {
        requests.run();
      } catch (ApiException failed) {
        assertNoneIsHeldTwice();
      } finally {
        busy = false;
      }
    }

    @Override
    public List<ShardLease> list() {
      pause();
      List<ShardLease> listed =
          stored.values().stream()
              .map(lease -> versioned(lease, lease.uid(), lease.version()))
              .toList();
      pause();
      return listed;
    }

    @Override
    public void write(ShardLease lease) {
      ShardLease sent = versioned(lease, lease.uid(), lease.version());
      send(
          sent,
          () ->
              stored.put(
                  sent.name(),
                  versioned(
                      sent,
                      sent.uid().isEmpty() ? "u" + ++versions : sent.uid(),
                      "v" + ++versions)));
    }

    @Override
    public void delete(ShardLease lease) {
      if (deletesFail) {
        throw new ApiException("Timeout", "no answer", null);
      }
      send(lease, () -> stored.remove(lease.name()));
    }

    private void send(ShardLease lease, Runnable change) {
      BooleanSupplier fits =
          () -> {
            ShardLease now = stored.get(lease.name());
            return lease.version().equals(now == null ? "" : now.version());
          };
      pause();
      if (faults != null && faults.nextInt(8) == 0) {
        delayed.add(
            () -> {
              if (fits.getAsBoolean()) {
                change.run();
              }
            });
        throw new ApiException("Timeout", "no answer", null);
      }
      if (!fits.getAsBoolean()) {
        throw new ApiException(409, "Conflict", "changed", List.of(), null);
      }
      change.run();
      pause();
    }
  }

  private static ShardLease versioned(ShardLease lease, String uid, String version) {
    return new ShardLease(
        lease.name(),
        uid,
        version,
        lease.active(),
        lease.duration(),
        (BitSet) lease.claims().clone());
  }
}
