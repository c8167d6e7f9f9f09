package dev.lull.controllers.fleet.schedule;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.lull.controllers.fleet.api.Policy;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Counts the picks in each domain of a policy's spread constraints, as they are made. */
final class Topology {
  private static final int VIOLATION_SCORE = -1000;

  private final List<Domains> constraints;

  Topology(Policy policy, Collection<Candidate> fleet) {
    constraints =
        policy.topologySpreadConstraints().stream().map(each -> new Domains(each, fleet)).toList();
  }

  /** Members with equal positions always have equal spread scores. */
  List<Optional<String>> position(Candidate member) {
    return constraints.stream().map(domains -> domains.of(member)).toList();
  }

  /** A DoNotSchedule constraint that picking the member would break. */
  Optional<Policy.Spread> forbidding(Candidate member) {
    return constraints.stream()
        .filter(domains -> domains.violatedBy(member))
        .map(domains -> domains.spread)
        .filter(spread -> spread.whenUnsatisfiable() == Policy.Unsatisfiable.DoNotSchedule)
        .findFirst();
  }

  int score(Candidate member) {
    int score = 0;
    for (Domains domains : constraints) {
      score += domains.violatedBy(member) ? VIOLATION_SCORE : -domains.skewChange(member);
    }
    return score;
  }

  void add(Candidate member) {
    constraints.forEach(domains -> domains.add(member));
  }

  private static final class Domains {
    private final Policy.Spread spread;
    private final Multiset<String> picks = HashMultiset.create();
    private int largest;
    private int smallest;

    /** For each number of picks, how many domains have it. */
    private final Multiset<Integer> sizes = HashMultiset.create();

    Domains(Policy.Spread spread, Collection<Candidate> fleet) {
      this.spread = spread;
      int domainCount =
          (int) fleet.stream().flatMap(member -> of(member).stream()).distinct().count();
      sizes.add(0, domainCount);
    }

    Optional<String> of(Candidate member) {
      return Optional.ofNullable(member.labels().get(spread.topologyKey()));
    }

    int skewChange(Candidate member) {
      Optional<String> domain = of(member);
      if (domain.isEmpty()) {
        return 0;
      }
      int size = picks.count(domain.get());
      boolean raisesLargest = size == largest;
      boolean raisesSmallest = size == smallest && sizes.count(smallest) == 1;
      return (raisesLargest ? 1 : 0) - (raisesSmallest ? 1 : 0);
    }

    /** Sticky picks can leave the skew too great; a pick that does not add to it is then fine. */
    boolean violatedBy(Candidate member) {
      return skewChange(member) > 0 && largest - smallest >= spread.maxSkew();
    }

    void add(Candidate member) {
      Optional<String> domain = of(member);
      if (domain.isPresent()) {
        int before = picks.add(domain.get(), 1);
        sizes.remove(before);
        sizes.add(before + 1);
        largest = Math.max(largest, before + 1);
        smallest += sizes.contains(smallest) ? 0 : 1;
      }
    }
  }
}
