package dev.lull.agent.command;

import static dev.lull.agent.testing.Cli.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.run.Agent;
import dev.lull.agent.testing.Cli;
import dev.lull.agent.testing.TypedYaml;
import dev.lull.model.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What the command line does before it needs a cluster. */
class CommandsTest {
  private final Cli lull =
      Cli.with().variables(Map.of("LULL_KUBECONFIG", "absent.yaml", "LULL_HTTP", "127.0.0.1:0"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run", "join", "leave", "apply", "plan", "status", "explain", "apis", "crds", "rbac",
        "version"
      })
  void eachCommandHasHelpWithAnExampleAndIsInTheManual(String command) throws IOException {
    assertThat(lull.run("--help").output()).contains("\n  " + command + " ");
    assertThat(lull.run(command, "--help").output())
        .containsPattern("Examples?:\n  lull " + command)
        .isEqualTo(lull.run("help", command).output());
    assertThat(Files.readString(Path.of("../docs/commands.md"))).contains("\n## " + command + "\n");
  }

  @Test
  void aMembersAgentIsGivenItsSecretsAndLeaseAndEveryKindThatAPlacementMayHold() {
    assertThat(lull.run("rbac", "--controllers", "member").output())
        .containsSubsequence("kind: ClusterRole", "'*'", "kind: Role", "secrets", "leases")
        .doesNotContain("fleet.lull.dev");
  }

  @Test
  void theVersionIsAlsoAFlag() {
    assertThat(lull.run("--version").output()).isEqualTo(lull.run("version").output());
  }

  @Test
  void outputThatCannotBeWrittenIsAFailure() throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();

    assertFails(lull.runInto(closed, "version"), Exit.FAILED, "could not be written");
  }

  @Test
  void noArgumentsGiveTheUsage() {
    assertThat(lull.run().code()).isEqualTo(Exit.USAGE.code());
    assertThat(lull.run().err()).startsWith("Usage:");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          rnu | There is no command 'rnu'
          help rnu | 'rnu'
          --backend okhttp run | --backend must be one of
          --workers=2 --backend official run --backend okhttp | not 'okhttp'
          --context run rollout undo a --to-revision 0 | numbered from 1
          --backend=official rollout --context undo undo a --to-revision 0 | numbered from 1
          rollout --wait undo a | The command must come before --wait
          rollout --context a histroy b | There is no command 'histroy'
          -nshop status a/b/c | neither NAME nor NAMESPACE/NAME
          --wait apply shop -f a | The command must come before --wait
          --shard run | The command must come before --shard
          run --wrokers 2 | '--wrokers'
          run --workers | --workers
          status --namespace shop | Unknown option: '--namespace'
          run --denied-kinds --leader-elect | --denied-kinds
          run --workers many | --workers must be a whole number
          run --backend okhttp | --backend must be one of official, fabric8, not 'okhttp'
          run --config absent.yaml | absent.yaml does not exist
          run --controllers , | at least one controller
          run --shard --leader-elect=false | leave out --leader-elect=false
          run --shard --controllers discovery | --shard divides writes
          run --node a | --node needs identity
          run --node a --controllers identity | needs --identity-listen
          run --node a --controllers identity,fleet | fleet cannot be among
          run --controllers member,fleet | must be alone
          run --controllers member --shard | for the hub's agent
          run --lease-duration 5s | --lease-renew-deadline
          run --hub-id a/b | hub id 'a/b'
          join east | --member-kubeconfig
          join east --member-kubeconfig a --timeout 5 | a duration such as 30s
          join east --pull | --print-manifests
          join east --print-manifests | need --pull
          join east --member-kubeconfig a --hub-server https://a | need --pull
          join east --pull --print-manifests --member-proxy none | --hub-proxy
          join east --pull --print-manifests --member-kubeconfig a | leave out --member-kubeconfig
          join east --pull --print-manifests --image $a | --image must be like
          leave east --force --objects delete | cannot delete
          plan -f absent.yaml | absent.yaml does not exist
          plan -f - | no placement or override
          status rp/web | needs -n
          status a/b/c | neither NAME nor NAMESPACE/NAME
          explain web | KIND/NAME
          crds -o xml | 'xml'
          """)
  void aMistakeIsOneLine(String arguments, String message) {
    assertFails(lull.run((Object[]) arguments.split(" ", -1)), Exit.USAGE, message);
  }

  @Test
  void aBadVariableIsNamed() {
    assertFails(
        lull.variables(Map.of("LULL_CONTROLLERS", "dns\033[2J\n")).run("rbac"),
        Exit.USAGE,
        "LULL_CONTROLLERS must be",
        "'dns [2J'");
  }

  @Test
  void crdsAreTheSameInBothForms() {
    assertThat(documents("crds")).hasSize(20).hasToString(Agent.crds().toString());
    assertThat(Json.MAPPER.readTree(lull.run("crds", "-o", "json").output()).path("items").values())
        .containsExactlyElementsOf(documents("crds"));
  }

  @Test
  void rbacFollowsTheChosenControllers() {
    assertThat(documents("rbac").toString())
        .contains("memberclusters/status", "leases")
        .doesNotContain("identities");
    assertThat(documents("rbac", "--controllers=identity").toString()).contains("leases");
    assertThat(documents("rbac", "--controllers=identity", "--leader-elect=false").toString())
        .doesNotContain("leases");
    assertThat(documents("rbac", "--controllers", "discovery").toString())
        .contains("apiservices")
        .doesNotContain("leases", "secrets", "*");
    assertThat(
            documents(
                "rbac",
                "--controllers",
                "discovery",
                "--controllers",
                "identity",
                "--identity-namespaces",
                "shop"))
        .anyMatch(role -> role.toString().contains("apiservices"))
        .filteredOn(role -> role.toString().contains("serviceaccounts/token"))
        .map(role -> role.at("/metadata/namespace").asString())
        .containsExactly("shop");
  }

  private List<JsonNode> documents(Object... arguments) {
    return TypedYaml.documents(lull.run(arguments).output());
  }
}
