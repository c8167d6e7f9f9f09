package dev.lull.agent;

import static dev.lull.agent.testing.Cli.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.testing.AgentProcess;
import dev.lull.testkit.CertificateAuthority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the packaged jar can show. */
class JarIT {
  @Test
  void holdsNoTestCode() throws IOException {
    try (ZipFile jar = new ZipFile(AgentProcess.JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .contains("dev/lull/agent/Main.class")
          .noneMatch(
              name ->
                  name.matches(
                      "(dev/lull/(testkit|agent/demo)|org/(junit|assertj)|com/tngtech)/.*"));
    }
  }

  @Test
  void knowsItsVersion() {
    assertThat(AgentProcess.run(Map.of(), "version").output())
        .matches("lull \\d+\\.\\d+\\.\\d+\\S* \\(Java .*\\)\n");
  }

  @Test
  @Tag("long")
  void aFailureIsItsWholeOutputAndItsExitCode() {
    assertFails(
        AgentProcess.run(
            Map.of("LULL_HTTP", "127.0.0.1:0"),
            "run",
            "--kubeconfig",
            Scene.EAST.kubeconfig().file()),
        Exit.NOT_INSTALLED,
        "no CRD");
  }

  /** The jar leaves out the clients' cryptography libraries. */
  @ParameterizedTest
  @ValueSource(strings = {"official", "fabric8"})
  @Tag("long")
  void presentsAClientCertificate(String backend, @TempDir Path folder)
      throws IOException, GeneralSecurityException {
    CertificateAuthority.Issued admin =
        Scene.HUB
            .authority()
            .client(KeyPairGenerator.getInstance("EC").generateKeyPair(), "ada", "system:masters");
    Files.writeString(folder.resolve("cert.pem"), admin.certificatePem());
    Files.writeString(folder.resolve("key.pem"), admin.keyPem());
    Path kubeconfig =
        Files.writeString(
            folder.resolve("hub.yaml"),
            Scene.HUB
                .kubeconfig()
                .text()
                .replaceFirst("token: .*", "{client-certificate: cert.pem, client-key: key.pem}"));

    assertThat(
            AgentProcess.run(
                    Map.of("KUBECONFIG", kubeconfig.toString()), "status", "--backend", backend)
                .output())
        .contains("There are no placements");
  }
}
