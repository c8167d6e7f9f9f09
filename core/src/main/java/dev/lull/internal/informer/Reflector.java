package dev.lull.internal.informer;

import com.google.common.base.Throwables;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiResource;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiResponse;
import dev.lull.internal.http.Failures;
import dev.lull.internal.json.Slice;
import dev.lull.internal.json.Slicer;
import dev.lull.internal.object.ObjectParser;
import dev.lull.internal.object.StoredObject;
import dev.lull.internal.thread.Cancellable;
import dev.lull.internal.thread.Scope;
import dev.lull.model.ApiException;
import dev.lull.model.Freshness;
import dev.lull.model.LabelSelector;
import dev.lull.model.Timing;
import dev.lull.spi.Discovery;
import dev.lull.spi.Selection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Keeps a store in step with the server, as a small state machine that only closing ends.
 *
 * <pre>
 * LIST -> WATCH -> ran its time ------------> WATCH
 *               -> broke, or ended early ---> VERIFY -> WATCH, or LIST if the version went back
 *               -> version or kind is gone -> LIST
 * </pre>
 *
 * VERIFY exists because, after etcd is restored, a watch from a version that the server has not
 * reached gets neither events nor an error. Nothing marks the end of the events that were missed in
 * an outage, so the first watch after one is short, and the store is current only when it has
 * ended. Once a list has outlasted its continue token, LIST only starts a {@link BackgroundList},
 * which ends during WATCH.
 */
final class Reflector {
  private static final Logger log = LoggerFactory.getLogger(Reflector.class);
  private static final int PAGE_SIZE = 500;
  private static final int EMPTY_WATCHES_BEFORE_RELIST = 3;
  private static final Duration BRIEF = Duration.ofMillis(900);

  private static final Duration REPLAY = Duration.ofSeconds(1);

  private enum Step {
    LIST,
    VERIFY,
    WATCH
  }

  private final Selection selection;
  private final ObjectParser parser;
  private final Store store;
  private final InformerState state;
  private final ApiCalls calls;
  private final ListWatchCalls requests;
  private final Discovery discovery;
  private final Scope scope;
  private final FailureStreak failures;
  private final Semaphore wakeUps = new Semaphore(0);

  private Step step = Step.LIST;
  private String version = "";
  private boolean tokensExpire;
  private volatile @Nullable BackgroundList backgroundList;
  private boolean missedEvents;
  private int emptyWatches;
  private volatile Cancellable openWatch = Cancellable.NOTHING;

  Reflector(
      Selection selection,
      ObjectParser parser,
      Store store,
      InformerState state,
      ApiCalls calls,
      Discovery discovery,
      Scope scope) {
    this.selection = selection;
    this.parser = parser;
    this.store = store;
    this.state = state;
    this.calls = calls;
    this.requests = new ListWatchCalls(calls);
    this.discovery = discovery;
    this.scope = scope;
    this.failures =
        new FailureStreak(calls.time(Timing.RECONNECT_MIN), calls.time(Timing.RECONNECT_MAX));
  }

