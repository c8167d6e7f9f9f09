package dev.lull;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.access.ClusterAccess;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.spi.Timings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs controllers, and owns every thread, watch and connection that they use.
 *
 * <p>It starts in this order: a first try for the Lease, the declared caches, each controller's
 * {@link Controller#start}, and, while it leads, the workers. It closes workers first and releases
 * the Lease last. It never exits the JVM: one that loses its Lease becomes a standby.
 */
public interface Manager extends AutoCloseable {
  /** A builder with every setting at its default. */
  static Builder builder() {
    return new Builder();
  }

  /** The manager's own cluster, with no declaration to limit it. */
  Cluster cluster();

  /** The state now. Sends nothing. */
  Health health();

  /**
   * Waits until {@link Health#ready}.
   *
   * @throws IllegalStateException if the time passes first, with the reasons
   */
  void awaitReady(Duration limit) throws InterruptedException;

  /**
   * For tests: waits until the manager is ready and leads, and has dealt with every change that has
   * reached it. A requeue after a delay does not count as work; a retry does.
   *
   * @throws IllegalStateException if the time passes first, naming what is busy
   */
  void awaitIdle(Duration limit) throws InterruptedException;

  /** What each controller and loop remembers of a key. The least recently seen are forgotten. */
  List<Explanation> explain(Key key);

  /** Waits until the manager is closed. It is closed when the JVM shuts down, as on SIGTERM. */
  void awaitShutdown() throws InterruptedException;

  /** Stops everything and waits for it. May be called again, and from any thread. */
  @Override
  void close();

  /** Collects a manager's settings. */
  final class Builder {
    private final List<Controller<?>> controllers = new ArrayList<>();
    // Kept, since declaring again would point a running controller's fields at idle caches.
    private final IdentityHashMap<Controller<?>, Declarations<?>> declared =
        new IdentityHashMap<>();
    private final Map<Timing, Duration> timings = new EnumMap<>(Timing.class);
    private String backend = "";
    private ClusterAccess access = ClusterAccess.standard();
    private @Nullable Key lease;
    private String identity = requireNonNullElse(System.getenv("HOSTNAME"), "lull");
    private String fieldManager = "";
    private MeterRegistry meters = new CompositeMeterRegistry();
    private int workers = 4;
    private double requestsPerSecond = 200;

    private Builder() {}

    /** Adds a controller. */
    @CanIgnoreReturnValue
    public Builder add(Controller<?> controller) {
      controllers.add(controller);
      return this;
    }

    /** Picks {@code official} or {@code fabric8}. Needed only if both are on the classpath. */
    @CanIgnoreReturnValue
    public Builder backend(String name) {
      backend = name;
      return this;
    }

    /** Sets the manager's own cluster. The default is {@link ClusterAccess#standard()}. */
    @CanIgnoreReturnValue
    public Builder access(ClusterAccess cluster) {
      access = cluster;
      return this;
    }

    /** Uses the application's {@code ApiClient} or {@code KubernetesClient}, and leaves it open. */
    @CanIgnoreReturnValue
    public Builder client(Object client) {
      return access(new ClusterAccess.ExistingClient(client));
    }

    /** Reconciles and writes only while holding this Lease. Needed to run several replicas. */
    @CanIgnoreReturnValue
    public Builder leaderElection(String namespace, String name) {
      lease = Key.of(namespace, name);
      return this;
    }

    /**
     * Names this replica in the Lease. A random suffix is added. The default is {@code $HOSTNAME}.
     */
    @CanIgnoreReturnValue
    public Builder identity(String name) {
      identity = name;
      return this;
    }

    /** Uses one field manager for all controllers, in place of their names. */
    @CanIgnoreReturnValue
    public Builder fieldManager(String name) {
      fieldManager = Names.checked("field manager", name);
      return this;
    }

    /** Publishes metrics here. By default they are not kept. */
    @CanIgnoreReturnValue
    public Builder meters(MeterRegistry registry) {
      meters = registry;
      return this;
    }

    /** Sets how many objects each controller reconciles at once. The default is 4. */
    @CanIgnoreReturnValue
    public Builder workers(int count) {
      checkArgument(count > 0, "The number of workers must be at least 1, not %s", count);
      workers = count;
      return this;
    }

    /**
     * Limits requests to each cluster, with bursts of twice the rate. The Lease is exempt. The
     * default is 200.
     */
    @CanIgnoreReturnValue
    public Builder requestsPerSecond(double rate) {
      checkArgument(rate > 0, "The request rate must be above 0, not %s", rate);
      requestsPerSecond = rate;
      return this;
    }

    /** Changes a wait or time limit. */
    @CanIgnoreReturnValue
    public Builder timing(Timing timing, Duration value) {
      checkArgument(
          !value.isNegative() && (!value.isZero() || timing == Timing.RESYNC),
          "%s must be above zero, not %s",
          timing,
          value);
      timings.put(timing, value);
      return this;
    }

    /** The least rights that these controllers and the Lease need. Contacts no cluster. */
    public List<RbacRule> rbacRules() {
      List<RbacRule> rules = new ArrayList<>();
      declarations().forEach(each -> rules.addAll(each.rights().rules()));
      if (lease != null) {
        rules.add(
            RbacRule.of("coordination.k8s.io", "leases", "get", "create", "update")
                .inNamespace(lease.namespace()));
      }
      return RbacManifests.merged(rules);
    }

    /**
     * Starts the manager, without waiting for the cluster.
     *
     * @throws IllegalArgumentException if the backend, kubeconfig or a declaration is unusable
     */
    public Manager start() {
      ManagerSettings settings =
          new ManagerSettings(
              backend,
              access,
              lease,
              identity,
              fieldManager,
              meters,
              workers,
              requestsPerSecond,
              new Timings(timings));
      declared.clear();
      return RunningManager.start(settings, declarations());
    }

    private List<Declarations<?>> declarations() {
      return controllers.stream()
          .<Declarations<?>>map(each -> declared.computeIfAbsent(each, Declarations::of))
          .toList();
    }
  }
}
