package dev.lull.controllers.fleet.api;

/**
 * A resource selector that selects nothing, and why.
 *
 * @param index its position in {@code resourceSelectors}, from 0
 */
public record SelectorProblem(int index, Reason reason, String message) {
  /** Why nothing is selected. */
  public enum Reason {
    /** The object that it names is not on the hub. */
    NotFound,
    /** No object has its labels, or the kind has no objects. */
    NoMatch,
    /** What it names is never placed. */
    Skipped,
    /** The hub does not serve the kind. */
    UnknownKind,
    /** The kind is namespaced where a cluster-scoped one is needed, or the reverse. */
    WrongScope,
    /** An envelope that it selects holds something that it may not. */
    InvalidEnvelope
  }
}
