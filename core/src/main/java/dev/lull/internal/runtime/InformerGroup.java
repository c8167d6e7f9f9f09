package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Maps;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Informers;
import dev.lull.spi.Selection;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The informers of a declared source that has no fixed one: one for each of the manager's
 * namespaces, and none while an optional kind is not served. They read as one cache.
 *
 * <p>An informer is started before readers are shown it, so that its first list disturbs no
 * reconcile. Any thread reads; only the controller's {@link Coverage} changes the group.
 */
final class InformerGroup implements Informers.Registration {
  private static final Freshness CURRENT = new Freshness(Freshness.State.CURRENT, "");
  private static final Freshness ABSENT =
      new Freshness(Freshness.State.NOT_SERVED, "optional, and not served by the cluster");
  private static final Freshness UNKNOWN =
      new Freshness(Freshness.State.SYNCING, "discovery has not told whether it is served");

  private enum Presence {
    UNKNOWN,
    ABSENT,
    /** Served, and its first lists are under way. It still reads as absent. */
    ARRIVING,
    PRESENT
  }

  private record Shown(Presence presence, Map<String, Informers.Registration> byNamespace) {}

  private final Informers informers;
  private final Selection selection;
  private final Map<String, Function<RawObject, Collection<String>>> indexes;
  private final boolean perNamespace;
  private final boolean optional;
  private final Map<String, Informers.Registration> started = new HashMap<>();
  private Presence presence;
  private Informers.@Nullable Handler handler;
  private volatile Shown shown = new Shown(Presence.UNKNOWN, Map.of());
  private volatile Set<String> shownNamespaces = Set.of();

  InformerGroup(
      Informers informers,
      Selection selection,
      Map<String, Function<RawObject, Collection<String>>> indexes,
      boolean perNamespace,
      boolean optional) {
    this.informers = informers;
    this.selection = selection;
    this.indexes = indexes;
    this.perNamespace = perNamespace;
    this.optional = optional;
    this.presence = optional ? Presence.UNKNOWN : Presence.PRESENT;
  }

  /** Starts the missing informers of these namespaces, if the kind is served. */
  void start(Set<String> namespaces, ApiCatalog catalog) {
    presence = optional ? presenceIn(catalog) : presence;
    if (runsInformers()) {
      for (String namespace : ownOr(namespaces)) {
        started.computeIfAbsent(
            namespace, first -> informers.register(this, selection.inNamespace(first), indexes));
      }
    }
    // A list that has failed ends the wait too, since a failed source must not read as empty.
    if (presence == Presence.ARRIVING && !anyStartedIs(Freshness.State.SYNCING)) {
      presence = Presence.PRESENT;
    }
  }

  /** Whether showing this namespace would leave the group in step. */
  boolean hasSynced(String namespace) {
    Informers.Registration informer = started.get(namespace);
    return !perNamespace || informer == null || informer.freshness().isCurrent();
  }

  /** Lets readers see these namespaces. Returns whether the kind has thereby come or gone. */
  boolean show(Set<String> namespaces) {
    boolean wasAbsent = isAbsent();
    Set<String> visible = presence == Presence.PRESENT ? ownOr(namespaces) : Set.of();
    shown = new Shown(presence, Map.copyOf(Maps.filterKeys(started, visible::contains)));
    shownNamespaces = namespaces;
    return wasAbsent != isAbsent();
  }

  /** Has the handler hear of newly shown informers, and stops those outside these namespaces. */
  void keepOnly(Set<String> namespaces) {
    attachHandler();
    for (String namespace : List.copyOf(started.keySet())) {
      if (!runsInformers() || !ownOr(namespaces).contains(namespace)) {
        started.remove(namespace);
        informers.release(this, selection.inNamespace(namespace));
      }
    }
  }

  /** Whether it reads as empty because its optional kind is not served. */
  boolean isAbsent() {
    return isAbsent(shown.presence());
  }

  /** By namespace, or under the empty one if the group is not divided so. Absence is no lag. */
  Map<String, Freshness> outOfStep() {
    Shown now = shown;
    Map<String, Freshness> states = new HashMap<>();
    if (now.presence() == Presence.UNKNOWN) {
      states.put("", UNKNOWN);
    }
    now.byNamespace()
        .forEach(
            (namespace, informer) ->
                states.put(perNamespace ? namespace : "", informer.freshness()));
    states.values().removeIf(Freshness::isCurrent);
    return states;
  }

