package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import dev.lull.maven.PropertyFiles.Entry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The settings of a Spring Boot or Quarkus application, as its Pod will see them. It refuses one
 * whose value depends on more than the application's own files and the variables in {@code <env>}.
 */
final class ApplicationProperties {
  static final Set<String> FOR_DEVELOPMENT = Set.of("dev", "test", "local");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:{}]+)(?::([^{}]*))?}");
  private static final Pattern ACTIVATES =
      Pattern.compile("SPRING_PROFILES.*|QUARKUS_PROFILE|(QUARKUS|MP|SMALLRYE)_CONFIG_PROFILE.*");

  private final Framework framework;
  private final List<Entry> entries;
  private final Map<String, String> env;
  private final Patches patches;

  ApplicationProperties(
      Framework framework, List<Entry> entries, Map<String, String> env, Patches patches) {
    this.framework = framework;
    this.entries = entries;
    this.env = new TreeMap<>(env);
    this.patches = patches;
  }

  /** The value, unless it is absent or empty. */
  Optional<String> get(String key) {
    return inEnv(key)
        .or(() -> inFiles(key))
        .map(value -> expand(key, value).strip())
        .filter(value -> !value.isEmpty());
  }

  /** A value that Quarkus fixes at build time. A variable can only say which file's value holds. */
  Optional<String> built(String key) {
    check(
        inEnv(key).stream()
            .allMatch(value -> entriesOf(key).anyMatch(it -> it.value().equals(value))),
        "Quarkus fixes %s at build time. Set it in application.properties, not in <env>",
        key);
    return get(key);
  }

  Optional<Boolean> flag(String key) {
    return get(key).map(value -> framework.flag(key, value));
  }

  /** Whether anything below this key may be set. */
  boolean hasAnyBelow(String key) {
    return deployable().anyMatch(it -> canonical(it.key()).startsWith(canonical(key) + "."))
        || variables().anyMatch(name -> variable(name).startsWith(variable(key) + "_"));
  }

  /** Refuses a {@code lull} property or variable that the application would not take. */
  void checkNames(List<String> known) {
    for (Entry entry : deployable().toList()) {
      String key = canonical(entry.key());
      check(
          !key.startsWith("lull.") || known.stream().anyMatch(it -> canonical(it).equals(key)),
          "There is no property %s. Choose from %s",
          entry.key(),
          known);
    }
    for (String name : variables().toList()) {
      check(
          !variable(name).equals("SPRING_APPLICATION_JSON"),
          "The build does not read %s. Give each of its properties a variable in <env>",
          name);
      check(
          !variable(name).matches("(_.+_)?LULL_.*")
              || known.stream().anyMatch(it -> sets(name, it)),
          "The variable %s names no property. Choose from %s",
          name,
          known.stream().map(ApplicationProperties::variable).toList());
    }
  }

  /** The variable that overrides a property, in either framework. */
  static String variable(String key) {
    return key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }

  private Stream<String> variables() {
    return Stream.concat(env.keySet().stream(), patches.variables().stream());
  }

  private Optional<String> inEnv(String key) {
    Stream<String> options =
        env.entrySet().stream()
            .filter(it -> it.getKey().matches(Patches.JAVA_OPTIONS))
            .map(Map.Entry::getValue);
    check(
        Stream.concat(options, patches.options().stream())
            .map(this::canonical)
            .noneMatch(
                it ->
                    it.matches("(?s).*(-[-D]|^d?|\\sd?)" + Pattern.quote(canonical(key)) + "=.*")),
        "%s is set on the command line, which the build does not follow. Set <%s> in <env> instead",
        key,
        variable(key));
    for (String name : patches.variables()) {
      check(
          !sets(name, key) || env.containsKey(name),
          "A patch sets the variable %s, on which the manifests depend. Set it in <env> instead",
          name);
    }
    return env.entrySet().stream()
        .filter(it -> sets(it.getKey(), key))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private Optional<String> inFiles(String key) {
    List<Entry> all = entriesOf(key).filter(it -> mayBeDeployed(it.profile())).toList();
    List<Entry> found = all.stream().filter(it -> !isOverridden(it, all)).toList();
    Set<String> values =
        found.stream().map(Entry::value).collect(Collectors.toCollection(TreeSet::new));
    check(
        found.isEmpty()
            || (values.size() == 1
                && found.stream().anyMatch(it -> it.profile().isEmpty() || isActive(it.profile()))),
        "%s depends on a profile or on the order of files; it may be %s. State the deployed value"
            + " as <%s> in <env>",
        key,
        values,
        variable(key));
    return values.stream().findFirst();
  }

  private boolean isOverridden(Entry entry, List<Entry> all) {
    return entry.profile().isEmpty()
        && all.stream().anyMatch(it -> isActive(it.profile()) && it.file().equals(entry.file()));
  }

  private Stream<Entry> entriesOf(String key) {
    return entries.stream().filter(it -> canonical(it.key()).equals(canonical(key)));
  }

  private Stream<Entry> deployable() {
    return entries.stream().filter(it -> mayBeDeployed(it.profile()));
  }

  /** A packaged Quarkus application runs in {@code prod} unless it is told otherwise. */
  private boolean isActive(String profile) {
    return framework == Framework.QUARKUS
        && profile.equals("prod")
        && activations().allMatch(profile::equals);
  }

  private boolean mayBeDeployed(String profile) {
    return !FOR_DEVELOPMENT.contains(profile)
        || activations().anyMatch(it -> it.contains(profile) || it.contains("${"));
  }

  /** Each value that may choose a profile. One that is not known holds a placeholder. */
  private Stream<String> activations() {
    return Stream.of(
            entries.stream().map(it -> Map.entry(it.key(), it.value())),
            env.entrySet().stream(),
            patches.variables().stream().map(name -> Map.entry(name, "${" + name + "}")))
        .flatMap(settings -> settings)
        .filter(it -> ACTIVATES.matcher(variable(it.getKey())).matches())
        .map(it -> substitute(it.getValue()));
  }

  private String expand(String key, String value) {
    String expanded = substitute(value);
    check(
        !expanded.contains("${"),
        "%s is %s, which the build cannot work out. State the deployed value as <%s> in <env>",
        key,
        value,
        variable(key));
    return expanded;
  }

  private String substitute(String value) {
    return PLACEHOLDER.matcher(value).replaceAll(it -> Matcher.quoteReplacement(resolve(it)));
  }

  /** The placeholder's value, or the placeholder itself if that is not known. */
  private String resolve(MatchResult placeholder) {
    String name = placeholder.group(1);
    boolean maybeSet = patches.hasEnvFrom() || entriesOf(name).findAny().isPresent();
    return inEnv(name)
        .orElse(
            maybeSet || placeholder.group(2) == null ? placeholder.group() : placeholder.group(2));
  }

  private boolean sets(String name, String key) {
    return variable(name).equals(variable(key)) || variable(name).equals(variable(canonical(key)));
  }

  /** To Spring, {@code a.b-c}, {@code a.bC} and {@code a.b_c} are the same. Quarkus is exact. */
  private String canonical(String key) {
    return framework == Framework.QUARKUS
        ? key
        : key.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
  }
}