  void run() {
    try {
      while (!scope.isCancelled()) {
        try {
          advance();
        } catch (RuntimeException | Error e) {
          recover(e);
        }
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    } finally {
      dropBackgroundList();
    }
  }

  /** Makes sure that the store has every change so far. It is not current until then. */
  void catchUp() {

    boolean checks =
        state.freshness().isCurrent()
            && !selection.metadataOnly()
            && store.size() >= VersionCheck.FEWEST_OBJECTS;
    long round = state.beginRound();
    if (checks) {
      scope.run("version check", () -> checkOrListAgain(round));
    } else {
      listAgain();
    }
  }

  private void checkOrListAgain(long round) {
    try {
      ApiResource resource = Resources.resolve(discovery, selection.kind());
      long watched = store.watchedVersion();
      String newest = newestVersion(resource);
      // After a restore the server's versions may have gone back.
      if (watched > 0 && StoredObject.versionOf(newest) >= watched) {
        Selection metadata = selection.keeping(List.of("/metadata"));
        try (PagedList list = pages(token -> requests.notOlderThan(resource, metadata, newest))) {
          if (VersionCheck.passes(store, calls.settings().cluster(), list)
              && state.confirm(round)) {
            return;
          }
        }
      }
    } catch (RuntimeException e) {
      log.debug("The versions of {} could not be checked", selection, e);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
    if (state.needsList()) {
      listAgain();
    }
  }

  private void listAgain() {
    openWatch.cancel();
    wakeUps.release();
  }

  /** Cuts short the wait for a kind that has appeared. */
  void discoveryChanged(ApiCatalog catalog) {
    if (!store.hasListed() || state.isNotServed()) {
      catalog.find(selection.kind()).ifPresent(served -> wakeUps.release());
    }
  }

  private void advance() throws InterruptedException {
    wakeUps.drainPermits();
    ApiResource resource = Resources.resolve(discovery, selection.kind());
    switch (state.needsList() ? Step.LIST : step) {
      case LIST -> list(resource);
      case VERIFY -> verify(resource);
      case WATCH -> watch(resource);
    }
  }

  private void list(ApiResource resource) throws InterruptedException {
    step = Step.LIST;
    dropBackgroundList();
    state.beginList();
    if (tokensExpire) {
      startBackgroundList(resource);
    } else {
      try (Store.Relist relist = store.beginList();
          PagedList pages = pages(token -> requests.page(resource, selection, PAGE_SIZE, token))) {
        version = pages.readAll(item -> relist.add(parser.parse(item)));
        relist.complete(StoredObject.versionOf(version));
      } catch (ApiException e) {
        tokensExpire = e.code() == 410;
        throw e;
      }
    }
    emptyWatches = 0;
    missedEvents = false;
    step = Step.WATCH;
  }

  private void startBackgroundList(ApiResource resource) throws InterruptedException {
    BackgroundList list = new BackgroundList(store, scope.child(), this::backgroundListEnded);
    backgroundList = list;
    version = newestVersion(resource);
    list.start(
        StoredObject.versionOf(version),
        items -> {
          try (PagedList pages =
              pages(token -> requests.pageOfAnySnapshot(resource, selection, PAGE_SIZE, token))) {
            pages.readAll(item -> items.accept(parser.parse(item)));
          }
        });
  }

  private void backgroundListEnded() {
    if (!isListed()) {
      openWatch.cancel(); // The reflector's thread then finds the list's failure.
    } else if (!openWatch.equals(Cancellable.NOTHING)) {
      state.becomeCurrent();
    }
  }

  private void dropBackgroundList() {
    BackgroundList list = backgroundList;
    if (list != null) {
      list.close();
      backgroundList = null;
    }
  }

  private boolean isListed() {
    BackgroundList list = backgroundList;
    return list == null || list.isComplete();
  }

  private Optional<Throwable> listFailure() {
    return Optional.ofNullable(backgroundList).flatMap(BackgroundList::failure);
  }

  private void verify(ApiResource resource) throws InterruptedException {
    long newest = StoredObject.versionOf(newestVersion(resource));
    step = newest < StoredObject.versionOf(version) ? Step.LIST : Step.WATCH;
  }

  private String newestVersion(ApiResource resource) throws InterruptedException {
    Selection cheapest = selection.labelled(LabelSelector.EVERYTHING).keeping(List.of("/metadata"));
    try (PagedList pages = pages(token -> requests.page(resource, cheapest, 1, token))) {
      return pages.readVersion();
    }
  }

  private PagedList pages(Function<String, ApiResponse> request) {
    return new PagedList(request, scope, store.budget());
  }

  private void watch(ApiResource resource) throws InterruptedException {
    boolean replaying = missedEvents && isListed();
    Duration length = replaying ? REPLAY : requests.watchLength();
    long began = System.nanoTime();
    String startVersion = version;
    try (ApiResponse reply = requests.watch(resource, selection, version, length);
        HeapBudget.Reservation buffer = store.budget().reserve()) {
      openWatch = reply;
      listFailure().ifPresent(Throwables::throwIfUnchecked);
      if ((isListed() && !replaying) ? !state.becomeCurrent() : state.needsList()) {
        return;
      }
      Slicer events = new Slicer(reply, ApiCalls.MAX_OBJECT_BYTES, buffer::grow);
      while (events.hasMore()) {
        handle(events.value().fields());
        if (isListed()) {
          failures.end();
        }
      }
    } finally {
      openWatch = Cancellable.NOTHING;
    }
    Duration lasted = Duration.ofNanos(System.nanoTime() - began);
    missedEvents &= !replaying;
    step = lasted.plus(BRIEF).compareTo(length) < 0 ? Step.VERIFY : Step.WATCH;
    if (lasted.compareTo(BRIEF) >= 0 || !version.equals(startVersion)) {
      failures.end();
      emptyWatches = 0;
    } else if (++emptyWatches < EMPTY_WATCHES_BEFORE_RELIST) {
      backOff(/* expired= */ false);
    } else {
      throw new ApiException(
          410, "Expired", "The server ends every watch at once", List.of(), null);
    }
  }

  private void handle(Map<String, Slice> event) {
    Slice type = event.get("type");
    Slice object = event.get("object");
    if (type == null || object == null) {
      throw new ApiException(
          "BadReply", "The server sent something other than a watch event", null);
    }
    switch (type.text()) {
      case "ADDED", "MODIFIED", "DELETED" -> {
        StoredObject parsed = parser.parse(object);
        boolean deleted = type.text().equals("DELETED");
        BackgroundList list = backgroundList;
        if (list == null || !list.hold(parsed, deleted)) {
          store.watched(parsed, deleted);
        }
        version = parsed.resourceVersion();
      }
      case "BOOKMARK" -> version = object.tree().at("/metadata/resourceVersion").asString(version);
      default -> {
        JsonNode status = object.tree();
        throw Failures.of(status.path("code").asInt(500), status, Optional.empty());
      }
    }
  }

  private void recover(Throwable thrown) throws InterruptedException {
    Optional<Throwable> ofList = listFailure();
    Throwable failure = ofList.orElse(thrown);
    if (ofList.isPresent()) {
      dropBackgroundList();
      step = Step.LIST;
    }
    ApiException refusal =
        failure instanceof ApiException known
            ? known
            : new ApiException("BadReply", failure.toString(), failure);
    if (scope.isCancelled() || (state.needsList() && refusal.reason().equals("Closed"))) {
      return;
    }
    missedEvents = true;
    int code = refusal.code();
    boolean notServed = refusal.reason().equals("NotServed");
    if (notServed || code == 410 || code == 504 || refusal.reason().equals("BadReply")) {
      step = Step.LIST;
    } else if (step == Step.WATCH && code != 403 && code != 429) {
      step = Step.VERIFY;
    }
    if (code == 404) {
      discovery.refreshSoon();
    }
    // A healthy server sends one 410 or 429 at times, as when it starts a new CRD's watch cache.
    boolean routine = failures.isEmpty() && (code == 410 || code == 429);
    state.fail(
        notServed
            ? new Freshness(Freshness.State.NOT_SERVED, "not served by the cluster")
            : new Freshness(Freshness.State.STALE, "" + refusal.getMessage()),
        routine);
    TimeUnit.MILLISECONDS.sleep(refusal.retryAfter().orElse(Duration.ZERO).toMillis());
    backOff(/* expired= */ code == 410);
  }

  private void backOff(boolean expired) throws InterruptedException {
    long ceiling = failures.failed(expired).toMillis();
    long jittered = (long) (ceiling * ThreadLocalRandom.current().nextDouble(0.5, 1));
    boolean unusedWokenEarly = wakeUps.tryAcquire(jittered, TimeUnit.MILLISECONDS);
  }
}
