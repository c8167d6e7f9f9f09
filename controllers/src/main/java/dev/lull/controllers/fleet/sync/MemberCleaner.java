package dev.lull.controllers.fleet.sync;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.DataOwners;
import dev.lull.controllers.fleet.kinds.HelmHook;
import dev.lull.controllers.fleet.kinds.Kinds;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.controllers.fleet.watch.Watches;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.model.ApiException;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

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
   *     marked objects keep coming back, or one that later deletions wait for is not finalized
   */
  public static int clear(
      ApiCatalog hubApis,
      Cluster member,
      MemberScope scope,
      String hubId,
      FleetSettings settings,
      boolean delete)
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
      if (apis.find(kind).filter(it -> scope.covers(kind, it.namespaced())).isPresent()) {
        for (String namespace : scope.watched()) {
          Source<RawObject> source = MemberCaches.markedSource(hubId, kind, namespace);
          caches.add(Signal.synced(member, source, settings.intervals().connectDeadline()));
        }
      }
    }
    Predicate<RawObject> deletable =
        delete ? deletable(member, scope, caches, settings) : any -> false;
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
      SortedMap<ApplyOrder.RemovalStep, List<RawObject>> steps = new TreeMap<>();
      for (RawObject object : marked.values()) {
        steps
            .computeIfAbsent(ApplyOrder.removalStep(object.tree()), any -> new ArrayList<>())
            .add(object);
      }
      for (Map.Entry<ApplyOrder.RemovalStep, List<RawObject>> step : steps.entrySet()) {
        if (step.getValue().stream().anyMatch(deletable)) {
          awaitStepsBefore(step.getKey(), member, caches, deletable, settings);
        }
        step.getValue().forEach(object -> clear(member, object, deletable.test(object)));
      }
      cleared.addAll(marked.keySet());
    }
    throw new IllegalStateException(
        "Marked objects keep coming back; is an agent still serving it?");
  }

  /** An operator must outlive the objects that it has to finalize. */
  private static void awaitStepsBefore(
      ApplyOrder.RemovalStep step,
      Cluster member,
      List<Cache<RawObject>> caches,
      Predicate<RawObject> deletable,
      FleetSettings settings)
      throws InterruptedException {
    Instant deadline = member.clock().instant().plus(settings.intervals().connectDeadline());
    while (true) {
      Optional<ObjectNode> awaited =
          caches.stream()
              .flatMap(cache -> cache.all().stream())
              .filter(deletable)
              .map(RawObject::tree)
              .filter(live -> ApplyOrder.removalStep(live).compareTo(step) < 0)
              .filter(ApplyOrder::holdsLaterSteps)
              .findFirst();
      if (awaited.isEmpty()) {
        return;
      }
      checkState(
          member.clock().instant().isBefore(deadline),
          "%s still has the finalizers %s; the other objects are deleted once it is gone",
          ObjectId.of(awaited.get()),
          awaited.get().at("/metadata/finalizers"));
      Thread.sleep(settings.intervals().burstGap().toMillis());
    }
  }

  private static Predicate<RawObject> deletable(
      Cluster member, MemberScope scope, List<Cache<RawObject>> marked, FleetSettings settings)
      throws InterruptedException {
    List<RawObject> data = new ArrayList<>();
    if (marked.stream()
        .flatMap(cache -> cache.all().stream())
        .anyMatch(object -> Kinds.mayOwnData(object.kind()))) {
      for (ApiResource resource : member.apis().resources()) {
        Kind kind = resource.kind();
        if (Kinds.holdsData(kind) && scope.covers(kind, resource.namespaced())) {
          for (String namespace : scope.watched()) {
            Source<RawObject> source = Watches.within(namespace, Source.of(kind)).metadataOnly();
            data.addAll(
                Signal.synced(member, source, settings.intervals().connectDeadline()).all());
          }
        }
      }
    }
    DataOwners owners = new OwnerReader(member).of(data, scope.isLimited());
    return object -> {
      ObjectNode live = object.tree();
      return !Kinds.holdsData(object.kind())
          && !(Kinds.mayOwnData(object.kind()) && owners.ownedBy(live).isPresent())
          && !HelmHook.isKept(live)
          && Marks.on(live).filter(Marks::created).isPresent();
    };
  }

  private static void clear(Cluster member, RawObject object, boolean delete) {
    try {
      if (delete) {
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
