package dev.lull.spring;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.Manager;
import dev.lull.access.ClusterAccess;
import dev.lull.model.Timing;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationStyle;

/**
 * The manager's settings. A text that is empty is not set.
 *
 * @param enabled Whether the controllers run. By default they do, but in a test only if
 *     lull.kubeconfig is set.
 * @param backend The backend, if the classpath has several.
 * @param kubeconfig Path of a kubeconfig. By default KUBECONFIG, else ~/.kube/config, else the
 *     Pod's ServiceAccount.
 * @param context The kubeconfig's context, in place of its current one.
 * @param useClientBean Whether to use the application's KubernetesClient or ApiClient bean, if it
 *     has one.
 * @param namespaces The namespaces to watch. By default all.
 * @param leaderElection The Lease that lets several replicas run.
 * @param workers How many objects each controller reconciles at once. By default 4.
 * @param requestsPerSecond The limit of requests to each cluster. By default 200.
 * @param fieldManager One field manager for all controllers, in place of their names.
 * @param timings Waits and time limits, as in lull.timings.reconcile-timeout=1m.
 */
@ConfigurationProperties(prefix = "lull", ignoreUnknownFields = false)
record LullProperties(
    @Nullable Boolean enabled,
    @DefaultValue("") String backend,
    @DefaultValue("") String kubeconfig,
    @DefaultValue("") String context,
    @DefaultValue("true") boolean useClientBean,
    @DefaultValue List<String> namespaces,
    @DefaultValue LeaderElection leaderElection,
    @Nullable Integer workers,
    @Nullable Double requestsPerSecond,
    @DefaultValue("") String fieldManager,
    // Only for a map of texts does Spring keep a key whole that a variable splits at underscores.
    @DefaultValue Map<String, String> timings) {

  /**
   * The Lease.
   *
   * @param enabled Whether to elect a leader. By default, if the Lease has a name.
   * @param name The Lease's name.
   * @param namespace The Lease's namespace. By default the variable POD_NAMESPACE.
   * @param identity This replica's name in the Lease. By default the variable HOSTNAME.
   */
  record LeaderElection(
      @Nullable Boolean enabled,
      @DefaultValue("") String name,
      @DefaultValue("") String namespace,
      @DefaultValue("") String identity) {

    private void applyTo(Manager.Builder builder, String podNamespace) {
      if (enabled != null ? !enabled : (name + namespace + identity).isEmpty()) {
        return;
      }
      checkArgument(!name.isEmpty(), "Set lull.leader-election.name to the name of a Lease");
      String where = namespace.isEmpty() ? podNamespace : namespace;
      checkArgument(
          !where.isEmpty(), "Set lull.leader-election.namespace, or the variable POD_NAMESPACE");
      builder.leaderElection(where, name);
      set("leader-election.identity", identity, builder::identity);
    }
  }

  /** A test that names no cluster must not reconcile the one that kubectl happens to point at. */
  boolean runs(boolean inTest) {
    return enabled != null ? enabled : !inTest || !kubeconfig.isEmpty();
  }

  boolean namesACluster() {
    return !kubeconfig.isEmpty() || !context.isEmpty();
  }

  void applyTo(Manager.Builder builder, String podNamespace) {
    builder.access(
        new ClusterAccess.KubeconfigFiles(
            kubeconfig.isEmpty() ? List.of() : List.of(Path.of(kubeconfig)), context));
    set("backend", backend, builder::backend);
    set("namespaces", namespaces.isEmpty() ? null : namespaces, builder::namespaces);
    set("workers", workers, builder::workers);
    set("requests-per-second", requestsPerSecond, builder::requestsPerSecond);
    set("field-manager", fieldManager, builder::fieldManager);
    Set<Timing> given = EnumSet.noneOf(Timing.class);
    timings.forEach(
        (name, value) ->
            set(
                "timings." + name,
                value.strip(),
                text -> {
                  // Two sources may spell one timing differently. The one that wins comes first.
                  Timing timing = timing(name);
                  if (given.add(timing)) {
                    builder.timing(timing, DurationStyle.detectAndParse(text));
                  }
                }));
    leaderElection.applyTo(builder, podNamespace);
  }

  private static Timing timing(String name) {
    String letters = name.replaceAll("[-._]", "");
    for (Timing timing : Timing.values()) {
      if (timing.name().replace("_", "").equalsIgnoreCase(letters)) {
        return timing;
      }
    }
    throw new IllegalArgumentException(
        "There is no such timing; choose from "
            + Arrays.toString(Timing.values()).toLowerCase(Locale.ROOT).replace('_', '-'));
  }

  /** Passes on a value that is set, and names the property if the builder refuses it. */
  private static <T> void set(String property, @Nullable T value, Consumer<T> setter) {
    if (value == null || value.equals("")) {
      return;
    }
    try {
      setter.accept(value);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("lull." + property + ": " + e.getMessage(), e);
    }
  }
}
