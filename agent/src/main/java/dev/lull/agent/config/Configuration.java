package dev.lull.agent.config;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.Manager;
import dev.lull.access.ClusterAccess;
import dev.lull.agent.yaml.YamlReader;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.model.Json;
import dev.lull.model.Timing;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The value of every setting: its flag, else its variable, else the file, else its default. */
public final class Configuration {
  /** A value as it was given, and where, for messages. */
  private record Given(String where, JsonNode value, Path folder) {
    static Given typed(String where, String text) {
      return new Given(where, Json.MAPPER.stringNode(text), Path.of(""));
    }
  }

  private final Map<Setting<?>, Given> given = new HashMap<>();
  private final Map<String, String> environment;

  /**
   * Reads the file, if one is named. An empty variable counts as unset, and an unknown one is
   * ignored, since Kubernetes sets {@code LULL_PORT} and others for a Service called lull.
   *
   * @throws IllegalArgumentException if the file cannot be read or has an unknown key
   */
  public Configuration(Map<Setting<?>, String> flags, Map<String, String> environment) {
    this.environment = Maps.filterValues(environment, value -> !value.isEmpty());
    flags.forEach((setting, text) -> given.put(setting, Given.typed(setting.flag(), text)));
    for (Setting<?> setting : Settings.all()) {
      String text = this.environment.get(setting.variable());
      if (text != null) {
        given.putIfAbsent(setting, Given.typed(setting.variable(), text));
      }
    }
    get(Settings.CONFIG).ifPresent(this::addFile);
  }

  /**
   * A setting's value.
   *
   * @throws IllegalArgumentException if it is bad; the message says where it was given
   */
  @CanIgnoreReturnValue
  public <T> T get(Setting<T> setting) {
    Given found = given.getOrDefault(setting, Given.typed(setting.name(), setting.byDefault()));
    try {
      return setting.form().reader().apply(found.value(), found.folder());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(found.where() + " " + e.getMessage(), e);
    }
  }

  /** Whether a flag, a variable or the file gives the setting. */
  public boolean isGiven(Setting<?> setting) {
    return given.containsKey(setting);
  }

  /** This replica's name. */
  public String replicaName() {
    String name = get(Settings.REPLICA_NAME);
    return name.isEmpty() ? environment.getOrDefault("HOSTNAME", "localhost") : name;
  }

  /** A builder of a manager on the hub, with no controller and no Lease yet. */
  public Manager.Builder managerBuilder() {
    return Manager.builder()
        .backend(get(Settings.BACKEND))
        .access(
            new ClusterAccess.KubeconfigFiles(
                get(Settings.KUBECONFIG).stream().toList(), get(Settings.CONTEXT)))
        .fieldManager("lull")
        .timing(Timing.REQUEST_TIMEOUT, get(Settings.REQUEST_TIMEOUT));
  }

  /** The settings of the fleet controllers, which commands share with them. */
  public FleetSettings fleet() {
    FleetSettings.Intervals usual = FleetSettings.Intervals.DEFAULT;
    return new FleetSettings(
        get(Settings.NAMESPACE),
        get(Settings.HUB_ID),
        get(Settings.DENIED_KINDS),
        get(Settings.ALLOWED_KINDS),
        get(Settings.DENIED_NAMESPACES),
        get(Settings.ALLOWED_EXEC),
        new FleetSettings.Limits(
            get(Settings.PLACEMENT_MAX_OBJECTS), (long) get(Settings.PLACEMENT_MAX_MIB) << 20),
        new FleetSettings.Intervals(
            usual.settle(),
            get(Settings.STATUS_INTERVAL),
            get(Settings.CONNECT_DEADLINE),
            usual.retry()));
  }

  private void addFile(Path file) {
    List<JsonNode> documents =
        YamlReader.TEXT.read(file).stream().map(YamlReader.Document::root).toList();
    checkArgument(
        documents.size() <= 1,
        "%s holds %s YAML documents; put all settings in one",
        file,
        documents.size());
    Path folder = file.resolveSibling("");
    for (JsonNode document : documents) {
      checkArgument(document.isObject(), "%s must hold lines such as 'workers: 4'", file);
      document.forEachEntry(
          (key, value) -> {
            Setting<?> setting = settingOf(file, key);
            if (!value.isNull()) {
              given.putIfAbsent(setting, new Given(file + ": " + key, value, folder));
            }
          });
    }
  }

  private static Setting<?> settingOf(Path file, String key) {
    Setting<?> nearest =
        Collections.max(Settings.all(), Comparator.comparing(each -> likeness(key, each.name())));
    checkArgument(
        nearest.name().equals(key),
        "%s: there is no setting '%s'; %s",
        file,
        key,
        likeness(key, nearest.name()) >= 0.5
            ? "did you mean '" + nearest.name() + "'?"
            : "'run --help' lists them");
    checkArgument(
        !nearest.equals(Settings.CONFIG), "%s cannot name another file of settings", file);
    return nearest;
  }

  /** The share of two words that their common beginning and end make up; most if they are equal. */
  private static double likeness(String typed, String name) {
    String lower = Ascii.toLowerCase(typed);
    int common =
        Strings.commonPrefix(lower, name).length() + Strings.commonSuffix(lower, name).length();
    return (double) common / Math.max(lower.length(), name.length());
  }
}
