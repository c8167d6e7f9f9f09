package dev.lull.controllers.fleet.rollout;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Release;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.override.Overrides;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** An undo leaves its revision on the hub, where an unrelated edit would release it again. */
public final class UndoneContent {
  private UndoneContent() {}

  /**
   * Holds content that is no fix: it has the undone objects as they were, or the undone overrides
   * if only those differed.
   */
  public static Optional<Hold> hold(
      Placement placement,
      PlacementRecord record,
      Function<Revision, Optional<Content>> contents,
      Content next) {
    Release.Undo undo = record.release().undo();
    if (undo == null) {
      return Optional.empty();
    }
    Optional<Content> undone = record.ofHub().flatMap(contents);
    Optional<Content> restored = record.newest().flatMap(contents);
    if (undone.isEmpty() || restored.isEmpty()) {
      return Optional.empty();
    }
    return returning(undone.get(), restored.get(), next)
        .map(part -> held(placement, record, part + " of revision " + undo.undone()))
        .filter(hold -> !hold.token().equals(placement.confirmation()));
  }

  /** Ends the undo once its hold is confirmed, which frees the annotation for another hold. */
  static PlacementRecord confirmed(Placement placement, PlacementRecord record) {
    return record.release().undo() != null
            && held(placement, record, "").token().equals(placement.confirmation())
        ? record.with(record.release().withUndo(null))
        : record;
  }

  /** The token is public, so it must not depend on the content, which may hold a Secret. */
  private static Hold held(Placement placement, PlacementRecord record, String subject) {
    return Hold.of(
        Hold.Cause.UNDONE_CONTENT,
        List.of(subject),
        placement.metadata().uid(),
        record.newestNumber());
  }

  private static Optional<String> returning(Content undone, Content restored, Content next) {
    if (!undone.objects().equals(restored.objects())) {
      return Optional.of("objects").filter(any -> next.objects().equals(undone.objects()));
    }
    Set<Overrides.Source> takenBack = differing(undone, restored);
    return Optional.of("overrides")
        .filter(
            any ->
                !takenBack.isEmpty() && Collections.disjoint(takenBack, differing(undone, next)));
  }

  private static Set<Overrides.Source> differing(Content one, Content other) {
    return Sets.symmetricDifference(overrides(one), overrides(other));
  }

  /** What an override's labels select changes with the objects, so that is left out. */
  private static Set<Overrides.Source> overrides(Content content) {
    return content.overrides().sources().stream()
        .map(
            it ->
                new Overrides.Source(it.namespace(), it.name(), it.targets(), Set.of(), it.rules()))
        .collect(Collectors.toSet());
  }
}
