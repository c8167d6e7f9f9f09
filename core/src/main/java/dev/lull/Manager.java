package dev.lull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.access.ClusterAccess;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import dev.lull.spi.Backend;
import dev.lull.spi.Connection;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.BiFunction;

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
    // Looked up, so that this package does not depend on the runtime, which depends on it.
    return ServiceLoader.load(Builder.class, Builder.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException("The META-INF/services of lull-core are missing"));
  }

  /** The manager's own cluster, with no declaration to limit it. */
  Cluster cluster();

  /**
   * Replaces the {@link Builder#namespaces namespaces}, without waiting. A new one is reconciled
   * once its caches have synced. In one that is left out, running reconciles finish, no other
   * starts, and the objects stay as they are, with their finalizers.
   *
   * @throws IllegalStateException if the manager was started for all namespaces
   */
  void namespaces(Collection<String> names);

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

  /**
   * Starts no more reconciles, gives the running ones {@link Timing#SHUTDOWN_GRACE} to finish with
   * the Lease held, then stops everything and waits for it. May be called again, and from any
   * thread.
   */
  @Override
  void close();

  /** Collects a manager's settings. Only Lull extends it. */
  abstract class Builder {
    /** Use {@link Manager#builder}. */
    protected Builder() {}

    /** Adds a controller. */
    @CanIgnoreReturnValue
    public abstract Builder add(Controller<?> controller);

    /** Picks {@code official} or {@code fabric8}. Needed only if both are on the classpath. */
    @CanIgnoreReturnValue
    public abstract Builder backend(String name);

    /** Uses this backend, which need not be registered with {@code ServiceLoader}. */
    @CanIgnoreReturnValue
    public abstract Builder backend(Backend backend);

    /**
     * Replaces one of the backend's four services, in every cluster.
     *
     * @param service {@code Discovery}, {@code Informers}, {@code WorkQueues} or {@code
     *     StatusPatcher}
     * @param replacement is given the cluster and the service so far, which it may wrap or ignore
     */
    @CanIgnoreReturnValue
    public abstract <S> Builder replace(Class<S> service, BiFunction<Connection, S, S> replacement);

    /** Sets the manager's own cluster. The default is {@link ClusterAccess#standard()}. */
    @CanIgnoreReturnValue
    public abstract Builder access(ClusterAccess cluster);

    /** Uses the application's {@code ApiClient} or {@code KubernetesClient}, and leaves it open. */
    @CanIgnoreReturnValue
    public Builder client(Object client) {
      return access(new ClusterAccess.ExistingClient(client));
    }

    /**
     * Limits the controllers' caches, writes and RBAC rules in the manager's own cluster to these
     * namespaces. Cluster-scoped kinds, and sources with a namespace of their own, are exempt. An
     * empty collection means none; the default is all.
     */
    @CanIgnoreReturnValue
    public abstract Builder namespaces(Collection<String> names);

    /** Reconciles and writes only while holding this Lease. Needed to run several replicas. */
    @CanIgnoreReturnValue
    public abstract Builder leaderElection(String namespace, String name);

    /**
     * In place of {@link #leaderElection}, divides the keys among the replicas that give the same
     * name. Each keeps a Lease of its own in that namespace. Together they hold the Lease of that
     * name, so they and a leader never write at once.
     */
    @CanIgnoreReturnValue
    public abstract Builder sharding(String namespace, String name);

    /**
     * Names this replica in the Lease. A random suffix is added. The default is {@code $HOSTNAME}.
     */
    @CanIgnoreReturnValue
    public abstract Builder identity(String name);

    /** Uses one field manager for all controllers, in place of their names. */
    @CanIgnoreReturnValue
    public abstract Builder fieldManager(String name);

    /** Publishes metrics here. By default they are not kept. */
    @CanIgnoreReturnValue
    public abstract Builder meters(MeterRegistry registry);

    /**
     * Sets the time of day for {@link Cluster#clock}, conditions, Events and explanations. Delays
     * and time limits run on the JVM's monotonic clock regardless. The default is the system's.
     */
    @CanIgnoreReturnValue
    public abstract Builder clock(InstantSource source);

    /** Sets how many objects each controller reconciles at once. The default is 4. */
    @CanIgnoreReturnValue
    public abstract Builder workers(int count);

    /**
     * Limits requests to each cluster, with bursts of twice the rate. The Lease is exempt. The
     * default is 200.
     */
    @CanIgnoreReturnValue
    public abstract Builder requestsPerSecond(double rate);

    /** Changes a wait or time limit. */
    @CanIgnoreReturnValue
    public abstract Builder timing(Timing timing, Duration value);

    /** The least rights that these controllers and the Lease need. Contacts no cluster. */
    public abstract List<RbacRule> rbacRules();

    /**
     * Starts the manager, without waiting for the cluster.
     *
     * @throws IllegalArgumentException if the backend, kubeconfig or a declaration is unusable
     */
    public abstract Manager start();
  }
}
