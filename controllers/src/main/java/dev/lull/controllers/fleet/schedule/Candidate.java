package dev.lull.controllers.fleet.schedule;

import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Quantity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A member as the scheduler sees it.
 *
 * @param properties quantities; one that cannot be read counts as missing
 */
public record Candidate(
    String name,
    boolean ready,
    Map<String, String> labels,
    Map<String, String> properties,
    List<MemberCluster.Taint> taints) {

  /** A member as its object describes it. */
  public static Candidate of(MemberCluster member) {
    return new Candidate(
        member.metadata().name(),
        member.status().ready(),
        member.selectorLabels(),
        member.selectorProperties(),
        member.spec().taints());
  }

  /** A property as a number. */
  public Optional<BigDecimal> property(String property) {
    return Optional.ofNullable(properties.get(property)).flatMap(Quantity::parse);
  }
}
