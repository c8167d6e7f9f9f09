package dev.lull.controllers.fleet.member;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.controllers.fleet.Mutations;
import dev.lull.controllers.fleet.config.FleetSettings.AllowedExec;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class KubeconfigAllowListTest {
  private static final String SERVER = "https://127.0.0.1:6443";
  private static final String TOKEN = "hunter2";
  private static final String KUBECONFIG =
      """
      apiVersion: v1
      kind: Config
      preferences: {colors: true}
      current-context: east
      contexts:
      - {name: other, context: {cluster: other, user: other}}
      - {name: east, context: {cluster: east, user: east, namespace: shop}}
      clusters:
      - name: east
        cluster:
          server: https://127.0.0.1:6443
          certificate-authority-data: Q0E=
          insecure-skip-tls-verify: false
          extensions: [{name: tool, extension: {version: 1}}]
      users:
      - {name: other, user: {tokenFile: unused}}
      - name: east
        user:
          token: hunter2
      """;
  private static final String EXEC =
      "exec: {apiVersion: client.authentication.k8s.io/v1, command: login, args: [east], env: [{name: A, value: b}]}";
  private static final AllowedExec ALLOWED =
      new AllowedExec(SERVER, "login", List.of("east"), Map.of("A", "b"));

  private static ObjectNode rebuild(byte[] kubeconfig) throws RefusedException {
    return Json.object(
        KubeconfigAllowList.rebuild(
            kubeconfig,
            List.of(ALLOWED),
            route -> ProxyRoutes.check(Optional.empty(), "east", route)));
  }

  private static ObjectNode rebuild(String kubeconfig) throws RefusedException {
    return rebuild(kubeconfig.getBytes(UTF_8));
  }

  private static void assertRefused(String kubeconfig, String reason, String inMessage) {
    assertThatThrownBy(() -> rebuild(kubeconfig))
        .isInstanceOfSatisfying(
            RefusedException.class, e -> assertThat(e.condition().reason()).isEqualTo(reason))
        .hasMessageContaining(inMessage)
        .hasMessageNotContaining(TOKEN);
  }

  @Test
  void keepsOnlyTheAllowedValuesOfTheCurrentContext() throws RefusedException {
    ObjectNode rebuilt = rebuild(KUBECONFIG);

    assertThat(rebuilt.at("/clusters/0/cluster"))
        .isEqualTo(Json.object().put("server", SERVER).put("certificate-authority-data", "Q0E="));
    assertThat(rebuilt.path("users")).hasSize(1);
    assertThat(rebuilt.at("/users/0/user")).isEqualTo(Json.object().put("token", TOKEN));
  }

  @Test
  void readsAFileHoweverItWasSaved() throws RefusedException {
    ObjectNode clean = rebuild(KUBECONFIG);

    assertThat(rebuild("\uFEFF" + KUBECONFIG.replace("\n", "\r\n"))).isEqualTo(clean);
    assertThat(rebuild("---\n" + KUBECONFIG + "\n# The end\n")).isEqualTo(clean);
    assertThat(rebuild(YAMLMapper.shared().readTree(KUBECONFIG).toPrettyString())).isEqualTo(clean);
    assertThat(rebuild(KUBECONFIG.getBytes(UTF_16))).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cluster | certificate-authority    | ca.pem
          cluster | insecure-skip-tls-verify | true
          cluster | proxy-url                | http://127.0.0.1:1
          user    | tokenFile                | token
          user    | client-certificate       | client.pem
          user    | client-key               | client.key
          user    | auth-provider            | {name: oidc}
          user    | as                       | admin
          user    | as-groups                | [admins]
          user    | password                 | hunter2
          user    | not-invented-yet         | 1
          """)
  void refusesEveryOtherFieldByName(String part, String field, String value) {
    String replaced = part.equals("user") ? "token: " + TOKEN : "insecure-skip-tls-verify: false";

    assertRefused(
        KUBECONFIG.replace(replaced, field + ": " + value),
        "InsecureKubeconfig",
        part + "." + field);
  }

  @Test
  void refusesAServerThatIsNotPlainHttps() {
    assertRefused(KUBECONFIG.replace("https:", "http:"), "InsecureKubeconfig", "https");
    assertRefused(KUBECONFIG.replace("//", "//me:hunter2@"), "InsecureKubeconfig", "password");
  }

  @Test
  void aPluginMustMatchTheConfigurationInEveryPart() throws RefusedException {
    String withPlugin = KUBECONFIG.replace("token: " + TOKEN, EXEC);

    assertThat(rebuild(withPlugin).at("/users/0/user/exec/command").asString()).isEqualTo("login");
    Map.of("login", "other", "[east]", "[east, more]", "value: b", "value: c", "6443", "6444")
        .forEach(
            (part, other) ->
                assertRefused(withPlugin.replace(part, other), "InsecureKubeconfig", "user.exec"));
  }

  @Test
  void saysWhatIsWrongWithoutQuotingTheFile() {
    String bad = "BadKubeconfig";
    assertRefused("", bad, "no YAML mapping");
    assertRefused(Base64.getEncoder().encodeToString(KUBECONFIG.getBytes(UTF_8)), bad, "twice");
    assertRefused(KUBECONFIG.replace(TOKEN, "[" + TOKEN), bad, "see line");
    assertRefused(KUBECONFIG + "    token: again", bad, "see line");
    assertRefused(KUBECONFIG + "---\n" + KUBECONFIG, bad, "one valid YAML document");
    assertRefused(KUBECONFIG.replace("current-context: east", ""), bad, "no current-context");
    assertRefused(KUBECONFIG.replace("user: east", "user: west"), bad, "no user named 'west'");
    assertRefused(KUBECONFIG + "#".repeat(256 << 10), bad, "256 KiB");
    assertRefused("a: " + "[".repeat(100_000), bad, "20 levels");
  }

  @Test
  void anAliasIsRefusedAndNeverExpandedOrMisread() {
    assertRefused(
        "shared: &secret hunter2\n" + KUBECONFIG.replace(TOKEN, "*secret"),
        "BadKubeconfig",
        "alias");
  }

  @ParameterizedTest
  @CsvSource({
    "http://me:hunter2@proxy:3128, http://proxy:3128",
    "https://me:hunter2@proxy/, https://proxy",
    "socks5://[::1]:1080, socks5://[::1]:1080"
  })
  void aProxyIsKeptOnceItsRouteHasBeenCheckedWithoutItsLogin(String url, String checked)
      throws RefusedException {
    List<String> routes = new ArrayList<>();
    String rebuilt =
        KubeconfigAllowList.rebuild(withProxy(url).getBytes(UTF_8), List.of(), routes::add);

    assertThat(routes).containsExactly(checked + " " + SERVER);
    assertThat(Json.object(rebuilt).at("/clusters/0/cluster/proxy-url").asString()).isEqualTo(url);
  }

  @ParameterizedTest
  @CsvSource({
    "me:hunter2@proxy",
    "ftp://me:hunter2@proxy",
    "socks5://me:hunter2@proxy",
    "http://me:hunter2 @proxy",
    "http://hunter2:1#@proxy",
    "http://hunter2:1/@proxy",
    "http://me:hunter2@proxy:99999"
  })
  void anUnusableProxyIsRefusedWithoutItsPassword(String url) {
    assertRefused(withProxy(url), "BadKubeconfig", "cluster.proxy-url");
  }

  private static String withProxy(String url) {
    return KUBECONFIG.replace("insecure-skip-tls-verify: false", "proxy-url: '" + url + "'");
  }

  @Test
  void damagedInputIsRefusedOrHoldsOnlyAllowedFields() {
    List<String> fragments =
        List.of(
            "\n    tokenFile: a\n",
            "\n    proxy-url: a\n",
            "\n    " + EXEC + "\n",
            "&a ",
            "*a ",
            "<<: ",
            "!!binary ",
            "!!int ",
            "!!float ",
            "null",
            ".inf",
            "0x",
            "[",
            "{",
            ": ",
            "? ",
            "- ",
            "\n",
            "\"",
            "\\U",
            "---\n");
    JsonNode tree = YAMLMapper.shared().readTree(KUBECONFIG + "    " + EXEC);
    int accepted = 0;
    for (int seed = 0; seed < 3_000; seed++) {
      Random random = new Random(seed);
      byte[] input =
          seed % 3 == 0
              ? Mutations.of(tree, random).toString().getBytes(UTF_8)
              : Mutations.of(KUBECONFIG.getBytes(UTF_8), fragments, random);
      try {
        ObjectNode rebuilt = rebuild(input);
        accepted++;
        assertThat(rebuilt.at("/clusters/0/cluster").propertyNames())
            .isSubsetOf("server", "certificate-authority-data");
        assertThat(rebuilt.at("/clusters/0/cluster/server").asString()).startsWith("https:");
        assertThat(rebuilt.at("/users/0/user").propertyNames()).isSubsetOf("token", "exec");
        assertThat(rebuilt.at("/users/0/user/exec/command").asString("login")).isEqualTo("login");
      } catch (RefusedException e) {
        assertThat(e.getMessage()).as("seed %s", seed).doesNotContain(TOKEN);
      } catch (RuntimeException e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    assertThat(accepted).isBetween(100, 2_900);
  }
}
