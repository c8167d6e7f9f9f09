package dev.lull.agent.config;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.lull.agent.yaml.YamlReader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.OptionSpec;
import tools.jackson.databind.JsonNode;

/**
 * The file that {@code --config} names.
 *
 * @param values by flag, each as it would be typed after that flag
 */
record SettingsFile(Path path, Map<String, String> values) {
  /** Throws an {@link IllegalArgumentException} unless each key names one of the options. */
  static SettingsFile read(Path file, List<OptionSpec> options) {
    List<YamlReader.Document> documents = YamlReader.TEXT.read(file);
    checkArgument(
        documents.size() <= 1,
        "%s holds %s YAML documents; put all settings in one",
        file,
        documents.size());
    Map<String, String> values = new HashMap<>();
    for (YamlReader.Document document : documents) {
      checkArgument(document.root().isObject(), "%s must hold lines such as 'workers: 4'", file);
      for (Map.Entry<String, JsonNode> entry : document.root().properties()) {
        OptionSpec option = optionOf(file, entry.getKey(), options);
        if (!entry.getValue().isNull()) {
          values.put(option.longestName(), asTyped(file, option, entry.getValue()));
        }
      }
    }
    return new SettingsFile(file, values);
  }

  static String keyOf(OptionSpec option) {
    return option.longestName().substring("--".length());
  }

  private static String asTyped(Path file, OptionSpec option, JsonNode value) {
    if (value.isContainer() && option.type() == Configuration.ExecAllowList.class) {
      return value.toString();
    } else if (value.isArray() && option.isMultiValue()) {
      return value
          .valueStream()
          .map(item -> text(file, option, item))
          .collect(Collectors.joining(","));
    }
    String text = text(file, option, value);
    boolean isPath = option.auxiliaryTypes()[0] == Path.class && !text.isEmpty();
    return isPath ? file.resolveSibling(text).toString() : text;
  }

  private static String text(Path file, OptionSpec option, JsonNode value) {
    checkArgument(
        value.isString(),
        "%s: %s must be a plain value, not a list or mapping",
        file,
        keyOf(option));
    return value.asString().strip();
  }

  private static OptionSpec optionOf(Path file, String key, List<OptionSpec> options) {
    OptionSpec nearest =
        Collections.max(options, Comparator.comparing(each -> likeness(key, keyOf(each))));
    checkArgument(
        keyOf(nearest).equals(key),
        "%s: there is no setting '%s'; %s",
        file,
        key,
        likeness(key, keyOf(nearest)) >= 0.5
            ? "did you mean '" + keyOf(nearest) + "'?"
            : "'run --help' lists them");
    checkArgument(!key.equals("config"), "%s cannot name another file of settings", file);
    return nearest;
  }

  /** The share of two words that their common beginning and end make up; most if they are equal. */
  private static double likeness(String typed, String name) {
    String lower = Ascii.toLowerCase(typed);
    int common =
        Strings.commonPrefix(lower, name).length() + Strings.commonSuffix(lower, name).length();
    return (double) common / Math.max(lower.length(), name.length());
  }

  /** Leaves out the values, since a plugin's environment may hold a secret. */
  @Override
  public String toString() {
    return path.toString();
  }
}
