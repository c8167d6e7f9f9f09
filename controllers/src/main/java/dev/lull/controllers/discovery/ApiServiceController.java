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
import dev.lull.controllers.discovery.ExtensionClient.RootDocument;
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
 * Checks each APIService that names a Service. A reconcile fetches only if the {@link
 * CheckSchedule} says so, so no number of updates can cause more fetches.
 */
final class ApiServiceController implements Controller<ApiService> {
  private static final Logger log = LoggerFactory.getLogger(ApiServiceController.class);

  private final DiscoverySettings settings;
  private final Stopwatch sinceStart = Stopwatch.createStarted();
  private final Map<Key, CheckState> states = new ConcurrentHashMap<>();
  private final Map<ServiceEndpoint, ExtensionClient> extensions = new HashMap<>();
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
    ServiceEndpoint endpoint =
        ServiceEndpoint.of(apiService.spec(), context.cache(Service.class).get(service.get()));
    CheckState state = observe(key, endpoint, apiService.available());
    if (state.schedule.due().compareTo(sinceStart.elapsed()) <= 0) {
      Optional<CheckState> checked = check(key, apiService.spec(), state);
      if (checked.isEmpty()) {
        return Outcome.done();
      }
      state = checked.get();
      states.put(key, state);
    }
    return Outcome.requeueAfter(state.schedule.due().minus(sinceStart.elapsed()));
  }

  @Override
  public Outcome gone(Key key, Cluster hub) {
    if (states.remove(key) != null) {
      closeUnusedExtensions();
    }
    return Outcome.done();
  }

  @Override
  public void stop() {
    running = null;
    states.clear();
    closeUnusedExtensions();
  }

  /** Every group-version in order; empty until the APIServices and the hub's APIs are known. */
  Optional<List<ApiGroupVersion>> merged() {
    Running now = running;
    if (now == null || now.hub.apis().groupVersions().isEmpty()) {
      return Optional.empty();
    }
    Map<String, ApiGroupVersion> checked = new HashMap<>();
    for (CheckState each : states.values()) {
      each.found.ifPresent(found -> checked.put(found.apiVersion(), found));
    }
    List<ApiService.Spec> specs = now.apiServices.all().stream().map(ApiService::spec).toList();
    return Optional.of(GroupVersionMerge.of(now.hub.apis(), specs, checked));
  }

  private CheckState observe(Key key, ServiceEndpoint endpoint, boolean available) {
    CheckState before = states.get(key);
    if (before != null && before.endpoint.equals(endpoint) && before.available == available) {
      return before;
    }
    Duration now = sinceStart.elapsed();
    CheckState after =
        before == null
            ? new CheckState(
                endpoint, available, CheckSchedule.first(now, settings), Optional.empty())
            : new CheckState(
                endpoint, available, before.schedule.changed(now, settings), before.found);
    states.put(key, after);
    closeUnusedExtensions();
    return after;
  }

  /**
   * Empty if another reconcile is fetching from the same server. It triggers this key when done.
   */
  private Optional<CheckState> check(Key key, ApiService.Spec spec, CheckState state) {
    Running now = requireNonNull(running);
    ExtensionClient extension = extension(state.endpoint, now.hub);
    return extension
        .answer(
            answer -> isFreshEnough(answer, spec, state),
            () -> now.loop.trigger(key, "its Service answered"))
        .map(
            answer -> {
              ApiGroupVersion found =
                  extension
                      .groupVersion(answer, spec.group(), spec.version())
                      .orLastGood(state.found);
              logStalenessChange(state.found.flatMap(ApiGroupVersion::doubt).isPresent(), found);
              CheckSchedule next = state.schedule.checked(answer.answered(), settings);
              return new CheckState(state.endpoint, state.available, next, Optional.of(found));
            });
  }

  /** A new APIService may be for an API that its server began to serve after the last answer. */
  private static boolean isFreshEnough(
      RootDocument answer, ApiService.Spec spec, CheckState state) {
    boolean mayPredate = state.found.isEmpty() && answer.lacks(spec.group(), spec.version());
    return answer.asked().compareTo(state.schedule.freshAfter()) > 0
        && !(mayPredate && answer.asked().compareTo(state.schedule.due()) < 0);
  }

  private ExtensionClient extension(ServiceEndpoint endpoint, Cluster hub) {
    synchronized (extensions) {
      return extensions.computeIfAbsent(
          endpoint,
          absent ->
              new ExtensionClient(
                  () -> hub.discoverAt(endpoint.access(settings)),
                  settings.timeLimit(),
                  sinceStart::elapsed));
    }
  }

  private void closeUnusedExtensions() {
    List<ExtensionClient> unused;
    synchronized (extensions) {
      Set<ServiceEndpoint> used =
          states.values().stream().map(CheckState::endpoint).collect(Collectors.toSet());
      unused =
          List.copyOf(Maps.filterKeys(extensions, endpoint -> !used.contains(endpoint)).values());
      extensions.keySet().retainAll(used);
    }
    unused.forEach(ExtensionClient::close);
  }

  private static void logStalenessChange(boolean wasStale, ApiGroupVersion found) {
    if (!wasStale) {
      found.doubt().ifPresent(why -> log.warn("{} is stale: {}", found.apiVersion(), why));
    } else if (found.doubt().isEmpty()) {
      log.info("{} is current again", found.apiVersion());
    }
  }

  private record Running(Cluster hub, Loop loop, Cache<ApiService> apiServices) {}

  /** One APIService, changed only by its own reconciles. */
  private record CheckState(
      ServiceEndpoint endpoint,
      boolean available,
      CheckSchedule schedule,
      Optional<ApiGroupVersion> found) {}
}
