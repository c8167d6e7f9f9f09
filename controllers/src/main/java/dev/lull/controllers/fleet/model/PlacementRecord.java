package dev.lull.controllers.fleet.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.schedule.Picks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that must be remembered of one placement. It is stored before any member is written to, so
 * whoever leads next finds everything that may have been done. Its JSON is a stored format.
 *
 * @param revisions oldest first
 * @param members those that hold the placement, or are being cleared of it
 * @param released objects that are still on the hub and no longer sent; members keep them unmarked
 */
public record PlacementRecord(
    Picks picks,
    List<Revision> revisions,
    Map<String, Assignment> members,
    Footprint footprint,
    Set<ObjectId> released,
    Progress progress,
    Baseline baseline) {

  /** That of a new placement. */
  public static final PlacementRecord EMPTY =
      new PlacementRecord(
          Picks.NONE, List.of(), Map.of(), Footprint.NONE, Set.of(), Progress.NONE, Baseline.NONE);

  /** Refuses missing parts, and sorts the members. */
  public PlacementRecord {
    requireNonNull(picks);
    requireNonNull(footprint);
    requireNonNull(progress);
    requireNonNull(baseline);
    revisions = List.copyOf(revisions);
    members = ImmutableSortedMap.copyOf(members);
    // The order makes an object at any API version the same object.
    released = ImmutableSortedSet.copyOf(ApplyOrder.APPLY, released);
  }

  /** The revision that every member is heading for. */
  public Optional<Revision> newest() {
    return Optional.ofNullable(Iterables.getLast(revisions, null));
  }

  /** The number of the newest revision, or 0. */
  public long newestNumber() {
    return newest().map(Revision::number).orElse(0L);
  }

  /** One revision, unless it is pruned or lost. */
  public Optional<Revision> revision(long number) {
    return Lists.reverse(revisions).stream().filter(each -> each.number() == number).findFirst();
  }

  /** With a newer revision. */
  public PlacementRecord with(Revision revision) {
    List<Revision> more = ImmutableList.<Revision>builder().addAll(revisions).add(revision).build();
    return new PlacementRecord(picks, more, members, footprint, released, progress, baseline);
  }

  /** With other picks. */
  public PlacementRecord with(Picks next) {
    return new PlacementRecord(next, revisions, members, footprint, released, progress, baseline);
  }

  /** With other assignments. */
  public PlacementRecord with(Map<String, Assignment> next) {
    return new PlacementRecord(picks, revisions, next, footprint, released, progress, baseline);
  }

  /** With other things to clean up. */
  public PlacementRecord with(Footprint nextFootprint, Set<ObjectId> nextReleased) {
    return new PlacementRecord(
        picks, revisions, members, nextFootprint, nextReleased, progress, baseline);
  }

  /** With other progress. */
  public PlacementRecord with(Progress next) {
    return new PlacementRecord(picks, revisions, members, footprint, released, next, baseline);
  }

  /** With another baseline. */
  public PlacementRecord with(Baseline next) {
    return new PlacementRecord(picks, revisions, members, footprint, released, progress, next);
  }

  /** The numbers of the revisions that some member holds, or may be given. */
  public Set<Long> revisionsInUse() {
    Set<Long> numbers = Sets.newHashSet(newestNumber(), progress.target(), progress.stable());
    for (Assignment assignment : members.values()) {
      numbers.add(assignment.revision());
      Optional.ofNullable(assignment.trial())
          .filter(trial -> !trial.last())
          .map(Trial::previous)
          .ifPresent(previous -> numbers.add(previous.revision()));
    }
    return numbers;
  }

  /** With only the latest revisions, and those that are in use. */
  public PlacementRecord prunedTo(int historyLimit) {
    Set<Long> inUse = revisionsInUse();
    long oldest = newestNumber() - Math.max(1, historyLimit) + 1;
    List<Revision> kept =
        revisions.stream()
            .filter(each -> each.number() >= oldest || inUse.contains(each.number()))
            .toList();
    return new PlacementRecord(picks, kept, members, footprint, released, progress, baseline);
  }
}
