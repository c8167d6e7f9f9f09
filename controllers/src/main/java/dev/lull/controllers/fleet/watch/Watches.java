package dev.lull.controllers.fleet.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Watches by kind and namespace, counted by the placements that use them.
 *
 * <p>A kind that cluster placements need in many namespaces gets one watch over all of them. A
 * namespaced placement shares such a watch, but neither starts one nor keeps one running: a tenant
 * causes no read outside its namespace.
 */
public final class Watches {
  private static final String ALL = "";
  private static final int MOST_NAMESPACES = 4;

  /** Most placements need the same on every member. */
  private static final Interner<Set<Need>> NEEDS = Interners.newWeakInterner();

  private final Cluster cluster;
  private final String owner;
  private final BiFunction<Kind, String, Source<RawObject>> sources;
  private final BiConsumer<Change, Supplier<List<Key>>> onChange;
  private final Consumer<Key> onRecheck;
  private final boolean mayWiden;
  private final Map<Kind, OfKind> kinds = new HashMap<>();

  /** A set is a {@link HashSet} during a look that adds to it, and immutable afterwards. */
  private final Map<Key, Set<Need>> needs = new HashMap<>();

  /**
   * Starts nothing yet.
   *
   * @param sources what to cache of a kind in a namespace; the empty one stands for all
   * @param onChange hears of all but the objects that a first list finds, and who uses them
   * @param onRecheck hears of each placement that must look at its watches again
   */
  public Watches(
      Cluster cluster,
      String owner,
      BiFunction<Kind, String, Source<RawObject>> sources,
      BiConsumer<Change, Supplier<List<Key>>> onChange,
      Consumer<Key> onRecheck) {
    this(cluster, owner, /* mayWiden= */ true, sources, onChange, onRecheck);
  }

  /**
   * As the other constructor.
   *
   * @param mayWiden whether one watch of the whole cluster may stand in for those of namespaces
   */
  public Watches(
      Cluster cluster,
      String owner,
      boolean mayWiden,
      BiFunction<Kind, String, Source<RawObject>> sources,
      BiConsumer<Change, Supplier<List<Key>>> onChange,
      Consumer<Key> onRecheck) {
    this.mayWiden = mayWiden;
    this.cluster = cluster;
    this.owner = owner;
    this.sources = sources;
    this.onChange = onChange;
    this.onRecheck = onRecheck;
  }

  /** Narrows a source to a namespace, unless that is the empty one. */
  public static Source<RawObject> within(String namespace, Source<RawObject> source) {
    return namespace.isEmpty() ? source : source.inNamespace(namespace);
  }

  /** Begins one look at the cluster on behalf of a placement. */
  public Use use(Key placement) {
    return new Use(placement);
  }

  /** Gives up everything that a placement uses. */
  public void release(Key placement) {
    use(placement).releaseTheRest();
  }

  /** The placements that asked for this object's kind in its namespace. */
  private synchronized List<Key> users(RawObject object) {
    OfKind ofKind = kinds.get(object.kind());
    return ofKind == null
        ? List.of()
        : Stream.of(ALL, object.namespace())
            .distinct()
            .flatMap(namespace -> ofKind.users.get(namespace).stream())
            .toList();
  }

  /** Every watch that runs now. */
  public synchronized List<Watch> running() {
    return kinds.values().stream().flatMap(ofKind -> ofKind.running.values().stream()).toList();
  }

  private synchronized Watch acquire(Key placement, Need need) {
    OfKind ofKind = kinds.computeIfAbsent(need.kind(), OfKind::new);
    if (!needs.getOrDefault(placement, Set.of()).contains(need)) {
      needs
          .compute(
              placement,
              (key, held) ->
                  held instanceof HashSet
                      ? held
                      : new HashSet<>(requireNonNullElse(held, Set.of())))
          .add(need);
      ofKind.add(placement, need.namespace());
    }
    return ofKind.covering(need.namespace());
  }

