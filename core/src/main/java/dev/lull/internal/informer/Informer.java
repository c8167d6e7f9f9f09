package dev.lull.internal.informer;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ConnectionSettings;
import dev.lull.internal.json.Slice;
import dev.lull.internal.metrics.SharedMeters;
import dev.lull.internal.object.ObjectParser;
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

/** One selection's store and watcher, and those who use them. */
final class Informer {
  private static final Logger log = LoggerFactory.getLogger(Informer.class);

  private final String name;
  private final Selection selection;
  private final ObjectParser parser;
  private final Scope scope;
  private final Store store;
  private final InformerState state;
  private final Watcher watcher;
  private final Counter callbackFailures;
  private final Map<Object, Use> uses = new ConcurrentHashMap<>();

  Informer(
      Selection selection,
      ApiCalls calls,
      Discovery discovery,
      Allowance allowance,
      Runnable onFreshnessChange) {
    ConnectionSettings settings = calls.settings();
    this.name = selection + (settings.cluster().isEmpty() ? "" : " on " + settings.cluster());
    this.selection = selection;
    this.parser = new ObjectParser(settings.cluster(), selection);
    this.scope = settings.scope().child();
    this.store = new Store(allowance);
    scope.onCancel(store::close);
    this.state =
        new InformerState(
            name,
            () -> {
              mailboxes().forEach(Mailbox::freshnessChanged);
              onFreshnessChange.run();
            });
    this.watcher = new Watcher(selection, parser, store, state, calls, discovery, scope);

    SharedMeters meters = new SharedMeters(settings.meters(), scope);
    String[] tags = {"cluster", settings.cluster(), "informer", selection.toString()};
    meters.gauge("lull_informer_objects", store::size, tags);
    meters.gauge("lull_informer_handlers", () -> mailboxes().count(), tags);
    meters.gauge("lull_informer_staleness_seconds", state::secondsStale, tags);
    this.callbackFailures = meters.counter("lull_informer_callback_errors", tags);
  }

  void start() {
    scope.runParked("watch " + name, watcher::run);
  }

  Selection selection() {
    return selection;
  }

  Store store() {
    return store;
  }

  Watcher watcher() {
    return watcher;
  }

  Freshness freshness() {
    return state.freshness();
  }

  boolean isIdle() {
    return mailboxes().allMatch(Mailbox::isIdle);
  }

  Use use(Object owner, Map<String, Function<RawObject, Collection<String>>> indexes) {
    return uses.computeIfAbsent(owner, first -> new Use(indexes));
  }

  /** Returns the use that the caller must end, if the owner had one. */
  @Nullable Use release(Object owner) {
    return uses.remove(owner);
  }

  boolean stopIfUnused() {
    if (uses.isEmpty()) {
      scope.cancel();
    }
    return uses.isEmpty();
  }

  /** Overlays the server's answer to a write, as this informer's watch will show it. */
  void wrote(Slice answer) {
    store.wrote(parser.parse(answer), Selections.matches(selection, answer));
  }

  private Stream<Mailbox> mailboxes() {
    return uses.values().stream().map(use -> use.mailbox).filter(Objects::nonNull);
  }

  private void failed(String what, Throwable failure) {
    callbackFailures.increment();
    log.error("{} of {} failed", what, name, failure);
  }

  /** One owner's indexes and handler. */
  final class Use implements Informers.Registration {
    private final Map<String, Index> indexes = new HashMap<>();
    private volatile @Nullable Mailbox mailbox;
    private volatile boolean ended;
    private boolean indexed;

    private Use(Map<String, Function<RawObject, Collection<String>>> functions) {
      functions.forEach(
          (index, function) ->
              indexes.put(
                  index,
                  new Index(
                      function,
                      (object, failure) ->
                          failed("On " + object + ", the index '" + index + "'", failure))));
    }

    /** Apart from construction, since it runs users' functions and may take long. */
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
      if (mailbox == null && !ended) {
        Mailbox added = new Mailbox(name, handler, scope.child(), e -> failed("A handler", e));
        mailbox = added;
        store.add(added);
        if (!store.hasListed() && state.freshness().state() != Freshness.State.SYNCING) {
          added.freshnessChanged();
        }
      }
    }

    @Override
    public synchronized void stopListening() {
      Mailbox present = mailbox;
      if (present != null) {
        mailbox = null;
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
