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
 * @param confirmed whether a user has let the change go on
 */
public record DroppedTrial(
    String member,
    long revision,
    Map<String, String> labels,
    List<String> suspects,
    boolean confirmed) {
  /** Refuses missing parts. */
  public DroppedTrial {
    requireNonNull(member);
    labels = ImmutableSortedMap.copyOf(labels);
    suspects = List.copyOf(suspects);
  }

  /** The same, confirmed. */
  public DroppedTrial confirm() {
    return new DroppedTrial(member, revision, labels, suspects, true);
  }
}
