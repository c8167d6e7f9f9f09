package dev.lull.controllers.fleet.sync;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.MemberScope;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.store.HubId;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.controllers.fleet.watch.Watches;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One member, and what is watched on it. */
final class MemberCaches {
  private static final Kind AUTOSCALER = Kind.of("autoscaling/v1", "HorizontalPodAutoscaler");
  private static final String BY_PLACEMENT = "placement";
  private static final String BY_TARGET = "target";

  /** Every pass and decision of a namespaced placement asks this of its namespace. */
  private static final LoadingCache<RawObject, Boolean> MARKED =
      CacheBuilder.newBuilder()
          .weakKeys()
          .build(CacheLoader.from(namespace -> Marks.on(namespace.tree()).isPresent()));

  private final Cluster cluster;
  private final MemberScope scope;
  private final String hubId;
  private final Watches marked;
  private final Watches unmarked;
  private final Watches autoscalers;
  private final Watches occupants;
  private final Optional<Watch> namespaces;

  /** Hears of what happens on a member. */
  interface Observer {
    /** An object with this hub's mark changed. */
    void markedChanged(Change change);

    /** Something else that a placement looks at changed. */
    void changed(Key placement, Change change);

    /** A placement's watches have synced, or have stopped being current. */
    void recheck(Key placement);

    /** More is known of what would go along with an object that a placement would delete. */
    void occupantsChanged(Key placement);

    /** A namespace was placed or released. */
    void namespaceChanged(String namespace);

    /** The watch of the namespaces has synced, or has stopped being current. */
    void recheckNamespaces();
  }

  MemberCaches(Cluster cluster, MemberScope scope, String hubId, Observer observer) {
    this.scope = scope;
    this.cluster = cluster;
    this.hubId = hubId;
    boolean mayWiden = !scope.isLimited();
    marked =
        new Watches(
            cluster,
            "fleet-marked",
            mayWiden,
            (kind, namespace) -> markedSource(hubId, kind, namespace),
            (change, users) -> observer.markedChanged(change),
            observer::recheck);
    BiConsumer<Change, Supplier<List<Key>>> toUsers =
        (change, users) -> users.get().forEach(placement -> observer.changed(placement, change));
    unmarked =
        new Watches(
            cluster,
            "fleet-unmarked",
            mayWiden,
            (kind, namespace) -> Watches.within(namespace, Source.of(kind)),
            toUsers,
            observer::recheck);
    autoscalers =
        new Watches(
            cluster,
            "fleet-autoscalers",
            mayWiden,
            MemberCaches::autoscalerSource,
            (change, users) -> {
              if (!targets(change.before()).equals(targets(change.after()))) {
                toUsers.accept(change, users);
              }
            },
            observer::recheck);
    occupants =
        new Watches(
            cluster,
            "fleet-occupants",
            mayWiden,
            (kind, namespace) -> Watches.within(namespace, Source.of(kind)).metadataOnly(),
            (change, users) -> users.get().forEach(observer::occupantsChanged),
            observer::occupantsChanged);
    Listener listener =
        new Listener() {
          @Override
          public void changed(Change change) {
            if (!change.initial()) {
              observer.namespaceChanged(change.object().name());
            }
          }

          @Override
          public void recheck() {
            observer.recheckNamespaces();
          }
        };
    Source<RawObject> placed = markedSource(hubId, HubId.NAMESPACE, "");
    namespaces =
        scope.isLimited()
            ? Optional.empty()
            : Optional.of(
                new Watch(cluster.watch("fleet-namespaces", placed, listener), cluster.clock()));
  }

  static Source<RawObject> markedSource(String hubId, Kind kind, String namespace) {
    return Watches.within(namespace, Source.of(kind))
        .labelled(LabelSelector.of(Marks.HUB, hubId))
        .indexedBy(BY_PLACEMENT, object -> List.of(placementOf(object)));
  }

  static String placementOf(RawObject object) {
    return object.labels().getOrDefault(Marks.PLACEMENT, "");
  }

  private static Source<RawObject> autoscalerSource(Kind kind, String namespace) {
    return Watches.within(namespace, Source.of(kind))
        .keeping("/spec/scaleTargetRef")
        .indexedBy(BY_TARGET, MemberCaches::targets);
  }

  private static List<String> targets(@Nullable RawObject autoscaler) {
    return autoscaler == null
        ? List.of()
        : Rendering.scaleTarget(autoscaler.tree()).map(MemberCaches::target).stream().toList();
  }

