package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import com.google.common.base.Splitter;
import dev.lull.Manager;
import dev.lull.RbacRule;
import dev.lull.internal.runtime.ManagerBuilder;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes an application whose static method returns a {@link Manager.Builder}. */
final class BuilderApplication {
  private static final Pattern SIMPLE_DURATION = Pattern.compile("([0-9]{1,9})([smh])");

  /** What the Spring Boot starter and the Quarkus extension take. */
  private static final List<String> PROPERTIES =
      Stream.concat(
              Stream.of(
                  "lull.enabled",
                  "lull.backend",
                  "lull.kubeconfig",
                  "lull.context",
                  "lull.use-client-bean",
                  "lull.namespaces",
                  "lull.leader-election.enabled",
                  "lull.leader-election.name",
                  "lull.leader-election.namespace",
                  "lull.leader-election.identity",
                  "lull.workers",
                  "lull.requests-per-second",
                  "lull.field-manager"),
              Stream.of(Timing.values()).map(BuilderApplication::property))
          .toList();

  private BuilderApplication() {}

  /** One that starts this very builder. */
  static Application plain(Manager.Builder builder, Settings settings) {
    if (!settings.watchNamespaces().isEmpty()) {
      List<RbacRule> asBuilt = builder.rbacRules();
      check(
          asBuilt.equals(builder.namespaces(settings.watchNamespaces()).rbacRules()),
          "<watchNamespaces> is %s, but the builder is not limited to them. Pass the variable"
              + " WATCH_NAMESPACES, split at commas, to its namespaces(...)",
          settings.watchNamespaces());
    }
    Optional<Key> lease = new BuilderSettings(builder).lease();
    String namespace =
        settings.namespace().isEmpty()
            ? lease.map(Key::namespace).orElse(settings.name())
            : settings.namespace();
    return new Application(
        settings.name(),
        namespace,
        builder.rbacRules(),
        lease.isPresent(),
        new BuilderSettings(builder).shutdown(),
        null,
        Map.of(),
        0,
        UnaryOperator.identity());
  }

  /**
   * One whose framework makes another builder at run time. This one only lists the controllers, so
   * it is checked against the classes, and given the application's properties.
   */
  static Application in(
      Framework framework, Manager.Builder builder, Settings settings, ProjectClasses classes)
      throws IOException {
    BuilderSettings built = new BuilderSettings(builder);
    List<String> missing =
        classes.controllers().stream()
            .filter(type -> !built.controllers().contains(type))
            .map(Class::getName)
            .filter(name -> !settings.ignoredControllers().contains(name))
            .toList();
    check(
        missing.isEmpty(),
        "%s would have no rights. Add each to the builder that the static method returns, or, if it"
            + " is no bean, to <ignoredControllers>",
        missing);

    List<String> customizers = classes.customizersOfRights();
    check(
        customizers.isEmpty(),
        "A ManagerCustomizer in %s sets namespaces or a Lease, so the build cannot know the rights."
            + " Set the properties lull.namespaces and lull.leader-election.name instead, or, if it does not, give it a class of its own",
        customizers);
    check(
        built.lease().isEmpty(),
        "The application would not use the builder's Lease. Set the property"
            + " lull.leader-election.name in place of calling leaderElection");
    check(
        ManagerBuilder.summaryOf(builder).namespaces().isEmpty(),
        "The application would not use the builder's namespaces. Set the property lull.namespaces,"
            + " or <watchNamespaces>, in place of calling namespaces");

    String namespace = settings.namespace().isEmpty() ? settings.name() : settings.namespace();
    Map<String, String> env =
        settings.watchNamespaces().isEmpty()
            ? Map.of()
            : Map.of(
                ApplicationProperties.variable("lull.namespaces"),
                String.join(",", settings.watchNamespaces()));
    Map<String, String> podEnv = new HashMap<>(settings.environment());
    podEnv.put(Settings.POD_NAMESPACE, namespace);
    podEnv.putAll(env);
    Patches patches = Patches.read(Path.of(settings.patches()));
    ApplicationProperties properties =
        new ApplicationProperties(
            framework,
            PropertyFiles.read(framework, Path.of(settings.classes()), Framework::has),
            podEnv,
            patches);
    properties.checkNames(PROPERTIES);

    properties
        .get("lull.namespaces")
        .map(Splitter.on(',').trimResults()::splitToList)
        .ifPresent(builder::namespaces);
    if (properties.flag("lull.leader-election.enabled").orElse(true)) {
      String where = properties.get("lull.leader-election.namespace").orElse(namespace);
      properties
          .get("lull.leader-election.name")
          .ifPresent(name -> builder.leaderElection(where, name));
    }
    for (Timing timing : List.of(Timing.SHUTDOWN_GRACE, Timing.SHUTDOWN_TIMEOUT)) {
      String key = property(timing);
      properties.get(key).ifPresent(value -> builder.timing(timing, duration(key, value)));
    }
    return new Application(
        settings.name(),
        namespace,
        builder.rbacRules(),
        built.lease().isPresent(),
        built.shutdown(),
        probes(framework, new FrameworkProbes(properties, Framework::has), patches),
        env,
        0,
        UnaryOperator.identity());
  }

  /** Where none can be generated, a patch may bring its own. */
  static Application.@Nullable Http probes(
      Framework framework, FrameworkProbes probes, Patches patches) {
    try {
      return probes.of(framework);
    } catch (BuildFailure e) {
      if (patches.hasOwnProbe()) {
        return null;
      }
      throw e;
    }
  }

  private static String property(Timing timing) {
    return "lull.timings." + timing.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Duration duration(String key, String value) {
    Matcher simple = SIMPLE_DURATION.matcher(value);
    if (value.matches("0|[0-9]{1,9}ms")) {
      return Duration.ofMillis(Long.parseLong(value.replace("ms", "")));
    }
    check(
        simple.matches() || value.matches("(?i)PT[0-9.HMS]+"),
        "%s is '%s'. Write it with a unit, as 30s or 2m",
        key,
        value);
    return Duration.parse(simple.matches() ? "PT" + value : value);
  }
}
