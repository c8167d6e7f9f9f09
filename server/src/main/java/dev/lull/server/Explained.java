package dev.lull.server;

import dev.lull.Explanation;
import java.util.List;
import java.util.Map;

/**
 * What {@code /explain} has to tell of one key.
 *
 * @param explanations of every kind; the route keeps those that were asked for
 * @param moreFields for the answer, such as who gives it
 */
public record Explained(List<Explanation> explanations, Map<String, ?> moreFields) {
  /** Copies both. */
  public Explained {
    explanations = List.copyOf(explanations);
    moreFields = Map.copyOf(moreFields);
  }
}
