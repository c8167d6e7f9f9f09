package dev.lull.controllers.fleet.sync;

import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ObjectId;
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

  private final Cluster cluster;
  private final String hubId;
  private final Watches marked;
  private final Watches unmarked;
  private final Watches autoscalers;
  private final Watches occupants;
  private final Watch namespaces;

  /** Hears of what happens on a member. */
  interface Observer {
    /** An object with this hub's mark changed. */
    void markedChanged(Change change);

    /** Something else that a placement looks at changed. */
    void changed(Key placement, Change change);

    /** A placement's watches have synced, or have stopped being current. */
    void recheck(Key placement);

    /** More is known of what is in a Namespace or CRD that a placement would delete. */
    void occupantsChanged(Key placement);

    /** A namespace was placed or released. */
    void namespaceChanged(String namespace);

    /** The watch of the namespaces has synced, or has stopped being current. */
    void recheckNamespaces();
  }

  MemberCaches(Cluster cluster, String hubId, Observer observer) {
    this.cluster = cluster;
    this.hubId = hubId;
    marked =
        new Watches(
            cluster,
            "fleet-marked",
            (kind, namespace) -> markedSource(hubId, kind, namespace),
            (change, users) -> observer.markedChanged(change),
            observer::recheck);
    BiConsumer<Change, Supplier<List<Key>>> toUsers =
        (change, users) -> users.get().forEach(placement -> observer.changed(placement, change));
    unmarked =
        new Watches(
            cluster,
            "fleet-unmarked",
            (kind, namespace) -> Watches.within(namespace, Source.of(kind)),
            toUsers,
            observer::recheck);
    autoscalers =
        new Watches(
            cluster,
            "fleet-autoscalers",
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
    namespaces =
        new Watch(
            cluster.watch("fleet-namespaces", markedSource(hubId, HubId.NAMESPACE, ""), listener),
            cluster.clock());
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

  /** The namespaces that bear this hub's mark. */
  Watch namespaces() {
    return namespaces;
  }

  /** Whether a cluster placement of this hub is known to have placed the namespace here. */
  boolean hasPlaced(String namespace) {
    return namespaces.isCurrent()
        && namespaces
            .cache()
            .get(Key.of(namespace))
            .flatMap(found -> Marks.on(found.tree()))
            .isPresent();
  }

  /** The watches of marked objects that are current. */
  Set<Watch> markedWatches() {
    return Stream.concat(Stream.of(namespaces), marked.running().stream())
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

    /** Absence from this watch proves nothing: the object may exist without a mark. */
    Watch marked(Kind kind) {
      return markedUse.of(kind, owner.confinedTo());
    }

    /** The objects that are labelled as this placement's. */
    List<RawObject> labelled(Kind kind) {
      return marked(kind).cache().byIndex(BY_PLACEMENT, owner.id()).stream()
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

    Watch autoscalers() {
      return autoscalerUse.of(AUTOSCALER, owner.confinedTo());
    }

    boolean isAutoscaled(ObjectId id) {
      return !autoscalers().cache().byIndex(BY_TARGET, target(id)).isEmpty();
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
