package dev.lull.testkit.harness;

import dev.lull.Outcome;
import dev.lull.model.Key;
import java.util.List;
import java.util.Optional;

/**
 * What one reconcile did.
 *
 * @param outcome a retry if it threw
 * @param retried whether a manager would try again with back-off
 * @param writes those that were sent, in order; a write that would change nothing is not
 */
public record Pass(
    Outcome outcome,
    Optional<Throwable> error,
    boolean retried,
    List<Write> writes,
    List<Event> events) {

  /**
   * One write. It prints as {@code apply Deployment default/web}.
   *
   * @param verb {@code apply}, {@code patch}, {@code delete}, or a subresource such as {@code
   *     status}
   * @param fields JSON pointers to what it changed in an existing object
   */
  public record Write(String verb, String kind, Key key, List<String> fields) {
    @Override
    public String toString() {
      return verb + " " + kind + " " + key;
    }
  }

  /**
   * One Event.
   *
   * @param type {@code Normal} or {@code Warning}
   */
  public record Event(String type, String reason, String message) {}

  /** The writes as they print, to compare with a list of strings. */
  public List<String> written() {
    return writes.stream().map(Write::toString).toList();
  }
}
