package dev.lull.internal.informer;

import dev.lull.discovery.ApiCatalog;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.json.Slice;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import dev.lull.spi.ObjectCache;
import dev.lull.spi.Selection;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One cluster's informers. Owners of equal selections share one, and the last release stops it. */
public final class SharedInformers implements Informers, ObjectCache {
  private record Place(Kind kind, String namespace) {}

  private final ApiCalls calls;
  private final Discovery discovery;
  private final HeapBudget budget;
  private final Map<Place, Map<Selection, Informer>> running = new HashMap<>();
  private final List<Runnable> freshnessActions = new CopyOnWriteArrayList<>();
  private final Object discoveryOwner = new Object();

  /** Informers that end when the calls' scope closes. */
  public SharedInformers(ApiCalls calls, Discovery discovery) {
    this.calls = calls;
    this.discovery = discovery;
    this.budget = HeapBudget.forCluster(calls.settings().cluster());
  }

  @Override
  public Registration register(
      Object owner,
      Selection selection,
      Map<String, Function<RawObject, Collection<String>>> indexes) {
    discovery.onChange(discoveryOwner, this::discoveryChanged);
    Informer.Subscription use;
    synchronized (this) {
      use =
          running
              .computeIfAbsent(placeOf(selection), place -> new LinkedHashMap<>())
              .computeIfAbsent(selection, this::start)
              .use(owner, indexes);
    }
    use.buildIndexes();
    return use;
  }

  @Override
  public void release(Object owner, Selection selection) {
    Informer.Subscription use;
    synchronized (this) {
      Map<Selection, Informer> here = running.get(placeOf(selection));
      Informer informer = here == null ? null : here.get(selection);
      if (here == null || informer == null) {
        return;
      }
      use = informer.release(owner);
      if (informer.stopIfUnused()) {
        here.remove(selection);
        running.remove(placeOf(selection), Map.of());
      }
    }
    if (use != null) {
      use.end();
      freshnessChanged();
    }
  }

  @Override
  public void catchUp() {
    all().forEach(informer -> informer.reflector().catchUp());
  }

  @Override
  public Map<Selection, Freshness> freshness() {
    return all().stream().collect(Collectors.toMap(Informer::selection, Informer::freshness));
  }

  @Override
  public boolean isIdle() {
    return all().stream().allMatch(Informer::isIdle);
  }

  @Override
  public void onFreshnessChange(Runnable action) {
    freshnessActions.add(action);
  }

  @Override
  public ObjectCache objects() {
    return this;
  }

  @Override
  public Optional<RawObject> cached(Kind kind, Key key, Predicate<Selection> keepsEnough) {
    StoredObject newest = null;
    for (Informer informer : covering(kind, key)) {
      boolean whole = informer.selection().kept().isEmpty();
      StoredObject copy = informer.store().get(key.namespace(), key.name());
      if (copy != null
          && keepsEnough.test(informer.selection())
          && (newest == null
              || copy.version() > newest.version()
              || (whole && copy.version() == newest.version()))) {
        newest = copy;
      }
    }
    return Optional.ofNullable(newest);
  }

  @Override
  public boolean wouldCache(Kind kind, Key key, JsonNode manifest) {
    return covering(kind, key).stream()
        .anyMatch(
            informer ->
                informer.store().hasListed() && Selections.matches(informer.selection(), manifest));
  }

  @Override
  public void wrote(Kind kind, Key key, byte[] json) {
    covering(kind, key).forEach(informer -> informer.wrote(Slice.of(json)));
  }

  @Override
  public void deleted(Kind kind, Key key, String uid) {
    covering(kind, key).forEach(informer -> informer.store().deleted(key, uid));
  }

  private Informer start(Selection selection) {
    Informer informer = new Informer(selection, calls, discovery, budget, this::freshnessChanged);
    informer.start();
    return informer;
  }

  private void freshnessChanged() {
    freshnessActions.forEach(Runnable::run);
  }

  private void discoveryChanged() {
    ApiCatalog catalog = discovery.catalog();
    all().forEach(informer -> informer.reflector().discoveryChanged(catalog));
  }

  private synchronized List<Informer> all() {
    return running.values().stream().flatMap(here -> here.values().stream()).toList();
  }

  private synchronized List<Informer> covering(Kind kind, Key key) {
    return Stream.of("", key.namespace())
        .distinct()
        .flatMap(
            namespace ->
                running.getOrDefault(new Place(kind, namespace), Map.of()).values().stream())
        .toList();
  }

  private static Place placeOf(Selection selection) {
    return new Place(selection.kind(), selection.namespace());
  }
}
