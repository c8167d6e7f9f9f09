package dev.lull.controllers.fleet.model;

import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;

/**
 * What a record keeps, beside its picks, of where work is to run.
 *
 * @param departures the members that were dropped with no edit of the policy, until they are
 *     cleared
 * @param capacities by which replicas are divided; each follows its member only in large steps
 */
public record Distribution(Map<String, Departure> departures, Map<String, Double> capacities) {
  /** That of a placement that stays where it is. */
  public static final Distribution NONE = new Distribution(Map.of(), Map.of());

  /** Sorts by member. */
  public Distribution {
    departures = ImmutableSortedMap.copyOf(departures);
    capacities = ImmutableSortedMap.copyOf(capacities);
  }

  /** Why a member was dropped. */
  public enum Departure {
    TAINT,
    EVICTION,
    FAILOVER
  }
}
