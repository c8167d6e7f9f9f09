package dev.lull.controllers.fleet.api;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.util.Map;

/** Shrinks what is kept for each placement on each member. */
public final class Compact {
  private static final Interner<Map<String, ?>> MAPS = Interners.newWeakInterner();

  private Compact() {}

  /** As {@link #byMember}, for a map that many placements have alike. They share one copy. */
  @SuppressWarnings("unchecked") // The maps are equal, and immutable.
  public static <V> Map<String, V> shared(Map<String, V> given) {
    return (Map<String, V>) MAPS.intern(byMember(given));
  }

  /** A sorted copy, in which names are shared by all placements, and equal neighbours are one. */
  public static <V> Map<String, V> byMember(Map<String, V> given) {
    if (given instanceof ImmutableSortedMap) {
      return given;
    }
    ImmutableSortedMap.Builder<String, V> copy = ImmutableSortedMap.naturalOrder();
    V last = null;
    for (Map.Entry<String, V> each : ImmutableSortedMap.copyOf(given).entrySet()) {
      if (last == null || !last.equals(each.getValue())) {
        last = each.getValue();
      }
      copy.put(each.getKey().intern(), last);
    }
    return copy.buildOrThrow();
  }
}
