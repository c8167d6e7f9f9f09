package dev.lull.controllers.fleet.history;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.model.RawObject;
import java.util.Map;
import java.util.Optional;

/** One placement's revisions, as the hub's Secrets have them now. Not for several threads. */
public final class StoredRevisions {
  private final Placement placement;
  private final Store store;

  /**
   * Reads nothing yet.
   *
   * @param secrets the cache of {@link StateSecrets#source}
   */
  public StoredRevisions(
      Cluster hub, Cache<RawObject> secrets, String namespace, Placement placement) {
    this.placement = placement;
    this.store = new Store(hub, secrets, namespace, placement.key());
  }

  /**
   * How the second revision differs from the first. Revision 0 is empty.
   *
   * @throws IllegalStateException if one is not stored, or is damaged
   */
  public RevisionDiff diff(long from, long to) {
    PlacementRecord record = record(Map.of());
    return RevisionDiff.between(from, content(record, from), to, content(record, to));
  }

  /** Whether two revisions differ in no more than their overrides and strategy. */
  public boolean haveSameObjects(long one, long other) {
    PlacementRecord record = record(Map.of());
    return content(record, one).objects().equals(content(record, other).objects());
  }

  PlacementRecord record(Map<String, Member> members) {
    try {
      return store.read(placement.spec(), members).orElse(PlacementRecord.EMPTY);
    } catch (DamagedStateException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  Optional<Content> find(Revision revision) {
    return store.chunks().of(revision);
  }

  private Content content(PlacementRecord record, long number) {
    if (number == 0) {
      return Content.NONE;
    }
    Optional<Revision> revision = record.revision(number);
    checkState(
        revision.isPresent(),
        "%s has no stored revision %s; it has %s",
        placement.key(),
        number,
        Lists.transform(record.revisions(), Revision::number));
    try {
      return store.chunks().load(revision.get());
    } catch (DamagedStateException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
