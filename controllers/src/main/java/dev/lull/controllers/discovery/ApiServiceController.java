package dev.lull.controllers.discovery;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.Context;
import dev.lull.Controller;
import dev.lull.Declaration;
import dev.lull.Loop;
import dev.lull.Outcome;
import dev.lull.controllers.discovery.Extension.Answer;
import dev.lull.discovery.ApiGroupVersion;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks each APIService that names a Service. A reconcile fetches only if the {@link Schedule}
 * says so, so no number of updates can cause more fetches.
 */
final class ApiServiceController implements Controller<ApiService> {
  private static final Logger log = LoggerFactory.getLogger(ApiServiceController.class);

  private final DiscoverySettings settings;
  private final Stopwatch sinceStart = Stopwatch.createStarted();
  private final Map<Key, Tracked> tracked = new ConcurrentHashMap<>();
  private final Map<Route, Extension> extensions = new HashMap<>();
  private volatile @Nullable Cache<ApiService> apiServices;
  private volatile @Nullable Running running;

  ApiServiceController(DiscoverySettings settings) {
    this.settings = settings;
  }

  @Override
  public void declare(Declaration<ApiService> declaration) {
    declaration.name("discovery");
    declaration.readOnly();
    declaration.followsApis();
    Cache<ApiService> declared =
        declaration.reconciles(ApiService.SOURCE).filter(Change::changedBeyondMetadata);
    declaration
        .watches(
            Service.SOURCE,
            service ->
                declared.raw().byIndex(ApiService.BY_SERVICE, service.key().toString()).stream()
                    .map(RawObject::key)
                    .toList())
        .filter(Change::changedBeyondMetadata);
    apiServices = declared;
  }

  @Override
  public void start(Cluster hub, Loop loop) {
    hub.followApis("discovery", () -> {});
    running = new Running(hub, loop, requireNonNull(apiServices));
  }

  @Override
  public Outcome reconcile(ApiService apiService, Context<ApiService> context) {
    Key key = context.key();
    Optional<Key> service = apiService.service();
    if (service.isEmpty()) {
      return gone(key, context.cluster());
    }
    Route route = Route.of(apiService.spec(), context.cache(Service.class).get(service.get()));
    Tracked state = observe(key, route, apiService.available());
    if (state.schedule.due().compareTo(sinceStart.elapsed()) <= 0) {
      Optional<Tracked> checked = check(key, apiService.spec(), state);
      if (checked.isEmpty()) {
        return Outcome.done();
      }
      state = checked.get();
      tracked.put(key, state);
    }
    return Outcome.requeueAfter(state.schedule.due().minus(sinceStart.elapsed()));
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    if (tracked.remove(key) != null) {
      closeUnusedExtensions();
    }
    return Outcome.done();
  }

  @Override
  public void stop() {
    running = null;
    tracked.clear();
    closeUnusedExtensions();
  }

  /** Every group-version in order; empty until the APIServices and the hub's APIs are known. */
  Optional<List<ApiGroupVersion>> merged() {
    Running now = running;
    if (now == null || now.hub.apis().groupVersions().isEmpty()) {
      return Optional.empty();
    }
    Map<String, ApiGroupVersion> checked = new HashMap<>();
    for (Tracked each : tracked.values()) {
      each.found.ifPresent(found -> checked.put(found.apiVersion(), found));
    }
    List<ApiService.Spec> specs = now.apiServices.all().stream().map(ApiService::spec).toList();
    return Optional.of(Merge.of(now.hub.apis(), specs, checked));
  }

  private Tracked observe(Key key, Route route, boolean available) {
    Tracked before = tracked.get(key);
    if (before != null && before.route.equals(route) && before.available == available) {
      return before;
    }
    Duration now = sinceStart.elapsed();
    Tracked after =
        before == null
            ? new Tracked(route, available, Schedule.first(now, settings), Optional.empty())
            : new Tracked(route, available, before.schedule.changed(now, settings), before.found);
    tracked.put(key, after);
    closeUnusedExtensions();
    return after;
  }

  /** Empty if a sibling is asking the same server, which triggers this key when it has finished. */
  private Optional<Tracked> check(Key key, ApiService.Spec spec, Tracked state) {
    Running now = requireNonNull(running);
    Extension extension = extension(state.route, now.hub);
    return extension
        .answer(
            answer -> willDo(answer, spec, state),
            () -> now.loop.trigger(key, "its Service answered"))
        .map(
            answer -> {
              ApiGroupVersion found =
                  extension
                      .groupVersion(answer, spec.group(), spec.version())
                      .orLastGood(state.found);
              logChangeOfDoubt(state.found.flatMap(ApiGroupVersion::doubt).isPresent(), found);
              Schedule next = state.schedule.checked(answer.answered(), settings);
              return new Tracked(state.route, state.available, next, Optional.of(found));
            });
  }

  /** A new APIService may be for an API that its server began to serve after the last answer. */
  private static boolean willDo(Answer answer, ApiService.Spec spec, Tracked state) {
    boolean mayPredate = state.found.isEmpty() && answer.lacks(spec.group(), spec.version());
    return answer.asked().compareTo(state.schedule.freshAfter()) > 0
        && !(mayPredate && answer.asked().compareTo(state.schedule.due()) < 0);
  }

  private Extension extension(Route route, Cluster hub) {
    synchronized (extensions) {
      return extensions.computeIfAbsent(
          route,
          absent ->
              new Extension(
                  () -> hub.discoverAt(route.access(settings)),
                  settings.timeLimit(),
                  sinceStart::elapsed));
    }
  }

  private void closeUnusedExtensions() {
    List<Extension> unused;
    synchronized (extensions) {
      Set<Route> used = tracked.values().stream().map(Tracked::route).collect(Collectors.toSet());
      unused = List.copyOf(Maps.filterKeys(extensions, route -> !used.contains(route)).values());
      extensions.keySet().retainAll(used);
    }
    unused.forEach(Extension::close);
  }

  private static void logChangeOfDoubt(boolean wasStale, ApiGroupVersion found) {
    if (!wasStale) {
      found.doubt().ifPresent(why -> log.warn("{} is stale: {}", found.apiVersion(), why));
    } else if (found.doubt().isEmpty()) {
      log.info("{} is current again", found.apiVersion());
    }
  }

  private record Running(Cluster hub, Loop loop, Cache<ApiService> apiServices) {}

  /** One APIService, changed only by its own reconciles. */
  private record Tracked(
      Route route, boolean available, Schedule schedule, Optional<ApiGroupVersion> found) {}
}
