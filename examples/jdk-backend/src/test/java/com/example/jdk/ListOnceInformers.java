package com.example.jdk;

import dev.lull.discovery.ApiResource;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.Json;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import dev.lull.model.Timing;
import dev.lull.spi.Connection;
import dev.lull.spi.Informers;
import dev.lull.spi.ObjectCache;
import dev.lull.spi.Selection;
import dev.lull.spi.Transport;
import dev.lull.spi.support.BuildingBlocks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Informers for a job that runs once: they list one namespace of a core kind, and never watch. They
 * share no code with Lull's.
 */
final class ListOnceInformers implements Informers, ObjectCache {
  private final Connection connection;
  private final Map<Selection, Snapshot> snapshots = new ConcurrentHashMap<>();
  private final List<Runnable> actions = new CopyOnWriteArrayList<>();

  ListOnceInformers(Connection connection) {
    this.connection = connection;
  }

  @Override
  public Registration register(
      Object owner,
      Selection selection,
      Map<String, Function<RawObject, Collection<String>>> indexes) {
    return snapshots.computeIfAbsent(selection, Snapshot::new);
  }

  @Override
  public void release(Object owner, Selection selection) {
    snapshots.remove(selection);
  }

  @Override
  public void catchUp() {}

  @Override
  public Map<Selection, Freshness> freshness() {
    return snapshots.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().freshness()));
  }

  @Override
  public boolean isIdle() {
    return true;
  }

  @Override
  public void onFreshnessChange(Runnable action) {
    actions.add(action);
  }

  @Override
  public ObjectCache objects() {
    return this;
  }

  @Override
  public Optional<RawObject> cached(Kind kind, Key key, Predicate<Selection> keepsEnough) {
    return Optional.empty(); // So the writers ask the server.
  }

  @Override
  public boolean wouldCache(Kind kind, Key key, JsonNode manifest) {
    return false;
  }

  @Override
  public void wrote(Kind kind, Key key, byte[] json) {}

  @Override
  public void deleted(Kind kind, Key key, String uid) {}

  private List<RawObject> list(Selection selection) {
    ApiResource resource = connection.discovery().refresh().find(selection.kind()).orElseThrow();
    String path = "/api/v1/namespaces/" + selection.namespace() + "/" + resource.plural();
    try (Transport.Response response =
        connection.send(
            new Transport.Request("GET", path, Map.of(), new byte[0]),
            connection.timings().of(Timing.LIST_PAGE_TIMEOUT))) {
      return Json.MAPPER
          .readTree(response.body())
          .path("items")
          .valueStream()
          .map(Json.MAPPER::writeValueAsBytes)
          .map(item -> BuildingBlocks.parse(connection, selection, item))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class Snapshot implements Registration {
    private final CompletableFuture<List<RawObject>> objects = new CompletableFuture<>();

    Snapshot(Selection selection) {
      connection.run(
          "list",
          () -> {
            objects.complete(list(selection));
            actions.forEach(Runnable::run);
          });
    }

    @Override
    public Optional<RawObject> get(String namespace, String name) {
      return inNamespace(namespace).stream().filter(each -> each.name().equals(name)).findAny();
    }

    @Override
    public List<RawObject> all() {
      return objects.join();
    }

    @Override
    public List<RawObject> inNamespace(String namespace) {
      return all().stream().filter(each -> each.namespace().equals(namespace)).toList();
    }

    @Override
    public List<RawObject> byIndex(String index, String value) {
      throw new IllegalArgumentException("These informers keep no index");
    }

    @Override
    public Freshness freshness() {
      return new Freshness(
          objects.isDone() ? Freshness.State.CURRENT : Freshness.State.SYNCING, "listed once");
    }

    @Override
    public void listen(Handler handler) {
      connection.run(
          "handler",
          () -> {
            all().forEach(object -> handler.changed(new Change(null, object, true)));
            handler.freshnessChanged();
          });
    }

    @Override
    public void stopListening() {}
  }
}