  boolean isArriving() {
    return shown.presence() == Presence.ARRIVING;
  }

  /** Whether the manager's namespaces keep it from knowing this one. */
  boolean leavesOut(String namespace) {
    return perNamespace && !shownNamespaces.contains(namespace);
  }

  @Override
  public Optional<RawObject> get(String namespace, String name) {
    return informerOf(namespace).flatMap(informer -> informer.get(namespace, name));
  }

  @Override
  public List<RawObject> all() {
    return fromEach(Informers.Registration::all);
  }

  @Override
  public List<RawObject> inNamespace(String namespace) {
    return informerOf(namespace).map(informer -> informer.inNamespace(namespace)).orElse(List.of());
  }

  @Override
  public List<RawObject> byIndex(String index, String value) {
    return fromEach(informer -> informer.byIndex(index, value));
  }

  @Override
  public Freshness freshness() {
    Shown now = shown;
    if (now.presence() != Presence.PRESENT) {
      return isAbsent(now.presence()) ? ABSENT : UNKNOWN;
    }
    Freshness worst = CURRENT;
    for (Informers.Registration informer : now.byNamespace().values()) {
      Freshness each = informer.freshness();
      if (!each.isCurrent()
          && (worst.isCurrent() || worst.state() == Freshness.State.CATCHING_UP)) {
        worst = each;
      }
    }
    return worst;
  }

  @Override
  public void listen(Informers.Handler added) {
    handler = handler == null ? oneCallAtATime(added) : handler;
    attachHandler();
  }

  @Override
  public void stopListening() {
    handler = null;
    started.values().forEach(Informers.Registration::stopListening);
  }

  private void attachHandler() {
    Informers.Handler present = handler;
    if (present != null) {
      shown.byNamespace().values().forEach(informer -> informer.listen(present));
    }
  }

  /** A failed discovery changes nothing, since it does not show that the kind is absent. */
  private Presence presenceIn(ApiCatalog catalog) {
    Kind kind = selection.kind();
    if (catalog.find(kind).isPresent()) {
      return switch (presence) {
        case UNKNOWN, PRESENT -> Presence.PRESENT;
        case ABSENT, ARRIVING -> Presence.ARRIVING;
      };
    }
    if (catalog.doubt(kind).isPresent()) {
      return presence;
    }
    // Objects that were seen still exist while their watch runs, or another version serves them.
    boolean mayRemain =
        anyStartedIs(Freshness.State.CURRENT)
            || !catalog.versions(kind.group(), kind.name()).isEmpty();
    return presence == Presence.PRESENT && mayRemain ? Presence.PRESENT : Presence.ABSENT;
  }

  private boolean runsInformers() {
    return presence == Presence.ARRIVING || presence == Presence.PRESENT;
  }

  private boolean anyStartedIs(Freshness.State state) {
    return started.values().stream().anyMatch(informer -> informer.freshness().state() == state);
  }

  private Set<String> ownOr(Set<String> namespaces) {
    return perNamespace ? namespaces : Set.of(selection.namespace());
  }

  private Optional<Informers.Registration> informerOf(String namespace) {
    return Optional.ofNullable(readable().get(perNamespace ? namespace : selection.namespace()));
  }

  private List<RawObject> fromEach(Function<Informers.Registration, List<RawObject>> read) {
    return readable().values().stream().flatMap(informer -> read.apply(informer).stream()).toList();
  }

  private Map<String, Informers.Registration> readable() {
    Shown now = shown;
    checkState(
        now.presence() != Presence.UNKNOWN, "%s cannot be read: %s", selection, UNKNOWN.reason());
    return now.byNamespace();
  }

  private static boolean isAbsent(Presence presence) {
    return presence == Presence.ABSENT || presence == Presence.ARRIVING;
  }

  /** Each informer has its own thread, but a source's filters and mapping expect only one. */
  private static Informers.Handler oneCallAtATime(Informers.Handler handler) {
    return new Informers.Handler() {
      @Override
      public synchronized void changed(Change change) {
        handler.changed(change);
      }

      @Override
      public synchronized void freshnessChanged() {
        handler.freshnessChanged();
      }

      @Override
      public synchronized void merged() {
        handler.merged();
      }
    };
  }
}
