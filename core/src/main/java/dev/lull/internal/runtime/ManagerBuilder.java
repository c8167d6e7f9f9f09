package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.access.ClusterAccess;
import dev.lull.internal.connection.Replacements;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.spi.Backend;
import dev.lull.spi.Connection;
import dev.lull.spi.Timings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@link Manager#builder} finds through {@code ServiceLoader}. */
public final class ManagerBuilder extends Manager.Builder {
  private final List<Controller<?>> controllers = new ArrayList<>();
  // Cached for rbacRules(): declaring again would replace a running controller's Declared fields.
  private final IdentityHashMap<Controller<?>, Declarations<?>> declared = new IdentityHashMap<>();
  private final Map<Timing, Duration> timings = new EnumMap<>(Timing.class);
  private Function<ClusterAccess, Backend> backend = cluster -> Backends.pick("", cluster);
  private Replacements replacements = Replacements.NONE;
  private ClusterAccess access = ClusterAccess.standard();
  private Namespaces namespaces = Namespaces.ALL;
  private @Nullable Key lease;
  private boolean sharded;
  private String identity = requireNonNullElse(System.getenv("HOSTNAME"), "lull");
  private String fieldManager = "";
  private MeterRegistry meters = new CompositeMeterRegistry();
  private InstantSource clock = InstantSource.system();
  private int workers = 4;
  private double requestsPerSecond = 200;

  @Override
  public ManagerBuilder add(Controller<?> controller) {
    controllers.add(controller);
    return this;
  }

  @Override
  public ManagerBuilder backend(String name) {
    backend = cluster -> Backends.pick(name, cluster);
    return this;
  }

  @Override
  public ManagerBuilder backend(Backend chosen) {
    backend = cluster -> chosen;
    return this;
  }

  @Override
  public <S> ManagerBuilder replace(Class<S> service, BiFunction<Connection, S, S> replacement) {
    replacements = replacements.and(service, replacement);
    return this;
  }

  @Override
  public ManagerBuilder access(ClusterAccess cluster) {
    access = cluster;
    return this;
  }

  @Override
  public ManagerBuilder namespaces(Collection<String> names) {
    namespaces = Namespaces.of(names);
    return this;
  }

  @Override
  public ManagerBuilder leaderElection(String namespace, String name) {
    lease = Key.of(namespace, name);
    sharded = false;
    return this;
  }

  @Override
  public ManagerBuilder sharding(String namespace, String name) {
    checkArgument(
        name.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
        "'%s' cannot name a group of shards. Use up to 63 lower-case letters, digits and hyphens",
        name);
    lease = Key.of(namespace, name);
    sharded = true;
    return this;
  }

  @Override
  public ManagerBuilder identity(String name) {
    identity = name;
    return this;
  }

  @Override
  public ManagerBuilder fieldManager(String name) {
    fieldManager = ControllerNames.checked("field manager", name);
    return this;
  }

  @Override
  public ManagerBuilder meters(MeterRegistry registry) {
    meters = registry;
    return this;
  }

  @Override
  public ManagerBuilder clock(InstantSource source) {
    clock = source;
    return this;
  }

  @Override
  public ManagerBuilder workers(int count) {
    checkArgument(count > 0, "The number of workers must be at least 1, not %s", count);
    workers = count;
    return this;
  }

  @Override
  public ManagerBuilder requestsPerSecond(double rate) {
    checkArgument(rate > 0, "The request rate must be above 0, not %s", rate);
    requestsPerSecond = rate;
    return this;
  }

  @Override
  public ManagerBuilder timing(Timing timing, Duration value) {
    checkArgument(
        !value.isNegative()
            && (!value.isZero() || timing == Timing.RESYNC || timing == Timing.SHUTDOWN_GRACE),
        "%s must be above zero, not %s",
        timing,
        value);
    timings.put(timing, value);
    return this;
  }

  @Override
  public List<RbacRule> rbacRules() {
    List<RbacRule> rules = new ArrayList<>();
    declarations().forEach(each -> rules.addAll(each.permissions().rules(namespaces)));
    if (lease != null) {
      String[] verbs =
          sharded
              ? new String[] {"get", "list", "create", "update", "delete"}
              : new String[] {"get", "create", "update"};
      rules.add(RbacRule.of("coordination.k8s.io", "leases", verbs).inNamespace(lease.namespace()));
    }
    return RbacRule.merged(rules);
  }

  @Override
  public Manager start() {
    ManagerSettings settings =
        new ManagerSettings(
            backend.apply(access),
            replacements,
            access,
            namespaces,
            lease,
            sharded,
            identity,
            fieldManager,
            meters,
            clock,
            workers,
            requestsPerSecond,
            new Timings(timings));
    declared.clear();
    return RunningManager.start(settings, declarations());
  }

  /** What a builder has been told so far, for Lull's other modules. */
  public static Summary summaryOf(Manager.Builder builder) {
    ManagerBuilder told = (ManagerBuilder) builder;
    return new Summary(
        told.controllers.stream().<Class<?>>map(Controller::controllerClass).toList(),
        Optional.of(told.namespaces).filter(Namespaces::limited).map(Namespaces::names),
        Optional.ofNullable(told.lease),
        new Timings(told.timings));
  }

  /**
   * The settings on which an install depends.
   *
   * @param namespaces empty for all
   */
  public record Summary(
      List<Class<?>> controllers,
      Optional<Set<String>> namespaces,
      Optional<Key> lease,
      Timings timings) {}

  private List<Declarations<?>> declarations() {
    return controllers.stream()
        .<Declarations<?>>map(each -> declared.computeIfAbsent(each, Declarations::of))
        .toList();
  }
}
