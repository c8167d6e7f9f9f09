package dev.lull.controllers.fleet.sync;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds a member's objects whose placement is gone. Any thread may ask. */
final class OrphanSearch {
  private final MemberCaches caches;
  private volatile Set<Watch> searched = Set.of();

  OrphanSearch(MemberCaches caches) {
    this.caches = caches;
  }

  /** The watched objects that bear this hub's marks and whose placement fails the test, sorted. */
  List<ObjectId> find(Predicate<String> placementExists) {
    Set<Watch> watches = caches.markedWatches();
    searched = watches;
    return watches.stream()
        .flatMap(watch -> watch.cache().all().stream())
        .filter(
            object ->
                !object.terminating() && !placementExists.test(MemberCaches.placementOf(object)))
        .map(RawObject::tree)
        .filter(object -> Marks.on(object).isPresent())
        .map(ObjectId::of)
        .distinct()
        .sorted()
        .toList();
  }

  /** Whether other kinds are watched than at the last search. */
  boolean isOutdated() {
    return !caches.markedWatches().equals(searched);
  }
}