  private static String target(ObjectId id) {
    return id.group() + " " + id;
  }

  Cluster cluster() {
    return cluster;
  }

  String hubId() {
    return hubId;
  }

  MemberScope scope() {
    return scope;
  }

  /** The namespaces that bear this hub's mark; empty if Lull may place none here. */
  Optional<Watch> namespaces() {
    return namespaces;
  }

  /**
   * Whether a cluster placement of this hub is known to have placed the namespace here, or the
   * member has joined with it.
   */
  boolean hasPlaced(String namespace) {
    return scope.namespaces().contains(namespace)
        || namespaces
            .filter(Watch::isCurrent)
            .flatMap(watch -> watch.cache().get(Key.of(namespace)))
            .filter(MARKED::getUnchecked)
            .isPresent();
  }

  /** All for which {@link #hasPlaced} holds. */
  Set<String> placedNamespaces() {
    return Stream.concat(
            scope.namespaces().stream(),
            namespaces.filter(Watch::isCurrent).stream()
                .flatMap(watch -> watch.cache().all().stream())
                .map(RawObject::name))
        .filter(this::hasPlaced)
        .collect(Collectors.toSet());
  }

  /** The watches of marked objects that are current. */
  Set<Watch> markedWatches() {
    return Stream.concat(namespaces.stream(), marked.running().stream())
        .filter(Watch::isCurrent)
        .collect(Collectors.toUnmodifiableSet());
  }

  void release(Key placement) {
    Stream.of(marked, unmarked, autoscalers, occupants)
        .forEach(watches -> watches.release(placement));
  }

  View view(Owner owner) {
    return new View(owner);
  }

  /** What one pass may see: for a namespaced placement, nothing outside its namespace. */
  final class View {
    private final Owner owner;
    private final Watches.Use markedUse;
    private final Watches.Use unmarkedUse;
    private final Watches.Use autoscalerUse;
    private final Watches.Use occupantUse;

    private View(Owner owner) {
      this.owner = owner;
      markedUse = marked.use(owner.placement());
      unmarkedUse = unmarked.use(owner.placement());
      autoscalerUse = autoscalers.use(owner.placement());
      occupantUse = occupants.use(owner.placement());
    }

    /** The watches that together show the marked objects of a kind, as far as they may be seen. */
    List<Watch> marked(Kind kind) {
      Set<String> visible =
          owner.confinedTo().isEmpty() ? scope.watched() : Set.of(owner.confinedTo());
      return visible.stream()
          .filter(scope::covers)
          .map(namespace -> markedUse.of(kind, namespace))
          .toList();
    }

    /** Absence from this watch proves nothing: the object may exist without a mark. */
    Watch marked(ObjectId id) {
      return markedUse.of(id.type(), namespaceToWatch(id));
    }

    private String namespaceToWatch(ObjectId id) {
      return scope.isLimited() ? id.namespace() : owner.confinedTo();
    }

    /** The objects that are labelled as this placement's. */
    List<RawObject> labelled(Kind kind) {
      return marked(kind).stream()
          .flatMap(watch -> watch.cache().byIndex(BY_PLACEMENT, owner.id()).stream())
          .filter(
              object ->
                  owner.confinedTo().isEmpty() || owner.confinedTo().equals(object.namespace()))
          .toList();
    }

    /** A watch that shows this object whatever its marks. */
    Watch whole(ObjectId id) {
      return unmarkedUse.of(id.type(), id.namespace());
    }

    /** The metadata of all objects of a kind in a namespace; the empty one stands for all. */
    Watch occupants(Kind kind, String namespace) {
      return occupantUse.of(kind, namespace);
    }

    Watch autoscalers(ObjectId target) {
      return autoscalerUse.of(AUTOSCALER, namespaceToWatch(target));
    }

    boolean isAutoscaled(ObjectId id) {
      return !autoscalers(id).cache().byIndex(BY_TARGET, target(id)).isEmpty();
    }

    Stream<Watch> asked() {
      return Stream.of(markedUse, unmarkedUse, autoscalerUse).flatMap(use -> use.asked().stream());
    }

    void releaseTheRest() {
      Stream.of(markedUse, unmarkedUse, autoscalerUse, occupantUse)
          .forEach(Watches.Use::releaseTheRest);
    }
  }
}
