package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import java.util.List;
import java.util.Map;

/**
 * A change that a member had not proved when it ceased to be picked.
 *
 * @param labels the member's, as the overrides saw them
 * @param suspects the {@link Problem#contentOf contents} of the objects that may be at fault
 */
public record DroppedTrial(
    String member, long revision, Map<String, String> labels, List<String> suspects) {
  /** Refuses missing parts. */
  public DroppedTrial {
    requireNonNull(member);
    labels = ImmutableSortedMap.copyOf(labels);
    suspects = List.copyOf(suspects);
  }
}