  /** Returns the other placements that have lost the watch that they shared. */
  private synchronized Set<Key> retain(Key placement, Set<Need> kept) {
    Set<Need> held = needs.getOrDefault(placement, Set.of());
    if (!(held instanceof HashSet) && kept.containsAll(held)) {
      return Set.of();
    }
    Set<Key> stranded = new HashSet<>();
    for (Need need : Sets.difference(held, kept)) {
      OfKind ofKind = requireNonNull(kinds.get(need.kind()));
      stranded.addAll(ofKind.remove(placement, need.namespace()));
      if (ofKind.users.isEmpty()) {
        kinds.remove(need.kind());
      }
    }
    Set<Need> left = Sets.intersection(held, kept).immutableCopy();
    if (left.isEmpty()) {
      needs.remove(placement);
    } else {
      needs.put(placement, NEEDS.intern(left));
    }
    stranded.remove(placement);
    return stranded;
  }

  /** What one placement asks for during one look. */
  public final class Use {
    private final Key placement;
    private final Map<Need, Watch> asked = new HashMap<>();

    private Use(Key placement) {
      this.placement = placement;
    }

    /** A watch that covers the kind in this namespace, and perhaps in others too. */
    @CanIgnoreReturnValue
    public Watch of(Kind kind, String namespace) {
      return asked.computeIfAbsent(new Need(kind, namespace), need -> acquire(placement, need));
    }

    /** The watches that it has asked for. */
    public Collection<Watch> asked() {
      return asked.values();
    }

    /** Gives up what earlier looks asked for and this one did not. */
    public void releaseTheRest() {
      retain(placement, asked.keySet()).forEach(onRecheck);
    }
  }

  private record Need(Kind kind, String namespace) {}

  /** Guarded by the enclosing instance. */
  private final class OfKind {
    private final Kind kind;
    private final SetMultimap<String, Key> users = HashMultimap.create();
    private final Multiset<String> ofClusterPlacements = HashMultiset.create();
    private final Map<String, Watch> running = new HashMap<>();

    OfKind(Kind kind) {
      this.kind = kind;
    }

    void add(Key placement, String namespace) {
      users.put(namespace, placement);
      if (placement.namespace().isEmpty()) {
        ofClusterPlacements.add(namespace);
      }
    }

    Set<Key> remove(Key placement, String namespace) {
      users.remove(namespace, placement);
      if (placement.namespace().isEmpty()) {
        ofClusterPlacements.remove(namespace);
      }
      if (!namespace.equals(ALL) && !users.containsKey(namespace)) {
        stop(namespace);
      }
      if (ofClusterPlacements.isEmpty() && running.containsKey(ALL)) {
        stop(ALL);
        return Set.copyOf(users.values());
      }
      return Set.of();
    }

    Watch covering(String namespace) {
      boolean wide =
          ofClusterPlacements.contains(ALL)
              || (mayWiden && ofClusterPlacements.elementSet().size() > MOST_NAMESPACES);
      if (wide && !running.containsKey(ALL)) {
        // Their users hear from the new watch when it has synced.
        List.copyOf(running.keySet()).forEach(this::stop);
        running.put(ALL, start(ALL));
      }
      return running.computeIfAbsent(running.containsKey(ALL) ? ALL : namespace, this::start);
    }

    private Watch start(String namespace) {
      Listener listener =
          new Listener() {
            @Override
            public void changed(Change change) {
              if (!change.initial()) {
                onChange.accept(change, () -> users(change.object()));
              }
            }

            @Override
            public void recheck() {
              usersOf(namespace).forEach(onRecheck);
            }
          };
      return new Watch(
          cluster.watch(owner, sources.apply(kind, namespace), listener), cluster.clock());
    }

    private Set<Key> usersOf(String namespace) {
      synchronized (Watches.this) {
        return Set.copyOf(namespace.equals(ALL) ? users.values() : users.get(namespace));
      }
    }

    private void stop(String namespace) {
      if (running.remove(namespace) != null) {
        cluster.unwatch(owner, sources.apply(kind, namespace));
      }
    }
  }
}
