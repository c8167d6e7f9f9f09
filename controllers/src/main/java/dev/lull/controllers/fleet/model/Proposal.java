package dev.lull.controllers.fleet.model;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.SelectorProblem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the hub holds now for one placement, which may become its next revision.
 *
 * @param content what could not be read, or may be gone by accident, is in it as the newest
 *     revision has it
 * @param problems the selectors that select nothing
 * @param skipped objects that a user made and selected, and that are not placed, with the reason
 * @param released objects of the newest revision that are still on the hub and no longer sent
 * @param containers see {@link Baseline}
 * @param unreadable what could not be read, and why
 * @param usable false if nothing stands in for that, so that no revision may be made
 * @param hold why objects that have left the hub are still in the content
 * @param settled false while more edits may belong to the same change
 */
public record Proposal(
    Content content,
    List<SelectorProblem> problems,
    Map<ObjectId, String> skipped,
    Set<ObjectId> released,
    Map<String, String> containers,
    Optional<String> unreadable,
    boolean usable,
    Optional<Hold> hold,
    boolean settled) {

  /** The same, as more edits are awaited or not. */
  public Proposal asSettled(boolean isSettled) {
    return new Proposal(
        content, problems, skipped, released, containers, unreadable, usable, hold, isSettled);
  }
}
