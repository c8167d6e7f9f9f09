package dev.lull.controllers.fleet.schedule;

import dev.lull.controllers.fleet.api.Compact;
import java.util.Map;
import java.util.Set;

/**
 * What must be stored, as JSON, for picks to be sticky.
 *
 * @param policyDigest of the policy that made them, without its {@code numberOfClusters}
 * @param scores each picked member's affinity score at the time when it was picked
 */
public record Picks(String policyDigest, Map<String, Integer> scores) {
  /** Those of a placement that has never been scheduled. */
  public static final Picks NONE = new Picks("", Map.of());

  public Picks {
    policyDigest = policyDigest.intern();
    scores = Compact.shared(scores);
  }

  /** The picked members, by name. */
  public Set<String> members() {
    return scores.keySet();
  }
}
