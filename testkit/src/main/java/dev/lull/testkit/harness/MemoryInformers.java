package dev.lull.testkit.harness;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.lull.internal.informer.Selections;
import dev.lull.internal.json.Slice;
import dev.lull.internal.object.ObjectParser;
import dev.lull.model.Freshness;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.spi.Informers;
import dev.lull.spi.ObjectCache;
import dev.lull.spi.Selection;
import dev.lull.spi.Target;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Caches that read straight from the store, so they select and keep as real ones but never lag. */
final class MemoryInformers implements Informers, ObjectCache {
  private final MemoryDiscovery discovery;
  private final MemoryStore store;
  private final Map<List<Object>, View> views = new ConcurrentHashMap<>();

  MemoryInformers(MemoryDiscovery discovery, MemoryStore store) {
    this.discovery = discovery;
    this.store = store;
  }

  static RawObject whole(ObjectNode object) {
    return parse(new ObjectParser("", Selection.all(Target.of("", object).kind())), object);
  }

  @Override
  public Registration register(
      Object owner,
      Selection selection,
      Map<String, Function<RawObject, Collection<String>>> indexes) {
    return views.computeIfAbsent(List.of(owner, selection), first -> new View(selection, indexes));
  }

  @Override
  public void release(Object owner, Selection selection) {
    views.remove(List.of(owner, selection));
  }

  @Override
  public void catchUp() {}

  @Override
  public Map<Selection, Freshness> freshness() {
    return views.values().stream()
        .collect(Collectors.toMap(view -> view.selection, View::freshness, (one, same) -> one));
  }

  @Override
  public boolean isIdle() {
    return true;
  }

  @Override
  public void onFreshnessChange(Runnable action) {}

  @Override
  public ObjectCache objects() {
    return this;
  }

  @Override
  public Optional<RawObject> cached(Kind kind, Key key, Predicate<Selection> keepsEnough) {
    return viewsOf(kind)
        .filter(view -> keepsEnough.test(view.selection))
        .sorted(Comparator.comparing(view -> !view.selection.kept().isEmpty()))
        .flatMap(view -> view.get(key.namespace(), key.name()).stream())
        .findFirst();
  }

  @Override
  public boolean wouldCache(Kind kind, Key key, JsonNode manifest) {
    return viewsOf(kind).anyMatch(view -> view.selects(manifest));
  }

  @Override
  public void wrote(Kind kind, Key key, byte[] json) {}

  @Override
  public void deleted(Kind kind, Key key, String uid) {}

  private Stream<View> viewsOf(Kind kind) {
    return views.values().stream().filter(view -> view.selection.kind().equals(kind));
  }

  private static RawObject parse(ObjectParser parser, ObjectNode object) {
    return parser.parse(Slice.of(Json.MAPPER.writeValueAsBytes(object)));
  }

  private final class View implements Registration {
    private final Selection selection;
    private final Map<String, Function<RawObject, Collection<String>>> indexes;
    private final ObjectParser parser;

    View(Selection selection, Map<String, Function<RawObject, Collection<String>>> indexes) {
      this.selection = selection;
      this.indexes = indexes;
      this.parser = new ObjectParser("", selection);
    }

    boolean selects(JsonNode object) {
      return List.of("", object.at("/metadata/namespace").asString(""))
              .contains(selection.namespace())
          && Selections.matches(selection, object);
    }

    @Override
    public Optional<RawObject> get(String namespace, String name) {
      return store
          .find(selection.kind(), Key.of(namespace, name))
          .filter(this::selects)
          .map(object -> parse(parser, object));
    }

    @Override
    public List<RawObject> all() {
      return store.keys(selection.kind()).stream()
          .flatMap(key -> get(key.namespace(), key.name()).stream())
          .toList();
    }

    @Override
    public List<RawObject> inNamespace(String namespace) {
      return all().stream().filter(object -> object.namespace().equals(namespace)).toList();
    }

    @Override
    public List<RawObject> byIndex(String index, String value) {
      checkArgument(
          indexes.containsKey(index),
          "%s has no index '%s'; add it with Source.indexedBy",
          selection,
          index);
      return all().stream()
          .filter(object -> requireNonNull(indexes.get(index)).apply(object).contains(value))
          .toList();
    }

    @Override
    public Freshness freshness() {
      return discovery.catalog().find(selection.kind()).isPresent()
          ? new Freshness(Freshness.State.CURRENT, "")
          : new Freshness(Freshness.State.NOT_SERVED, "not served by the harness");
    }

    @Override
    public void listen(Handler handler) {}

    @Override
    public void stopListening() {}
  }
}
