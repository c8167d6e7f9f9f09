package dev.lull.agent.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemberServerTest {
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
            clusters:
            - {name: lax, cluster: {server: "https://lax", insecure-skip-tls-verify: true}}
            - {name: east, cluster: {server: "https://east", certificate-authority: ca.pem}}
            users: [{name: admin, user: {token: hunter2}}]
            """);
  }

  @Test
  void theStoredKubeconfigNeedsNoFileAndHoldsOnlyTheNewToken() throws IOException {
    String stored = MemberServer.read(kubeconfig, "", "https://inside").kubeconfig("new");

    assertThat(stored)
        .contains("https://inside", "\"certificate-authority-data\":\"UEVN\"")
        .doesNotContain("hunter2", "ca.pem");
    assertThat(MemberServer.tokenOf(stored)).isEqualTo("new");
  }

  @Test
  void aTokenIsTriedAtTheAddressThatThisMachineReaches() throws IOException {
    MemberServer server = MemberServer.read(kubeconfig, "", "https://inside");

    assertThat(server.fromHere().kubeconfig("old"))
        .isEqualTo(MemberServer.read(kubeconfig, "", "").kubeconfig("old"));
    assertThat(server.address()).isEqualTo("https://inside");
  }

  @Test
  void aServerThatCannotBeVerifiedIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MemberServer.read(kubeconfig, "lax", ""))
        .withMessageContaining("insecure-skip-tls-verify");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MemberServer.read(kubeconfig, "", "http://east"))
        .withMessageContaining("must be https");
  }
}
