package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The settings of a Spring Boot or Quarkus application, as its Pod will see them. It refuses one
 * whose value depends on more than the application's own files and the Deployment's variables.
 */
final class ApplicationProperties {
  private static final Pattern FILE =
      Pattern.compile("application(?:-(.+))?\\.(?:properties|ya?ml)");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:{}]+)(?::([^{}]*))?}");
  private static final Pattern QUARKUS_PROFILE = Pattern.compile("%([^.]+)\\.(.+)");
  private static final Pattern ACTIVATES = Pattern.compile("springprofiles.*|quarkusprofile");
  private static final Set<String> FOR_DEVELOPMENT = Set.of("dev", "test", "local");

  /** A value in a file. The profile is empty if it always holds. */
  private record Entry(String profile, String key, String value) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, String> env = new HashMap<>();

  ApplicationProperties(Path classes, Map<String, String> variables) throws IOException {
    variables.forEach((name, value) -> env.put(relaxed(name), value));
    for (Path folder : List.of(classes, classes.resolve("config"))) {
      try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
        for (Path file : files.sorted().toList()) {
          Matcher name = FILE.matcher(file.getFileName().toString());
          if (name.matches()) {
            read(file, name.group(1) == null ? "" : name.group(1));
          }
        }
      }
    }
  }

  /** The value, unless it is absent or empty. */
  Optional<String> get(String key) {
    return Optional.ofNullable(env.get(relaxed(key)))
        .or(() -> inFiles(key))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  /** The variable that overrides a property, in either framework. */
  static String variable(String key) {
    return key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }

  private Optional<String> inFiles(String key) {
    List<Entry> found =
        entries.stream()
            .filter(entry -> entry.key.equals(relaxed(key)))
            .filter(entry -> mayBeDeployed(entry.profile))
            .toList();
    Set<String> values =
        found.stream().map(Entry::value).collect(Collectors.toCollection(TreeSet::new));
    check(
        found.isEmpty()
            || (values.size() == 1 && found.stream().anyMatch(it -> it.profile.isEmpty())),
        "%s depends on a profile or on the order of files; it may be %s. State the deployed value"
            + " as <%s> in <env>",
        key,
        values,
        variable(key));
    return values.stream().findFirst().map(value -> expand(key, value));
  }

  private boolean mayBeDeployed(String profile) {
    Stream<Entry> variables =
        env.entrySet().stream().map(it -> new Entry("", it.getKey(), it.getValue()));
    return !FOR_DEVELOPMENT.contains(profile)
        || Stream.concat(variables, entries.stream())
            .anyMatch(it -> ACTIVATES.matcher(it.key).matches() && it.value.contains(profile));
  }

  private String expand(String key, String value) {
    String expanded =
        PLACEHOLDER
            .matcher(value)
            .replaceAll(
                match -> {
                  String name = relaxed(match.group(1));
                  boolean inFile = entries.stream().anyMatch(entry -> entry.key.equals(name));
                  String known = env.getOrDefault(name, inFile ? null : match.group(2));
                  return Matcher.quoteReplacement(known == null ? match.group() : known);
                });
    check(
        !expanded.contains("${"),
        "%s is %s, which the build cannot work out. State the deployed value as <%s> in <env>",
        key,
        value,
        variable(key));
    return expanded;
  }

  private void read(Path file, String profile) throws IOException {
    String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    if (file.toString().endsWith(".properties")) {
      for (String document : text.split("(?m)^[#!]---\\s*$", -1)) {
        Properties properties = new Properties();
        properties.load(new StringReader(document));
        Map<String, String> values = new HashMap<>();
        // Sorted, so that a list's items are joined in one order.
        new TreeSet<>(properties.stringPropertyNames())
            .forEach(
                key ->
                    join(values, key.replaceFirst("\\[\\d+]$", ""), properties.getProperty(key)));
        addDocument(values, profile);
      }
    } else {
      for (JsonNode document : Yaml.readAll(text)) {
        Map<String, String> values = new HashMap<>();
        flatten("", document, values);
        addDocument(values, profile);
      }
    }
  }

  private void addDocument(Map<String, String> values, String fileProfile) {
    String profile =
        values.entrySet().stream()
            .filter(it -> it.getKey().startsWith("spring.config.activate."))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(fileProfile);
    values.forEach(
        (key, value) -> {
          Matcher prefixed = QUARKUS_PROFILE.matcher(key);
          entries.add(
              prefixed.matches()
                  ? new Entry(prefixed.group(1), relaxed(prefixed.group(2)), value)
                  : new Entry(profile, relaxed(key), value));
        });
  }

  private static void flatten(String key, JsonNode node, Map<String, String> values) {
    if (node.isObject()) {
      node.forEachEntry((name, it) -> flatten(key.isEmpty() ? name : key + "." + name, it, values));
    } else if (node.isArray()) {
      node.forEach(item -> flatten(key, item, values));
    } else {
      join(values, key, node.asString(""));
    }
  }

  private static void join(Map<String, String> values, String key, String value) {
    values.merge(key, value, (first, second) -> first + "," + second);
  }

  /** Makes {@code a.b-c}, {@code a.bC} and {@code A_B_C} the same. */
  private static String relaxed(String key) {
    return key.toLowerCase(Locale.ROOT).replaceAll("[-._]", "");
  }
}
