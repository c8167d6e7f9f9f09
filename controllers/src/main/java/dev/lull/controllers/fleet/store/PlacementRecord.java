package dev.lull.controllers.fleet.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import dev.lull.controllers.fleet.schedule.Picks;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * All that must be remembered of one placement. It is stored before any member is written to, so
 * whoever leads next finds everything that may have been done. Its JSON is a stored format.
 *
 * @param revisions oldest first
 * @param members those that hold the placement, or are being cleared of it
 * @param selectors the digest of the resource selectors that last found something; may be empty
 */
public record PlacementRecord(
    Picks picks,
    List<Revision> revisions,
    Map<String, Assignment> members,
    Footprint footprint,
    String selectors) {

  /** That of a new placement. */
  public static final PlacementRecord EMPTY =
      new PlacementRecord(Picks.NONE, List.of(), Map.of(), Footprint.NONE, "");

  /** Refuses missing parts, and sorts the members. */
  public PlacementRecord {
    requireNonNull(picks);
    requireNonNull(footprint);
    selectors = Strings.nullToEmpty(selectors);
    revisions = List.copyOf(revisions);
    members = ImmutableSortedMap.copyOf(members);
  }

  /** The revision that every member is heading for. */
  public Optional<Revision> newest() {
    return revisions.isEmpty()
        ? Optional.empty()
        : Optional.of(revisions.get(revisions.size() - 1));
  }

  /** The number of the newest revision, or 0. */
  public long newestNumber() {
    return newest().map(Revision::number).orElse(0L);
  }

  /** One revision, unless it is pruned or lost. */
  public Optional<Revision> revision(long number) {
    return Lists.reverse(revisions).stream().filter(each -> each.number() == number).findFirst();
  }

  /** With a newer revision, whose objects live in this footprint. */
  public PlacementRecord with(Revision revision, Footprint added) {
    List<Revision> more = ImmutableList.<Revision>builder().addAll(revisions).add(revision).build();
    return new PlacementRecord(picks, more, members, footprint.and(added), selectors);
  }

  /** With other picks. */
  public PlacementRecord with(Picks newPicks) {
    return new PlacementRecord(newPicks, revisions, members, footprint, selectors);
  }

  /** With other assignments. */
  public PlacementRecord with(Map<String, Assignment> newMembers) {
    return new PlacementRecord(picks, revisions, newMembers, footprint, selectors);
  }

  /** With another footprint. */
  public PlacementRecord with(Footprint newFootprint) {
    return new PlacementRecord(picks, revisions, members, newFootprint, selectors);
  }

  /** With the digest of other selectors. */
  public PlacementRecord selectedBy(String digest) {
    return new PlacementRecord(picks, revisions, members, footprint, digest);
  }

  /** With only the latest revisions, and those that a member is assigned. */
  public PlacementRecord prunedTo(int historyLimit) {
    Set<Long> assigned =
        members.values().stream().map(Assignment::revision).collect(Collectors.toSet());
    long oldest = newestNumber() - Math.max(1, historyLimit) + 1;
    List<Revision> kept =
        revisions.stream()
            .filter(each -> each.number() >= oldest || assigned.contains(each.number()))
            .toList();
    return new PlacementRecord(picks, kept, members, footprint, selectors);
  }

  /**
   * One state of the placement's content.
   *
   * @param chunks the digests of the chunks that hold it
   */
  public record Revision(long number, String digest, List<String> chunks) {
    /** Refuses missing parts, and a chunk that would be unpacked again and again. */
    public Revision {
      requireNonNull(digest);
      chunks = List.copyOf(chunks);
      checkArgument(Set.copyOf(chunks).size() == chunks.size(), "A chunk is named twice");
    }
  }

  /**
   * What one member is to hold.
   *
   * @param since when it was assigned the revision
   * @param leaving whether it is being cleared
   * @param admitted whether anything may have been written to it; a namespaced placement is
   *     admitted once its namespace has been placed there
   */
  public record Assignment(long revision, Instant since, boolean leaving, boolean admitted) {
    /** Refuses a missing time. */
    public Assignment {
      requireNonNull(since);
    }
  }
}
