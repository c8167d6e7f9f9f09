package dev.lull.controllers.fleet.source;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.api.Compact;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.kinds.ApplyOrder;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.controllers.fleet.store.HubId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Decides what becomes of the newest revision's objects that a selection no longer finds. It only
 * asks questions, and changes nothing.
 */
final class Retention {
  /** In place of a UID that was not known when its container was lost; it matches no later one. */
  private static final String LOST = "lost";

  private final Placement placement;
  private final Selection selection;
  private final Function<ObjectId, Optional<String>> unreadable;
  private final Containers hub;
  private final Map<String, String> recorded;
  private final Exclusions exclusions;
  private final Map<Container, Boolean> lost = new HashMap<>();

  /**
   * Serves one look at the hub.
   *
   * @param unreadable why an object may be on the hub although it was not found
   * @param recorded the containers' UIDs as of the newest revision
   */
  Retention(
      Placement placement,
      Selection selection,
      Function<ObjectId, Optional<String>> unreadable,
      Containers hub,
      Map<String, String> recorded,
      Exclusions exclusions) {
    this.placement = placement;
    this.selection = selection;
    this.unreadable = unreadable;
    this.hub = hub.withPlacement(placement.metadata().uid());
    this.recorded = recorded;
    this.exclusions = exclusions;
  }

  /**
   * What is kept, and why.
   *
   * @param released what is still on the hub and no longer sent
   * @param containers the UIDs to record, which for a lost container is the old one
   * @param unreadable the first thing that is kept because it cannot be read
   */
  record Result(
      Content content,
      Set<ObjectId> released,
      Map<String, String> containers,
      Optional<String> unreadable,
      Optional<Hold> hold) {}

  /**
   * The content that the hub proposes.
   *
   * @param last those of the newest revision
   * @param overrides gives those on the hub that may bear on objects in these namespaces
   */
  Result apply(
      Assembly assembly, Overrides last, Function<Set<String>, List<OverridePolicy>> overrides) {
    Result held = apply(assembly, last, overrides, /* holding= */ true);
    return held.hold().filter(hold -> hold.token().equals(placement.confirmation())).isPresent()
        ? apply(assembly, last, overrides, /* holding= */ false)
        : held;
  }

  private Result apply(
      Assembly assembly,
      Overrides last,
      Function<Set<String>, List<OverridePolicy>> overrides,
      boolean holding) {
    List<Item> before = assembly.foundBefore();
    List<Item> objects = new ArrayList<>(assembly.found());
    Set<ObjectId> released = new HashSet<>();
    Set<Container> held = new HashSet<>();
    Set<Container> unseen = new HashSet<>();
    Optional<String> firstUnreadable = Optional.empty();
    Set<ObjectId> skipped = anyVersion(selection.skipped().keySet());
    Set<ObjectId> terminating = anyVersion(selection.terminating());
    Supplier<Set<ObjectId>> stillSelected =
        Suppliers.memoize(
            () -> Selection.of(placement, new RevisionHub(before), exclusions).objects().keySet());
    for (Item item : before) {
      ObjectId id = item.id();
      if (selection.objects().containsKey(id)) {
        continue;
      }
      Optional<String> doubt = unreadable.apply(id);
      if (doubt.isPresent()) {
        objects.add(item);
        unseen.addAll(Container.of(id));
        firstUnreadable = firstUnreadable.or(() -> Optional.of(id.kind() + ": " + doubt.get()));
        continue;
      }
      // Nobody looked inside a skipped Namespace, so its contents share its fate.
      if (skipped.contains(id)
          || (!Envelope.is(id) && exclusions.ofKind(id.type()).isPresent())
          || skipped.contains(ObjectId.of(HubId.NAMESPACE, "", id.namespace()))) {
        released.addAll(Assembly.objectsOf(item));
        continue;
      }
      List<Container> gone =
          stillSelected.get().contains(id)
              ? Container.of(id).stream().filter(this::isLost).toList()
              : List.of();
      // A finalizer may be finishing work that the members' copy takes part in.
      if (gone.isEmpty() ? terminating.contains(id) : holding) {
        objects.add(item);
        held.addAll(gone);
      }
    }
    List<Item> all = assembly.complete(objects);
    Set<String> namespaces = Footprint.of(Lists.transform(all, Item::id)).namespaces();
    List<OverridePolicy> onHub = overrides.apply(namespaces);
    List<Overrides.Source> sources =
        new ArrayList<>(Content.overridesFor(placement, onHub, all).sources());
    for (Overrides.Source source : last.sources()) {
      Container home = Container.namespace(source.namespace());
      boolean missing =
          (home.equals(Container.PLACEMENT) || namespaces.contains(source.namespace()))
              && onHub.stream()
                  .map(OverridePolicy::metadata)
                  .noneMatch(
                      it ->
                          it.namespace().equals(source.namespace())
                              && it.name().equals(source.name()));
      if (missing && holding && isLost(home)) {
        sources.add(source);
        held.add(home);
      }
    }
    // An override's namespace may be held although only a bundle has objects in it.
    Set<Container> used = new HashSet<>(held);
    objects.forEach(item -> used.addAll(Container.of(item.id())));
    if (sources.stream().anyMatch(source -> source.namespace().isEmpty())) {
      used.add(Container.PLACEMENT);
    }
    Map<String, String> uids = uids(used, held, unseen);
    return new Result(
        Content.of(all, new Overrides(sources)).shared(),
        Set.copyOf(released),
        uids,
        firstUnreadable,
        hold(held, uids));
  }

  private static Set<ObjectId> anyVersion(Set<ObjectId> ids) {
    return ImmutableSortedSet.copyOf(ApplyOrder.APPLY, ids);
  }

  /** Whether it is gone, or is a new one of the same name that need not be filled yet. */
  private boolean isLost(Container container) {
    String before = recorded.getOrDefault(container.toString(), "");
    return lost.computeIfAbsent(
        container,
        any ->
            hub.liveUid(container).filter(uid -> before.isEmpty() || before.equals(uid)).isEmpty());
  }

  private Map<String, String> uids(
      Set<Container> used, Set<Container> held, Set<Container> unseen) {
    Map<String, String> uids = new TreeMap<>();
    for (Container each : used) {
      String before = recorded.getOrDefault(each.toString(), "");
      String cached = unseen.contains(each) ? "" : hub.cachedUid(each);
      uids.put(
          each.toString(),
          held.contains(each)
              ? (before.isEmpty() ? LOST : before)
              : cached.isEmpty() ? before : cached);
    }
    return Compact.shared(uids);
  }

  private static Optional<Hold> hold(Set<Container> held, Map<String, String> uids) {
    List<String> names = held.stream().map(Container::toString).sorted().toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Hold.of(
                held.contains(Container.PLACEMENT)
                    ? Hold.Cause.INCOMPLETE_RESTORE
                    : Hold.Cause.DELETED_CONTAINER,
                names,
                names,
                Maps.filterKeys(uids, names::contains)));
  }
}
