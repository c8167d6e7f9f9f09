package dev.lull.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.testing.Cli;
import dev.lull.agent.testing.Result;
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
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class ConfigurationTest {
  @TempDir Path folder;

  private Path file(String yaml) throws IOException {
    return Files.writeString(folder.resolve("lull.yaml"), yaml);
  }

  private static Configuration parse(Map<String, String> variables, String... flags) {
    CommandSpec command = CommandSpec.create();
    ConfigurationOptions options = new ConfigurationOptions(command, flag -> true, variables);
    CommandLine line =
        new CommandLine(command).setDefaultValueProvider(options).setInterpolateVariables(false);
    line.parseArgs(flags);
    return options.configuration();
  }

  private static Configuration from(Path file) {
    return parse(Map.of(), "--config", file.toString());
  }

  @Test
  void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
    Path file = file("{workers: 1, namespace: file, backend: official, resync: 1m}");

    Configuration configuration =
        parse(
            Map.of(
                "LULL_CONFIG", file.toString(),
                "LULL_WORKERS", "2",
                "LULL_NAMESPACE", "variable",
                "LULL_RESYNC", "",
                "LULL_PORT", "tcp://10.0.0.1:8080"),
            "--workers",
            "3");

    assertThat(configuration.workers).isEqualTo(3);
    assertThat(configuration.namespace).isEqualTo("variable");
    assertThat(configuration.backend).isEqualTo("official");
    assertThat(configuration.resync).isEqualTo(Duration.ofMinutes(1));
  }

  @Test
  void theDefaultsAreTheLibrariesOwn() throws IOException {
    Configuration configuration = from(file("# Nothing is set yet.\nworkers:\n"));

    assertThat(configuration.isGiven("--http")).isFalse();
    assertThat(configuration.kubeconfig).isEmpty();
    assertThat(configuration.leaderElect.on()).isTrue();
    assertThat(configuration.replicaName).isEqualTo("localhost");
    assertThat(configuration.fleet()).isEqualTo(FleetSettings.defaults("lull-system"));
    assertThat(configuration.discoveryInterval).isEqualTo(DiscoverySettings.DEFAULT.interval());
    assertThat(configuration.controllers).containsExactly("fleet");
    assertThat(configuration.http)
        .isEqualTo(new InetSocketAddress(InetAddress.getLoopbackAddress(), 8080));
    assertThat(configuration.resync).isZero();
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

    assertThat(configuration.kubeconfig).contains(folder.resolve("keys/hub.yaml"));
    assertThat(configuration.controllers).containsExactly("fleet", "discovery");
    assertThat(configuration.hubId).isEqualTo("0123");
    assertThat(configuration.namespace).isEqualTo("no");
    assertThat(configuration.leaderElect.on()).isFalse();
    assertThat(configuration.resync).isEqualTo(Duration.ofMinutes(90));
    assertThat(configuration.allowedExec.entries())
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

    Result result =
        Cli.with().run("run", "--kubeconfig", folder.resolve("absent"), "--config", file);

    Cli.assertFails(result, Exit.USAGE, file.toString(), message);
    assertThat(result.err()).doesNotContain("hunter2");
  }

  @Test
  void aStrongerSourceReplacesAListAndMayEmptyAValue() throws IOException {
    Path file =
        file(
            "{denied-kinds: [Secret], allowed-kinds: [Pod], denied-namespaces: [], node: a, hub-id: '${sys:user.name}'}");

    Configuration configuration =
        parse(
            Map.of(
                "LULL_CONTROLLERS",
                " identity, ,discovery ",
                "LULL_HTTP",
                "127.0.0.1:1",
                "HOSTNAME",
                "pod-1"),
            "--denied-kinds",
            "A, B",
            "--denied-kinds=C",
            "--allowed-kinds=",
            "--node",
            "",
            "--leader-elect",
            "no",
            "--config",
            file.toString());

    assertThat(configuration.controllers).containsExactly("identity", "discovery");
    assertThat(configuration.deniedKinds).containsExactly("A", "B", "C");
    assertThat(configuration.allowedKinds).isEmpty();
    assertThat(configuration.deniedNamespaces).isEmpty();
    assertThat(configuration.node).isEmpty();
    assertThat(configuration.leaderElect.on()).isFalse();
    assertThat(configuration.hubId).isEqualTo("${sys:user.name}");
    assertThat(configuration.replicaName).isEqualTo("pod-1");
    assertThat(List.of("--http", "--node", "--hub-id")).allMatch(configuration::isGiven);
    assertThat(
            parse(Map.of("LULL_LEADER_ELECT", "off"), "--leader-elect", "--workers=1")
                .leaderElect
                .on())
        .isTrue();
  }

  @Test
  void aCommandPassesOverWhatItDoesNotUse() {
    assertThat(Cli.with().variables(Map.of("LULL_HTTP", "no address")).run("rbac").code()).isZero();
    assertThat(Cli.with().variables(Map.of("LULL_CONFIG", "absent.yaml")).run("version").code())
        .isZero();
    assertThat(Cli.with().variables(Map.of("LULL_WORKERS", "many")).run("run", "--help").code())
        .isZero();
  }

  @Test
  void theManualHasEverySettingAsItIs() throws IOException {
    List<String> rows =
        CommandSpec.forAnnotatedObject(new Configuration()).options().stream()
            .map(
                option ->
                    "| `%s` | %s | %s | %s |"
                        .formatted(
                            option.longestName(),
                            option.paramLabel().replace("|", ", "),
                            option.defaultValue() == null ? "" : "`" + option.defaultValue() + "`",
                            option.description()[0].replaceAll("[*$~]", "\\\\$0")))
            .toList();

    assertThat(Files.readAllLines(Path.of("../docs/configuration.md")))
        .filteredOn(line -> line.startsWith("| `--"))
        .containsExactlyElementsOf(rows);
  }
}
