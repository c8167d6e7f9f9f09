package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the configuration files that a framework finds among an application's classes. */
final class PropertyFiles {
  static final String QUARKUS_YAML = "io.quarkus.config.yaml.runtime.YamlConfigBuilder";
  private static final Pattern FILE =
      Pattern.compile("(application|microprofile-config)(?:-(.+))?(\\.properties|\\.ya?ml)");
  private static final Pattern QUARKUS_PROFILE = Pattern.compile("%([^.]+)\\.(.+)");

  /**
   * A value in a file.
   *
   * @param file for a profile's own file, the one that it overrides
   * @param profile empty if the value always holds
   */
  record Entry(Path file, String profile, String key, String value) {}

  private PropertyFiles() {}

  static List<Entry> read(Framework framework, Path classes, Predicate<String> hasClass)
      throws IOException {
    List<Entry> entries = new ArrayList<>();
    boolean quarkus = framework == Framework.QUARKUS;
    for (String place : List.of("", "config", "META-INF")) {
      for (Path file : list(classes.resolve(place))) {
        Matcher name = FILE.matcher(file.getFileName().toString());
        if (!name.matches()
            || !(place.equals("META-INF")
                ? quarkus && name.group().matches("microprofile.*properties")
                : name.group(1).equals("application"))) {
          continue;
        }
        Path base = file.resolveSibling(name.group(1) + name.group(3));
        String profile = name.group(2) == null ? "" : name.group(2);
        List<Entry> found =
            documents(file).stream()
                .flatMap(values -> entries(quarkus, base, profile, values))
                .toList();
        if (quarkus && found.stream().anyMatch(it -> it.key.matches("(lull|quarkus)\\..*"))) {
          checkQuarkusReads(classes.relativize(file), base, profile, hasClass);
        }
        entries.addAll(found);
      }
    }
    return entries;
  }

  private static void checkQuarkusReads(
      Path file, Path base, String profile, Predicate<String> hasClass) {
    check(
        !file.startsWith("config"),
        "Quarkus does not read %s from the classpath. Move it up, to src/main/resources",
        file);
    check(
        file.toString().endsWith(".properties") || hasClass.test(QUARKUS_YAML),
        "Quarkus would ignore %s. Add quarkus-config-yaml, or use application.properties",
        file);
    check(
        Files.exists(base) || ApplicationProperties.FOR_DEVELOPMENT.contains(profile),
        "Quarkus reads %s only if %s is beside it. Add that file, even an empty one",
        file,
        base.getFileName());
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      return files.sorted().toList();
    }
  }

  private static List<Map<String, String>> documents(Path file) throws IOException {
    String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    List<Map<String, String>> documents = new ArrayList<>();
    if (file.toString().endsWith(".properties")) {
      for (String document : text.split("(?m)^[#!]---\\s*$", -1)) {
        Properties properties = new Properties();
        properties.load(new StringReader(document));
        Map<String, String> values = new TreeMap<>();
        // Sorted, so that a list's items are joined in one order.
        for (String key : new TreeSet<>(properties.stringPropertyNames())) {
          join(values, key.replaceFirst("\\[\\d+]$", ""), properties.getProperty(key));
        }
        documents.add(values);
      }
    } else {
      for (JsonNode document : Yaml.readAll(text)) {
        Map<String, String> values = new TreeMap<>();
        flatten("", document, values);
        documents.add(values);
      }
    }
    return documents;
  }

  private static Stream<Entry> entries(
      boolean quarkus, Path file, String fileProfile, Map<String, String> values) {
    String documentProfile =
        values.entrySet().stream()
            .filter(it -> !quarkus && it.getKey().startsWith("spring.config.activate."))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(fileProfile);
    return values.entrySet().stream()
        .flatMap(
            it -> {
              Matcher prefix = QUARKUS_PROFILE.matcher(it.getKey());
              boolean prefixed = quarkus && prefix.matches();
              String key = prefixed ? prefix.group(2) : it.getKey();
              return Splitter.onPattern("[,|]")
                  .trimResults()
                  .splitToStream(prefixed ? prefix.group(1) : documentProfile)
                  .map(profile -> new Entry(file, profile, key, it.getValue()));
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
}
