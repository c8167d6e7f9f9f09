package dev.lull;

import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Why a key was reconciled lately, and what came of it. It names fields and quotes none.
 *
 * @param loop the controller or loop
 * @param kind the reconciled kind; empty for a loop of a controller's own
 * @param reconciles the last few, oldest first
 * @param lastError the last failure, even if later reconciles succeeded; else empty
 * @param hotFields empty unless the key's own writes keep triggering it; then, what keeps changing
 */
public record Explanation(
    String loop,
    String kind,
    Key key,
    List<Reconcile> reconciles,
    String lastError,
    List<String> hotFields) {

  /**
   * One reconcile.
   *
   * @param triggers the first few causes
   * @param writes the first few writes, sent or skipped
   * @param outcome such as {@code done}, or the error
   */
  public record Reconcile(
      Instant started, Duration took, List<String> triggers, List<Write> writes, String outcome) {}

  /**
   * One write that a reconcile asked for.
   *
   * @param verb {@code apply}, {@code patch}, {@code delete} or {@code status}
   * @param sent false if it was skipped because it would change nothing
   * @param fields JSON pointers to the first few fields that it changed; if it failed, the fields
   *     that the server named
   * @param failure empty, or why it failed, such as {@code Invalid}
   */
  public record Write(
      String verb, String kind, Key key, boolean sent, List<String> fields, String failure) {}
}
