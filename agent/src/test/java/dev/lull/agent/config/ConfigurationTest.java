package dev.lull.agent.config;

import static dev.lull.agent.config.Settings.ALLOWED_EXEC;
import static dev.lull.agent.config.Settings.BACKEND;
import static dev.lull.agent.config.Settings.CONFIG;
import static dev.lull.agent.config.Settings.CONTROLLERS;
import static dev.lull.agent.config.Settings.HTTP;
import static dev.lull.agent.config.Settings.HUB_ID;
import static dev.lull.agent.config.Settings.KUBECONFIG;
import static dev.lull.agent.config.Settings.LEADER_ELECT;
import static dev.lull.agent.config.Settings.NAMESPACE;
import static dev.lull.agent.config.Settings.RESYNC;
import static dev.lull.agent.config.Settings.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lull.agent.testing.SavedForm;
import dev.lull.controllers.discovery.DiscoverySettings;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.config.FleetSettings.AllowedExec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ConfigurationTest {
  @TempDir Path folder;

  private Path file(String yaml) throws IOException {
    return Files.writeString(folder.resolve("lull.yaml"), yaml);
  }

  private static Configuration from(Path file) {
    return new Configuration(Map.of(CONFIG, file.toString()), Map.of());
  }

  @Test
  void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
    Path file = file("{workers: 1, namespace: file, backend: official, resync: 1m}");

    Configuration configuration =
        new Configuration(
            Map.of(WORKERS, "3"),
            Map.of(
                "LULL_CONFIG", file.toString(),
                "LULL_WORKERS", "2",
                "LULL_NAMESPACE", "variable",
                "LULL_RESYNC", "",
                "LULL_PORT", "tcp://10.0.0.1:8080"));

    assertThat(configuration.get(WORKERS)).isEqualTo(3);
    assertThat(configuration.get(NAMESPACE)).isEqualTo("variable");
    assertThat(configuration.get(BACKEND)).isEqualTo("official");
    assertThat(configuration.get(RESYNC)).isEqualTo(Duration.ofMinutes(1));
  }

  @Test
  void theDefaultsAreTheLibrariesOwn() throws IOException {
    Configuration configuration = from(file("# Nothing is set yet.\nworkers:\n"));

    Settings.all().forEach(configuration::get);
    assertThat(configuration.fleet()).isEqualTo(FleetSettings.defaults("lull-system"));
    assertThat(configuration.get(Settings.DISCOVERY_INTERVAL))
        .isEqualTo(DiscoverySettings.DEFAULT.interval());
    assertThat(configuration.get(CONTROLLERS)).containsExactly("fleet");
    assertThat(configuration.get(HTTP))
        .isEqualTo(new InetSocketAddress(InetAddress.getLoopbackAddress(), 8080));
    assertThat(configuration.get(RESYNC)).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aFileMeansTheSameHoweverItIsSaved(SavedForm form) throws IOException {
    String yaml =
        """
        kubeconfig: keys/hub.yaml
        controllers:
        - fleet
        - discovery
        hub-id: 0123
        namespace: no
        leader-elect: Off
        resync: 1h30m
        allowed-exec:
        - {server: "https://east", command: login, args: [--port, 8], env: {MODE: on}}
        """;

    Configuration configuration = from(form.write(folder.resolve("lull.yaml"), yaml));

    assertThat(configuration.get(KUBECONFIG)).contains(folder.resolve("keys/hub.yaml"));
    assertThat(configuration.get(CONTROLLERS)).containsExactly("fleet", "discovery");
    assertThat(configuration.get(HUB_ID)).isEqualTo("0123");
    assertThat(configuration.get(NAMESPACE)).isEqualTo("no");
    assertThat(configuration.get(LEADER_ELECT)).isFalse();
    assertThat(configuration.get(RESYNC)).isEqualTo(Duration.ofMinutes(90));
    assertThat(configuration.get(ALLOWED_EXEC))
        .containsExactly(
            new AllowedExec("https://east", "login", List.of("--port", "8"), Map.of("MODE", "on")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          logFormat: json | no setting 'logFormat'; did you mean 'log-format'?
          colour: red | no setting 'colour'; 'run --help' lists them
          config: other.yaml | cannot name another file
          workers=4 | must hold lines such as
          workers: 1\\nworkers: 2 | line 2, document 1, field workers: the key is given twice
          workers: 1\\n---\\nresync: 1m | holds 2 YAML documents
          workers: [1 | not valid YAML
          workers: [1] | workers must be a plain value
          workers: 0 | workers must be a whole number from 1 to 1000, not '0'
          backend: okhttp | backend must be one of official, fabric8, not 'okhttp'
          controllers: fleet, dns | not 'dns'
          resync: 30 | resync must be a duration such as 30s
          lease-retry: 0s | lease-retry must be above zero
          http: 8080 | http must be HOST:PORT
          http: 127.0.0.1:80800 | http must be HOST:PORT
          namespace: Lull_System | lower-case
          leader-elect: maybe | true or false
          allowed-exec: [{command: login, env: {KEY: hunter2}}] | with a server and a command
          """)
  void aMistakeIsNamedWithItsFile(String yaml, String message) throws IOException {
    Path file = file(yaml.replace("\\n", "\n"));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.all().forEach(from(file)::get))
        .withMessageContainingAll(file.toString(), message)
        .withMessageNotContaining("hunter2");
  }

  @Test
  void theManualHasEverySettingAsItIs() throws IOException {
    List<String> rows =
        Settings.all().stream()
            .map(
                setting ->
                    "| `--%s` | %s | %s | %s |"
                        .formatted(
                            setting.name(),
                            setting.form().label().replace("|", ", "),
                            setting.byDefault().isEmpty() ? "" : "`" + setting.byDefault() + "`",
                            setting.help().replaceAll("[*$~]", "\\\\$0")))
            .toList();

    assertThat(Files.readAllLines(Path.of("../docs/configuration.md")))
        .filteredOn(line -> line.startsWith("| `--"))
        .containsExactlyElementsOf(rows);
  }
}
