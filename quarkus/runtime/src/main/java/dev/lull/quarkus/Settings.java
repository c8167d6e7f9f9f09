package dev.lull.quarkus;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.Manager;
import dev.lull.access.ClusterAccess;
import dev.lull.model.Timing;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns the properties into a builder's settings. */
final class Settings {
  private Settings() {}

  /** A test that names no cluster must not reconcile the one that kubectl happens to point at. */
  static boolean runs(LullConfig config, boolean inTest) {
    return config.enabled().orElse(!inTest || config.kubeconfig().isPresent());
  }

  /**
   * {@code @QuarkusIntegrationTest} starts the packaged application in its production mode. Only
   * the options with which it captures the log give it away, whether or not there is a web server.
   */
  static boolean isIntegrationTest(Properties system) {
    return system.containsKey("quarkus.log.file.path")
        && system.containsKey("quarkus.log.file.enabled")
        // Windows drops the quotes.
        && Stream.of("\"io.quarkus\"", "io.quarkus")
            .anyMatch(
                name ->
                    "INFO".equals(system.getProperty("quarkus.log.category." + name + ".level")));
  }

  static void apply(LullConfig config, Optional<String> podNamespace, Manager.Builder builder) {
    List<Path> files = config.kubeconfig().map(Path::of).stream().toList();
    builder.access(new ClusterAccess.KubeconfigFiles(files, config.context().orElse("")));
    set("backend", config.backend(), builder::backend);
    set(
        "namespaces",
        config.namespaces().map(names -> names.stream().map(String::strip).toList()),
        builder::namespaces);
    set("workers", config.workers(), builder::workers);
    set("requests-per-second", config.requestsPerSecond(), builder::requestsPerSecond);
    set("field-manager", config.fieldManager(), builder::fieldManager);
    config
        .timings()
        .forEach(
            (name, value) ->
                set("timings." + name, Optional.of(value), to -> builder.timing(timing(name), to)));
    elect(config.leaderElection(), podNamespace, builder);
  }

  private static void elect(
      LullConfig.LeaderElection lease, Optional<String> podNamespace, Manager.Builder builder) {
    boolean mentioned =
        Stream.of(lease.name(), lease.namespace(), lease.identity()).anyMatch(Optional::isPresent);
    if (!lease.enabled().orElse(mentioned)) {
      return;
    }
    checkArgument(lease.name().isPresent(), "Set lull.leader-election.name to the name of a Lease");
    Optional<String> where = lease.namespace().or(() -> podNamespace);
    checkArgument(
        where.isPresent(), "Set lull.leader-election.namespace, or the variable POD_NAMESPACE");
    builder.leaderElection(where.orElseThrow(), lease.name().orElseThrow());
    set("leader-election.identity", lease.identity(), builder::identity);
  }

  private static Timing timing(String name) {
    List<String> names =
        Stream.of(Timing.values())
            .map(timing -> timing.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    // An environment variable's underscores arrive as dots.
    String known = name.replace('.', '-');
    checkArgument(names.contains(known), "There is no such timing; choose from %s", names);
    return Timing.valueOf(known.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  /** Passes on a value that is set, and names the property if the builder refuses it. */
  private static <T> void set(String property, Optional<T> value, Consumer<T> setter) {
    try {
      value.ifPresent(setter);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("lull." + property + ": " + e.getMessage(), e);
    }
  }
}
