package dev.lull.quarkus;

import io.quarkus.runtime.annotations.ConfigPhase;
import io.quarkus.runtime.annotations.ConfigRoot;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code lull.*} properties. The interface is public for Quarkus, and is no API. */
@ConfigMapping(prefix = "lull")
@ConfigRoot(phase = ConfigPhase.RUN_TIME)
public interface LullConfig {
  /** Whether the controllers run. By default they do, but in a test only with a kubeconfig. */
  Optional<Boolean> enabled();

  /** The backend, if the classpath has several. */
  Optional<String> backend();

  /** Path of a kubeconfig. By default KUBECONFIG, ~/.kube/config or the Pod's ServiceAccount. */
  Optional<String> kubeconfig();

  /** The kubeconfig's context, in place of its current one. */
  Optional<String> context();

  /** Whether to use the application's KubernetesClient or ApiClient bean, if it has one. */
  @WithDefault("true")
  boolean useClientBean();

  /** The namespaces to watch. By default all. */
  Optional<List<String>> namespaces();

  /** The Lease that lets several replicas run. */
  LeaderElection leaderElection();

  /** How many objects each controller reconciles at once. By default 4. */
  Optional<Integer> workers();

  /** The limit of requests to each cluster. By default 200. */
  Optional<Double> requestsPerSecond();

  /** One field manager for all controllers, in place of their names. */
  Optional<String> fieldManager();

  /** Waits and time limits, as in {@code lull.timings.reconcile-timeout=1m}. */
  Map<String, Duration> timings();

  /** The Lease. */
  interface LeaderElection {
    /** Whether to elect a leader. By default, if the Lease has a name. */
    Optional<Boolean> enabled();

    /** The Lease's name. */
    Optional<String> name();

    /** The Lease's namespace. By default the variable POD_NAMESPACE. */
    Optional<String> namespace();

    /** This replica's name in the Lease. By default the variable HOSTNAME. */
    Optional<String> identity();
  }
}
