package dev.lull.agent.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lull.model.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiServerTest {
  private Path kubeconfig;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("ca.pem"), "PEM");
    kubeconfig =
        Files.writeString(
            folder.resolve("config"),
            """
            current-context: east
            contexts:
            - {name: east, context: {cluster: east, user: admin}}
            - {name: lax, context: {cluster: lax}}
            - {name: far, context: {cluster: far}}
            clusters:
            - {name: far, cluster: {server: "https://far", proxy-url: "http://me:secret@mine"}}
            - {name: lax, cluster: {server: "https://lax", insecure-skip-tls-verify: true}}
            - {name: east, cluster: {server: "https://east", certificate-authority: ca.pem}}
            users: [{name: admin, user: {token: hunter2}}]
            """);
  }

  @Test
  void theStoredKubeconfigNeedsNoFileAndHoldsOnlyTheNewToken() throws IOException {
    String stored = ApiServer.read(kubeconfig, "", "https://inside", "").kubeconfig("new");

    assertThat(stored)
        .contains("https://inside", "\"certificate-authority-data\":\"UEVN\"")
        .doesNotContain("hunter2", "ca.pem");
    assertThat(Json.object(stored).at("/users/0/user/token").asString()).isEqualTo("new");
  }

  @Test
  void aTokenIsTriedAtTheAddressThatThisMachineReaches() throws IOException {
    ApiServer server = ApiServer.read(kubeconfig, "", "https://inside", "");

    assertThat(server.fromHere().kubeconfig("old"))
        .isEqualTo(ApiServer.read(kubeconfig, "", "", "").kubeconfig("old"));
    assertThat(server.address()).isEqualTo("https://inside");
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', http://mine https://far",
    "'', none, ''",
    "'', http://theirs, http://theirs https://far",
    "https://inside, '', ''",
    "https://inside, socks5://theirs, socks5://theirs https://inside"
  })
  void theAgentTakesTheKubeconfigsProxyUnlessItIsGivenAnotherRoute(
      String address, String proxy, String route) throws IOException {
    ApiServer server = ApiServer.read(kubeconfig, "far", address, proxy);

    assertThat(server.proxyRoute().orElse("")).isEqualTo(route);
    assertThat(server.kubeconfig("new").contains("secret")).isEqualTo(route.contains("mine"));
    assertThat(server.fromHere().kubeconfig("old"))
        .contains("https://far", "http://me:secret@mine");
    assertThat(server.toString()).doesNotContain("secret");
  }

  @Test
  void theHubIsFoundInMergedKubeconfigsAsKubectlFindsIt(@TempDir Path folder) throws IOException {
    Path first = Files.writeString(folder.resolve("first"), "current-context: far");
    String listed =
        String.join(File.pathSeparator, first.toString(), "absent", kubeconfig.toString());
    Map<String, String> environment = Map.of("KUBECONFIG", listed);

    assertThat(ApiServer.ofHub(Optional.empty(), environment, "", "", "none").address())
        .isEqualTo("https://far");
    assertThat(ApiServer.ofHub(Optional.empty(), environment, "east", "", "").kubeconfig("new"))
        .contains("https://east", "UEVN");
  }

  @Test
  void aMemberIsNotGivenTheLoginOfTheAdministratorsProxy() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ApiServer.ofHub(Optional.of(kubeconfig), Map.of(), "far", "", ""))
        .withMessageContaining("--hub-proxy")
        .withMessageNotContaining("secret");
  }

  @Test
  void aServerThatCannotBeVerifiedIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ApiServer.read(kubeconfig, "lax", "", ""))
        .withMessageContaining("insecure-skip-tls-verify");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ApiServer.read(kubeconfig, "", "http://east", ""))
        .withMessageContaining("must be https");
  }
}
