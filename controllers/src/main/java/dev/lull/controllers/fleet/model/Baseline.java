package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.lull.controllers.fleet.api.Compact;
import java.util.Map;
import java.util.Set;

/**
 * What the hub was like when its content and the policy were last accepted. An accident shows as a
 * difference from this.
 *
 * @param selectors the digest of the resource selectors; empty before the first revision
 * @param emptySelectors those that found nothing
 * @param emptyTerms the policy's cluster names and affinity terms that matched no member
 * @param containers the UID of each Namespace and CRD that the objects depend on
 */
public record Baseline(
    String selectors,
    Set<String> emptySelectors,
    Set<String> emptyTerms,
    Map<String, String> containers) {

  /** That of a new placement. */
  public static final Baseline NONE = of("");

  /** Refuses missing parts. */
  public Baseline {
    requireNonNull(selectors);
    emptySelectors = ImmutableSet.copyOf(emptySelectors);
    emptyTerms = ImmutableSet.copyOf(emptyTerms);
    containers = Compact.shared(containers);
  }

  /** One of which only the selectors are known. */
  public static Baseline of(String selectors) {
    return new Baseline(selectors, Set.of(), Set.of(), Map.of());
  }

  /** With other terms that match no member. */
  public Baseline withEmptyTerms(Set<String> terms) {
    return new Baseline(selectors, emptySelectors, terms, containers);
  }
}
