package dev.lull.agent.page;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.agent.view.FleetSnapshot;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.history.RevisionDiff;
import dev.lull.controllers.fleet.history.StoredRevisions;
import dev.lull.controllers.fleet.store.StateSecrets;
import dev.lull.model.RawObject;
import java.util.List;

/**
 * What the page shows of the difference between two revisions.
 *
 * @param changes the first of the {@code total} objects that differ
 * @param failure why there is no comparison; else empty
 */
record Comparison(List<RevisionDiff.ObjectChange> changes, int total, String failure) {
  private static final int MOST_OBJECTS = 100;

  /** Reads a placement's stored revisions. */
  interface Revisions {
    /** Throws {@link IllegalStateException} if either cannot be read. */
    RevisionDiff diff(Placement placement, long from, long to);
  }

  /** Shares the cache of Secrets that the fleet controllers keep, from its first use on. */
  static Revisions storedOn(Cluster hub, String namespace) {
    return (placement, from, to) -> {
      Cache<RawObject> secrets =
          hub.watch("status-page", StateSecrets.source(namespace), Listener.NONE);
      return new StoredRevisions(hub, secrets, namespace, placement).diff(from, to);
    };
  }

  /** For a placement's title and two numbers, as the address has them. */
  static Comparison of(
      FleetSnapshot snapshot, Revisions revisions, String title, String from, String to) {
    List<Placement> found =
        snapshot instanceof FleetSnapshot.Seen seen
            ? seen.decode(title::equals).placements()
            : List.of();
    Long first = Longs.tryParse(from);
    Long second = Longs.tryParse(to);
    if (found.isEmpty()) {
      return failed("The placement is not on the hub");
    } else if (first == null || second == null) {
      return failed("A revision is given by its number");
    }
    try {
      List<RevisionDiff.ObjectChange> changes =
          revisions.diff(found.get(0), first, second).changes();
      return new Comparison(changes.stream().limit(MOST_OBJECTS).toList(), changes.size(), "");
    } catch (IllegalStateException e) {
      return failed(Strings.nullToEmpty(e.getMessage()));
    }
  }

  private static Comparison failed(String why) {
    return new Comparison(List.of(), 0, why);
  }
}
