package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkState;

import dev.lull.Cache;
import dev.lull.Source;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import dev.lull.spi.Informers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The objects of one or more informers of a kind, decoded into one type. */
class CacheView<U> implements Cache<U> {
  /** The index value under which an object that does not fit the type is filed. */
  private static final String UNREADABLE = "\0unreadable";

  private static final Freshness NOT_STARTED =
      new Freshness(Freshness.State.SYNCING, "its controller has not started");

  /** A source that is being watched. */
  record Watch(
      Informers.Registration registration,
      String namespace,
      Set<String> indexes,
      UnreadableObjects unreadable) {

    /** Registers with the source's indexes and some more. */
    static <U> Watch open(
        ClusterRuntime cluster,
        Source<U> source,
        Map<String, Function<RawObject, Collection<String>>> more,
        Function<Map<String, Function<RawObject, Collection<String>>>, Informers.Registration>
            register) {
      UnreadableObjects unreadable = cluster.unreadable();
      Map<String, Function<RawObject, Collection<String>>> indexes = new HashMap<>(more);
      source
          .indexes()
          .forEach(
              (name, values) ->
                  indexes.put(
                      name,
                      object -> {
                        Optional<U> decoded = unreadable.tryDecode(object, source.type());
                        return decoded.isEmpty()
                            ? List.of(UNREADABLE)
                            : values.apply(decoded.get());
                      }));
      return new Watch(
          register.apply(indexes), source.selection().namespace(), indexes.keySet(), unreadable);
    }

    boolean leavesOut(String other) {
      return registration instanceof InformerGroup group && group.leavesOut(other);
    }

    boolean covers(String other) {
      return !leavesOut(other) && (namespace.isEmpty() || namespace.equals(other));
    }
  }

  private final Class<U> type;

  /** Those that keep more of each object come first. Empty until the controller starts. */
  private final List<Watch> watches;

  CacheView(Class<U> type, List<Watch> watches) {
    this.type = type;
    this.watches = watches;
  }

  @Override
  public Optional<U> get(Key key) {
    requireWatched(key.namespace());
    return find(key).map(object -> first().unreadable().decode(object, type));
  }

  @Override
  public List<U> all() {
    noteRead("");
    return decoded(union(watch -> watch.registration().all()));
  }

  @Override
  public List<U> inNamespace(String namespace) {
    requireWatched(namespace);
    return decoded(union(watch -> watch.registration().inNamespace(namespace)));
  }

  @Override
  public List<U> byIndex(String index, String value) {
    noteRead("");
    // An object that could not be indexed may belong under any value.
    indexed(index, UNREADABLE).stream().findAny().ifPresent(CacheView::noteLeftOut);
    return decoded(indexed(index, value));
  }

  @Override
  public List<RawObject> unreadable() {
    return raw().all().stream()
        .filter(object -> first().unreadable().tryDecode(object, type).isEmpty())
        .toList();
  }

  @Override
  public Cache<RawObject> raw() {
    return new CacheView<>(RawObject.class, watches);
  }

  @Override
  public Freshness freshness() {
    Freshness worst = NOT_STARTED;
    for (Watch watch : watches) {
      worst = watch.registration().freshness();
      if (!worst.isCurrent()) {
        break;
      }
    }
    return worst;
  }

  /** As {@link #byIndex}, for a caller that uses only what it finds in one namespace. */
  List<RawObject> rawByIndexFor(String namespace, String index, String value) {
    noteRead(namespace);
    return indexed(index, value);
  }

  List<Watch> watches() {
    return watches;
  }

  Watch first() {
    checkState(
        !watches.isEmpty(),
        "The cache of %s cannot be read: %s",
        type.getSimpleName(),
        NOT_STARTED.reason());
    return watches.get(0);
  }

  /** Leaves out the objects that do not fit. */
  List<U> decoded(List<RawObject> objects) {
    UnreadableObjects unreadable = first().unreadable();
    List<U> decoded = new ArrayList<>(objects.size());
    for (RawObject object : objects) {
      unreadable.tryDecode(object, type).ifPresentOrElse(decoded::add, () -> noteLeftOut(object));
    }
    return Collections.unmodifiableList(decoded);
  }

  /** What a namespace outside the manager's holds is unknown, so it must not read as empty. */
  private void requireWatched(String namespace) {
    noteRead(namespace);
    boolean leftOut = false;
    for (Watch watch : watches) {
      if (watch.covers(namespace)) {
        return;
      }
      leftOut |= watch.leavesOut(namespace);
    }
    checkState(
        !leftOut,
        "%s cannot be read in the namespace '%s', which the manager does not watch; add it to"
            + " namespaces(), or declare a source for it with inNamespace()",
        type.getSimpleName(),
        namespace);
  }

  private Optional<RawObject> find(Key key) {
    Optional<RawObject> found = first().registration().get(key.namespace(), key.name());
    for (int i = 1; found.isEmpty() && i < watches.size(); i++) {
      found = watches.get(i).registration().get(key.namespace(), key.name());
    }
    return found;
  }

  private List<RawObject> indexed(String index, String value) {
    boolean known = watches.stream().anyMatch(watch -> watch.indexes().contains(index));
    // An index that no source has is asked of the informer, whose error names the remedy.
    return union(
        watch ->
            known && !watch.indexes().contains(index)
                ? List.of()
                : watch.registration().byIndex(index, value));
  }

  /** Each object once, as {@link #get} gives it. */
  private List<RawObject> union(Function<Watch, List<RawObject>> read) {
    if (watches.size() <= 1) {
      return read.apply(first());
    }
    return watches.stream()
        .flatMap(watch -> read.apply(watch).stream())
        .map(RawObject::key)
        .distinct()
        .flatMap(key -> find(key).stream())
        .toList();
  }

  private void noteRead(String namespace) {
    for (Watch watch : watches) {
      if (watch.registration() instanceof InformerGroup) {
        Attempt.current().ifPresent(attempt -> attempt.read(namespace));
      }
    }
  }

  private static void noteLeftOut(RawObject object) {
    Attempt.current().ifPresent(attempt -> attempt.leftOut(object));
  }
}
