package dev.lull.internal.informer;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ConnectionSettings;
import dev.lull.internal.json.Slice;
import dev.lull.internal.metrics.SharedMeters;
import dev.lull.internal.object.ObjectParser;
import dev.lull.internal.object.StoredObject;
import dev.lull.internal.thread.Scope;
import dev.lull.model.Freshness;
import dev.lull.model.RawObject;
import dev.lull.spi.Discovery;
import dev.lull.spi.Informers;
import dev.lull.spi.Selection;
import io.micrometer.core.instrument.Counter;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One selection's store and reflector, and their subscribers. */
final class Informer {
  private static final Logger log = LoggerFactory.getLogger(Informer.class);

  private final String name;
  private final Selection selection;
  private final ObjectParser parser;
  private final Scope scope;
  private final Store store;
  private final InformerState state;
  private final Reflector reflector;
  private final Counter callbackFailures;
  private final Map<Object, Subscription> subscriptions = new ConcurrentHashMap<>();

  Informer(
      Selection selection,
      ApiCalls calls,
      Discovery discovery,
      HeapBudget budget,
      Runnable onFreshnessChange) {
    ConnectionSettings settings = calls.settings();
    this.name = selection + (settings.cluster().isEmpty() ? "" : " on " + settings.cluster());
    this.selection = selection;
    this.parser = new ObjectParser(settings.cluster(), selection);
    this.scope = settings.scope().child();
    this.store = new Store(budget);
    scope.onCancel(store::close);
    this.state =
        new InformerState(
            name,
            () -> {
              handlerQueues().forEach(HandlerQueue::freshnessChanged);
              onFreshnessChange.run();
            });
    this.reflector = new Reflector(selection, parser, store, state, calls, discovery, scope);

    SharedMeters meters = new SharedMeters(settings.meters(), scope);
    String[] tags = {"cluster", settings.cluster(), "informer", selection.toString()};
    meters.gauge("lull_informer_objects", store::size, tags);
    meters.gauge("lull_informer_handlers", () -> handlerQueues().count(), tags);
    meters.gauge("lull_informer_staleness_seconds", state::secondsStale, tags);
    this.callbackFailures = meters.counter("lull_informer_callback_errors", tags);
  }

  void start() {
    scope.runParked("watch " + name, reflector::run);
  }

  Selection selection() {
    return selection;
  }

  Store store() {
    return store;
  }

  Reflector reflector() {
    return reflector;
  }

  Freshness freshness() {
    return state.freshness();
  }

  boolean isIdle() {
    return handlerQueues().allMatch(HandlerQueue::isIdle);
  }

  Subscription use(Object owner, Map<String, Function<RawObject, Collection<String>>> indexes) {
    return subscriptions.computeIfAbsent(owner, first -> new Subscription(indexes));
  }

  /** Returns the subscription that the caller must end, if the owner had one. */
  @Nullable Subscription release(Object owner) {
    return subscriptions.remove(owner);
  }

  boolean stopIfUnused() {
    if (subscriptions.isEmpty()) {
      scope.cancel();
    }
    return subscriptions.isEmpty();
  }

  /** Overlays the server's answer to a write, as this informer's watch will show it. */
  void wrote(Slice answer) {
    StoredObject object = parser.parse(answer);
    store.wrote(object, Selections.matches(selection, object, answer));
  }

  private Stream<HandlerQueue> handlerQueues() {
    return subscriptions.values().stream().map(use -> use.handlerQueue).filter(Objects::nonNull);
  }

  private void failed(String what, Throwable failure) {
    callbackFailures.increment();
    log.error("{} of {} failed", what, name, failure);
  }

  /** One owner's indexes and handler. */
  final class Subscription implements Informers.Registration {
    private final Map<String, Index> indexes = new HashMap<>();
    private volatile @Nullable HandlerQueue handlerQueue;
    private volatile boolean ended;
    private boolean indexed;

    private Subscription(Map<String, Function<RawObject, Collection<String>>> functions) {
      functions.forEach(
          (index, function) ->
              indexes.put(
                  index,
                  new Index(
                      function,
                      (object, failure) ->
                          failed("On " + object + ", the index '" + index + "'", failure))));
    }

    /** Not done in the constructor, because users' index functions may be slow. */
    synchronized void buildIndexes() {
      if (!indexed && !ended) {
        indexed = true;
        indexes.values().forEach(store::add);
      }
    }

    synchronized void end() {
      ended = true;
      stopListening();
      indexes.values().forEach(store::remove);
    }

    @Override
    public Optional<RawObject> get(String namespace, String objectName) {
      return Optional.ofNullable(readable().get(namespace, objectName));
    }

    @Override
    public List<RawObject> all() {
      return Collections.unmodifiableList(readable().all());
    }

    @Override
    public List<RawObject> inNamespace(String namespace) {
      return Collections.unmodifiableList(readable().inNamespace(namespace));
    }

    @Override
    public List<RawObject> byIndex(String index, String value) {
      Index found = indexes.get(index);
      if (found == null) {
        throw new IllegalArgumentException(
            "%s has no index '%s'; add it with Source.indexedBy".formatted(name, index));
      }
      return readable().byIndex(found, value);
    }

    @Override
    public Freshness freshness() {
      return ended || scope.isCancelled()
          ? new Freshness(Freshness.State.STALE, "its watch was stopped")
          : state.freshness();
    }

    @Override
    public synchronized void listen(Informers.Handler handler) {
      if (handlerQueue == null && !ended) {
        HandlerQueue added =
            new HandlerQueue(name, handler, scope.child(), e -> failed("A handler", e));
        handlerQueue = added;
        store.add(added);
        if (!store.hasListed() && state.freshness().state() != Freshness.State.SYNCING) {
          added.freshnessChanged();
        }
      }
    }

    @Override
    public synchronized void stopListening() {
      HandlerQueue present = handlerQueue;
      if (present != null) {
        handlerQueue = null;
        store.remove(present);
        present.cancel();
      }
    }

    private Store readable() {
      if (!store.hasListed() || ended) {
        throw new IllegalStateException(name + " cannot be read: " + freshness().reason());
      }
      return store;
    }
  }
}
