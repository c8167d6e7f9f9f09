package dev.lull.controllers.fleet.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.Compact;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.schedule.Picks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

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
    Baseline baseline,
    Release release,
    Distribution distribution) {

  /** That of a new placement. */
  public static final PlacementRecord EMPTY =
      new PlacementRecord(
          Picks.NONE,
          List.of(),
          Map.of(),
          Footprint.NONE,
          Set.of(),
          Progress.NONE,
          Baseline.NONE,
          Release.NONE,
          Distribution.NONE);

  /** Refuses missing parts, and sorts the members. */
  public PlacementRecord {
    requireNonNull(picks);
    requireNonNull(footprint);
    requireNonNull(progress);
    requireNonNull(baseline);
    requireNonNull(release);
    requireNonNull(distribution);
    revisions = List.copyOf(revisions);
    members = Compact.byMember(members);
    checkArgument(released.stream().allMatch(PlacementRecord::isWhole), "An object is half named");
    // The order makes an object at any API version the same object.
    released = ImmutableSortedSet.copyOf(ApplyOrder.APPLY, released);
  }

  private static boolean isWhole(ObjectId id) {
    return !Strings.isNullOrEmpty(id.version())
        && !Strings.isNullOrEmpty(id.kind())
        && !Strings.isNullOrEmpty(id.name());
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

  /** The revision that was last made from the hub's content. An undo makes newer ones. */
  public Optional<Revision> ofHub() {
    Release.Undo undo = release.undo();
    return undo == null ? newest() : revision(undo.undone());
  }

  /** Whether an undo made this revision from one that had been released. */
  public boolean isRestoration(long number) {
    return revision(number).filter(Revision::restores).isPresent();
  }

  /** Whether the newest revision goes back to what the stable one has. */
  public boolean isRevert() {
    return newestNumber() != progress.stable()
        && newest()
            .flatMap(
                last ->
                    revision(progress.stable())
                        .filter(it -> it.has(last.digest(), last.applyStrategy())))
            .isPresent();
  }

  /**
   * With a newer revision, and with what it will leave to clean up.
   *
   * @param kept the objects that members keep unmarked from this revision on
   */
  public PlacementRecord with(Revision revision, Content content, Set<ObjectId> kept) {
    Set<ObjectId> next = new TreeSet<>(ApplyOrder.APPLY);
    next.addAll(Sets.union(released, kept));
    content.objects().forEach(item -> next.remove(item.id()));
    return with(revision).with(footprint.and(content.footprint()), next);
  }

  /** With this revision for the waves to come. */
  public PlacementRecord aimedAt(long target) {
    return target == progress.target() ? this : with(new Progress(target, progress.stable(), 0));
  }

  /** With its stable revision marked as released. */
  public PlacementRecord withStableReleased() {
    List<Revision> marked =
        Lists.transform(revisions, it -> it.number() == progress.stable() ? it.asReleased() : it);
    return new PlacementRecord(
        picks, marked, members, footprint, released, progress, baseline, release, distribution);
  }

  /** With another state of steering. */
  public PlacementRecord with(Release next) {
    return new PlacementRecord(
        picks, revisions, members, footprint, released, progress, baseline, next, distribution);
  }

  /** With another distribution. */
  public PlacementRecord with(Distribution next) {
    return new PlacementRecord(
        picks, revisions, members, footprint, released, progress, baseline, release, next);
  }

  /** With a newer revision. */
  public PlacementRecord with(Revision revision) {
    List<Revision> more = ImmutableList.<Revision>builder().addAll(revisions).add(revision).build();
    return new PlacementRecord(
        picks, more, members, footprint, released, progress, baseline, release, distribution);
  }

  /** With other picks. */
  public PlacementRecord with(Picks next) {
    return new PlacementRecord(
        next, revisions, members, footprint, released, progress, baseline, release, distribution);
  }

  /** With other assignments. */
  public PlacementRecord with(Map<String, Assignment> next) {
    return new PlacementRecord(
        picks, revisions, next, footprint, released, progress, baseline, release, distribution);
  }

  /** With other things to clean up. */
  public PlacementRecord with(Footprint nextFootprint, Set<ObjectId> nextReleased) {
    return new PlacementRecord(
        picks,
        revisions,
        members,
        nextFootprint,
        nextReleased,
        progress,
        baseline,
        release,
        distribution);
  }

  /** With other progress. */
  public PlacementRecord with(Progress next) {
    return new PlacementRecord(
        picks, revisions, members, footprint, released, next, baseline, release, distribution);
  }

  /** With another baseline. */
  public PlacementRecord with(Baseline next) {
    return new PlacementRecord(
        picks, revisions, members, footprint, released, progress, next, release, distribution);
  }

  /** The numbers of the revisions that some member holds, or may be given. */
  public Set<Long> revisionsInUse() {
    Set<Long> numbers = Sets.newHashSet(newestNumber(), progress.target(), progress.stable());
    Optional.ofNullable(release.undo()).ifPresent(undo -> numbers.add(undo.undone()));
    Optional.ofNullable(release.deadline()).ifPresent(deadline -> numbers.add(deadline.fallback()));
    for (Assignment assignment : members.values()) {
      numbers.add(assignment.revision());
      Optional.ofNullable(assignment.trial())
          .filter(trial -> !trial.last())
          .map(Trial::previous)
          .ifPresent(previous -> numbers.add(previous.revision()));
    }
    return numbers;
  }

  /** The revisions that are {@link #revisionsInUse in use}, oldest first. */
  public List<Revision> inUse() {
    Set<Long> numbers = revisionsInUse();
    return revisions.stream().filter(each -> numbers.contains(each.number())).toList();
  }

  /** The digests of their contents. */
  public Set<String> digestsInUse() {
    return inUse().stream().map(Revision::digest).collect(Collectors.toSet());
  }

  /** With only the latest revisions, and those that are in use. */
  public PlacementRecord prunedTo(int historyLimit) {
    Set<Long> inUse = revisionsInUse();
    long oldest = newestNumber() - Math.max(1, historyLimit) + 1;
    List<Revision> kept =
        revisions.stream()
            .filter(each -> each.number() >= oldest || inUse.contains(each.number()))
            .toList();
    return new PlacementRecord(
        picks, kept, members, footprint, released, progress, baseline, release, distribution);
  }
}
