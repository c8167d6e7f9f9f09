package dev.lull.controllers.fleet.schedule;

import com.google.common.collect.Range;
import dev.lull.controllers.fleet.api.ClusterSelector;
import dev.lull.controllers.fleet.api.ClusterSelector.PropertyRequirement;
import dev.lull.controllers.fleet.api.Policy;
import dev.lull.controllers.fleet.api.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Judges members by a policy's required and preferred affinity. */
final class Affinity {
  private final Policy policy;
  private final Map<String, Range<BigDecimal>> ranges = new HashMap<>();

  Affinity(Policy policy, Collection<Candidate> fleet) {
    this.policy = policy;
    for (Policy.Preferred preferred : policy.preferred()) {
      Policy.Sorter sorter = preferred.preference().propertySorter();
      if (sorter != null) {
        fleet.stream()
            .flatMap(member -> member.property(sorter.name()).stream())
            .forEach(value -> ranges.merge(sorter.name(), Range.singleton(value), Range::span));
      }
    }
  }

  /** What the member lacks for each required term; empty if it meets one, or there is none. */
  List<String> unmet(Candidate member) {
    List<String> unmet = new ArrayList<>();
    for (ClusterSelector.Term term : policy.required()) {
      Optional<String> lack = unmet(term, member);
      if (lack.isEmpty()) {
        return List.of();
      }
      unmet.add(lack.get());
    }
    return unmet;
  }

  /** The required terms that no member meets. */
  Set<String> emptyTerms(Collection<Candidate> fleet) {
    return policy.required().stream()
        .filter(term -> fleet.stream().allMatch(member -> unmet(term, member).isPresent()))
        .map(Affinity::describe)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static String describe(ClusterSelector.Term term) {
    List<PropertyRequirement> properties = term.propertySelector().matchExpressions();
    return "the affinity term "
        + term.labelSelector()
        + (properties.isEmpty() ? "" : " " + properties);
  }

  private static Optional<String> unmet(ClusterSelector.Term term, Candidate member) {
    if (!term.labelSelector().matches(member.labels())) {
      return Optional.of("labels " + term.labelSelector());
    }
    return term.propertySelector().matchExpressions().stream()
        .filter(requirement -> !meets(member, requirement))
        .findFirst()
        .map(requirement -> "property " + requirement);
  }

  private static boolean meets(Candidate member, PropertyRequirement requirement) {
    Optional<BigDecimal> actual = member.property(requirement.name());
    Optional<BigDecimal> bound = requirement.values().stream().findFirst().flatMap(Quantity::parse);
    if (actual.isEmpty() || bound.isEmpty()) {
      return false;
    }
    int order = actual.get().compareTo(bound.get());
    return switch (requirement.operator()) {
      case Gt -> order > 0;
      case Ge -> order >= 0;
      case Eq -> order == 0;
      case Ne -> order != 0;
      case Lt -> order < 0;
      case Le -> order <= 0;
    };
  }

  int score(Candidate member) {
    return policy.preferred().stream()
        .filter(preferred -> preferred.preference().labelSelector().matches(member.labels()))
        .mapToInt(preferred -> share(preferred, member))
        .sum();
  }

  private int share(Policy.Preferred preferred, Candidate member) {
    Policy.Sorter sorter = preferred.preference().propertySorter();
    if (sorter == null) {
      return preferred.weight();
    }
    Optional<BigDecimal> value = member.property(sorter.name());
    Range<BigDecimal> range = ranges.get(sorter.name());
    if (value.isEmpty() || range == null) {
      return 0;
    }
    BigDecimal width = range.upperEndpoint().subtract(range.lowerEndpoint());
    if (width.signum() == 0) {
      return 0;
    }
    BigDecimal lead =
        sorter.sortOrder() == Policy.SortOrder.Descending
            ? value.get().subtract(range.lowerEndpoint())
            : range.upperEndpoint().subtract(value.get());
    return lead.multiply(BigDecimal.valueOf(preferred.weight()))
        .divide(width, 0, RoundingMode.HALF_UP)
        .intValue();
  }
}
