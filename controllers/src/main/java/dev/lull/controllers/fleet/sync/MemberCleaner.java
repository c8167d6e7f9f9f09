package dev.lull.controllers.fleet.sync;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.ApiException;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Clears a member that has left the fleet of all that one hub marked there. */
public final class MemberCleaner {
  private static final int ROUNDS = 5;

  private MemberCleaner() {}

  /**
   * Releases every marked object, or deletes those that Lull created and whose deletion takes
   * nothing else with it.
   *
   * @return how many objects were deleted or released
   * @throws IllegalStateException if a kind cannot be read, and then nothing is cleared; or if
   *     marked objects keep coming back
   */
  public static int clear(
      ApiCatalog hubApis, Cluster member, String hubId, FleetSettings settings, boolean delete)
      throws InterruptedException {
    ApiCatalog apis = member.refreshApis();
    checkState(apis.failure().isEmpty(), "Discovery failed: %s", apis.failure().orElse(""));
    // A group that the hub cannot place from, such as metrics, may be down without harm.
    for (Kind kind : ServedKinds.placeable(hubApis, settings)) {
      String doubt = apis.doubtAboutGroup(kind.group()).orElse("");
      checkState(doubt.isEmpty(), "Discovery of %s failed: %s", kind.group(), doubt);
    }
    List<Cache<RawObject>> caches = new ArrayList<>();
    for (Kind kind : ServedKinds.placeable(apis, settings)) {
      Source<RawObject> source = MemberCaches.markedSource(hubId, kind, "");
      caches.add(Signal.synced(member, source, settings.intervals().connectDeadline()));
    }
    Set<ObjectId> cleared = new HashSet<>();
    // The agent may finish a last repair before it learns that the member has left.
    for (int round = 0; round < ROUNDS; round++) {
      Thread.sleep(settings.intervals().burstGap().toMillis());
      SortedMap<ObjectId, RawObject> marked = new TreeMap<>(ApplyOrder.DELETE);
      caches.stream()
          .flatMap(cache -> cache.all().stream())
          .filter(object -> !object.terminating() && Marks.on(object.tree()).isPresent())
          .forEach(object -> marked.put(ObjectId.of(object.tree()), object));
      if (marked.isEmpty()) {
        return cleared.size();
      }
      marked.forEach((id, object) -> clear(member, id, object, delete));
      cleared.addAll(marked.keySet());
    }
    throw new IllegalStateException(
        "Marked objects keep coming back; is an agent still serving it?");
  }

  private static void clear(Cluster member, ObjectId id, RawObject object, boolean delete) {
    try {
      if (delete
          && !Kinds.holdsData(id.type())
          && Marks.on(object.tree()).orElseThrow().created()) {
        member.delete(object);
      } else {
        member.patch(object, Marks.removal());
      }
    } catch (ApiException e) {
      // The next round sees what the object has become.
      if (e.code() != 409 && e.code() != 404) {
        throw e;
      }
    }
  }
}
