package dev.lull.internal.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Throwables;
import dev.lull.access.ClusterAccess;
import dev.lull.model.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecPluginTest {
  private static final String REPLY =
      """
      echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential",
             "status": {"token": "'%s'" %s}}'
      """;

  @TempDir Path folder;

  /** A plugin beside its kubeconfig, which counts its runs in $RUNS. */
  private CredentialProvider plugin(String script, Duration timeout) throws IOException {
    Path program =
        Files.writeString(
            folder.resolve("plugin"),
            "#!/bin/sh\ncd \"$HERE\"; echo >> runs; RUNS=$(wc -l < runs | tr -d ' ')\n" + script);
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    String user =
        """
        exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin, args: ['a b', 7],
          env: [{name: HERE, value: '%s'}], provideClusterInfo: true, installHint: "Get\\nit"}
        """
            .formatted(folder)
            .replace('\n', ' ');
    Path file =
        Files.writeString(
            folder.resolve("config"), EndpointsTest.kubeconfig("server: 'https://api.test'", user));
    return new Endpoints(Map.of(), folder, timeout, InstantSource.system())
        .resolve(ClusterAccess.kubeconfig(file))
        .credentials();
  }

  private CredentialProvider plugin(String script) throws IOException {
    return plugin(script, Duration.ofSeconds(60));
  }

  private static String bearer(CredentialProvider credentials) throws IOException {
    return credentials.current(() -> false).authorization().orElseThrow();
  }

  @Test
  void getsItsArgumentsAndTheCluster() throws IOException {
    String script = "echo \"$KUBERNETES_EXEC_INFO\" > info\n" + REPLY.formatted("\"$1,$2\"", "");
    assertThat(bearer(plugin(script))).isEqualTo("Bearer a b,7");
    assertThat(Json.object(Files.readString(folder.resolve("info"))).get("spec"))
        .isEqualTo(
            Json.object(
                "{\"interactive\": false, \"cluster\": {\"server\": \"https://api.test\"}}"));
  }

  @Test
  void runsAgainOnlyWhenItsCurrentTokenIsRejected() throws IOException {
    CredentialProvider credentials =
        plugin(REPLY.formatted("$RUNS", ", \"expirationTimestamp\": \"2999-01-01T00:00:00Z\""));
    Credentials first = credentials.current(() -> false);
    assertThat(bearer(credentials)).isEqualTo("Bearer 1");
    credentials.rejected(first);
    assertThat(bearer(credentials)).isEqualTo("Bearer 2");
    credentials.rejected(first);
    assertThat(bearer(credentials)).isEqualTo("Bearer 2");
  }

  @Test
  void runsAgainWhenItsTokenExpires() throws IOException {
    CredentialProvider credentials =
        plugin(
            REPLY.formatted("$RUNS", ", \"expirationTimestamp\": \"2001-01-01T00:00:00+02:00\""));
    assertThat(List.of(bearer(credentials), bearer(credentials)))
        .containsExactly("Bearer 1", "Bearer 2");
  }

  @Test
  void oneRunOutlastsTheRequestsThatGiveUpOnIt() throws IOException {
    try (CredentialProvider credentials =
        plugin("until [ -e go ]; do sleep 0.05; done\n" + REPLY.formatted("$RUNS", ""))) {
      for (int i = 0; i < 3; i++) {
        assertThatThrownBy(() -> credentials.current(() -> true))
            .isInstanceOf(InterruptedIOException.class);
      }
      Files.createFile(folder.resolve("go"));
      assertThat(bearer(credentials)).isEqualTo("Bearer 1");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          echo s3cr3t; exit 3 | exited with code 3
          echo s3cr3t | printed something that is not JSON
          true | kind is missing
          echo '{"kind": "ExecCredential", "apiVersion": "s3cr3t"}' | apiVersion is not the one
          exec yes s3cr3t 2>&- | printed more than 1 MiB
          """)
  void saysHowItFailedWithoutQuotingIt(String script, String message) throws IOException {
    CredentialProvider credentials = plugin(script);
    assertThatThrownBy(() -> bearer(credentials))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("./plugin", message)
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("s3cr3t"));
  }

  @Test
  void hasATimeLimit() throws IOException {
    CredentialProvider credentials = plugin("exec sleep 600", Duration.ofMillis(200));
    assertThatThrownBy(() -> bearer(credentials))
        .hasMessageContaining("did not finish within 200 ms");
  }

  @Test
  void closingKillsItAndItsChildren() throws Exception {
    CredentialProvider credentials = plugin("sleep 600 & echo $! > new; mv new child; wait");
    assertThatThrownBy(() -> credentials.current(() -> Files.exists(folder.resolve("child"))))
        .isInstanceOf(InterruptedIOException.class);
    long pid = Long.parseLong(Files.readString(folder.resolve("child")).strip());
    ProcessHandle child = ProcessHandle.of(pid).orElseThrow();

    credentials.close();

    // Where nothing reaps orphans, a killed one stays listed, but without its command.
    await().until(() -> child.info().command().isEmpty());
    assertThatThrownBy(() -> bearer(credentials)).hasMessageContaining("closed");
  }

  @Test
  void givesTheHintWhenItIsNotInstalled() throws IOException {
    CredentialProvider credentials = plugin("");
    Files.delete(folder.resolve("plugin"));
    assertThatThrownBy(() -> bearer(credentials))
        .hasMessage("The exec plugin ./plugin cannot be started. Get it");
  }
}
