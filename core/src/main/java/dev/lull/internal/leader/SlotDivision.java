package dev.lull.internal.leader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * Says which replica should hold each slot. Replicas that see the same Leases and objects find the
 * same.
 *
 * <p>A slot goes by rendezvous hashing, so a replica that joins or leaves moves only its share. A
 * hash is uneven over few keys, so the slots that have heavy keys are also limited by count. Such a
 * slot stays where it is while its holder is within the limit.
 *
 * @param claims the heavy slots that each active replica claims, by the name of its Lease
 * @param heavy has a slot once for each heavy key in it
 */
record SlotDivision(Map<String, Set<Integer>> claims, ImmutableMultiset<Integer> heavy) {
  /** With no room above the mean, nearly every new heavy key would move a slot. */
  private static final double ALLOWANCE = 1.03;

  /** Slots with several keys go first, so that the single ones fill up to the limit exactly. */
  private static final Comparator<Candidate> BEST_FIRST =
      Comparator.comparing(Candidate::claims)
          .thenComparingInt(Candidate::keys)
          .thenComparingLong(Candidate::weight)
          .thenComparing(Candidate::replica)
          .reversed();

  private record Candidate(String replica, int slot, boolean claims, int keys, long weight) {}

  BitSet shareOf(String replica) {
    Map<String, long[]> weights = Maps.toMap(claims.keySet(), SlotDivision::weightsOf);
    long[] own = requireNonNull(weights.get(replica));
    BitSet share = new BitSet();
    share.set(0, Slots.COUNT);
    for (long[] other : weights.values()) {
      for (int slot = 0; slot < Slots.COUNT; slot++) {
        if (other[slot] > own[slot]) {
          share.clear(slot);
        }
      }
    }
    holdersOfHeavy(weights).forEach((slot, holder) -> share.set(slot, holder.equals(replica)));
    return share;
  }

  private Map<Integer, String> holdersOfHeavy(Map<String, long[]> weights) {
    List<Candidate> candidates = new ArrayList<>();
    weights.forEach(
        (replica, ofSlots) -> {
          Set<Integer> claimed = requireNonNull(claims.get(replica));
          for (int slot : heavy.elementSet()) {
            candidates.add(
                new Candidate(
                    replica, slot, claimed.contains(slot), heavy.count(slot), ofSlots[slot]));
          }
        });
    candidates.sort(BEST_FIRST);
    double mean = (double) heavy.size() / claims.size();
    double limit = Math.max(mean, Math.floor(ALLOWANCE * mean));
    Map<Integer, String> holders = new HashMap<>();
    Multiset<String> loads = HashMultiset.create();
    for (Candidate each : candidates) {
      if (loads.count(each.replica()) < limit
          && holders.putIfAbsent(each.slot(), each.replica()) == null) {
        loads.add(each.replica(), each.keys());
      }
    }
    return holders;
  }

  /** The same on every JVM, since the sequence of {@link Random} is specified. */
  private static long[] weightsOf(String replica) {
    Random random = new Random(Hashing.murmur3_128().hashString(replica, UTF_8).asLong());
    long[] weights = new long[Slots.COUNT];
    Arrays.setAll(weights, slot -> random.nextLong());
    return weights;
  }
}
