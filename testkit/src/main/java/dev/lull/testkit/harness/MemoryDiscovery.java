package dev.lull.testkit.harness;

import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.discovery.ApiGroupVersion.Entry;
import dev.lull.discovery.ApiGroupVersion.ResponseKind;
import dev.lull.discovery.ApiGroupVersion.Subresource;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.codec.Models;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The kinds that a harness serves. Their scope comes from their classes. */
final class MemoryDiscovery implements Discovery {
  private static final List<String> VERBS =
      List.of("get", "list", "watch", "create", "update", "patch", "delete");

  private final Map<Kind, Entry> kinds = new LinkedHashMap<>();
  private volatile ApiCatalog catalog = ApiCatalog.of(List.of());

  void serve(Kind kind, Class<?> type) {
    ResponseKind response = new ResponseKind("", "", kind.name());
    kinds.putIfAbsent(
        kind,
        new Entry(
            Models.pluralOf(kind, type),
            response,
            Models.isClusterScoped(kind, type) ? "Cluster" : "Namespaced",
            "",
            VERBS,
            List.of(),
            List.of(),
            Stream.of("status", "scale", "eviction")
                .map(name -> new Subresource(name, response, VERBS))
                .toList()));
    publish();
  }

  void remove(Kind kind) {
    kinds.remove(kind);
    publish();
  }

  /** The key under which an object is stored. */
  Key placed(Kind kind, Key key) {
    if (!catalog.find(kind).map(ApiResource::namespaced).orElse(true)) {
      return Key.of(key.name());
    }
    return key.namespace().isEmpty() ? Key.of("default", key.name()) : key;
  }

  @Override
  public ApiCatalog catalog() {
    return catalog;
  }

  @Override
  public ApiCatalog refresh() {
    return catalog;
  }

  @Override
  public void refreshSoon() {}

  @Override
  public void onChange(Object owner, Runnable action) {}

  @Override
  public void follow(Informers informers) {}

  @Override
  public String serverVersion() {
    throw new UnsupportedOperationException("The harness has no server version; use a TestCluster");
  }

  private void publish() {
    Map<List<String>, List<Entry>> entries = new LinkedHashMap<>();
    kinds.forEach(
        (kind, entry) ->
            entries
                .computeIfAbsent(List.of(kind.group(), kind.version()), first -> new ArrayList<>())
                .add(entry));
    catalog =
        ApiCatalog.of(
            entries.entrySet().stream()
                .map(
                    each ->
                        ApiGroupVersion.current(
                            each.getKey().get(0), each.getKey().get(1), each.getValue()))
                .toList());
  }
}
