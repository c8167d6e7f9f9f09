package dev.lull.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallerTest {
  private static final String VERSION = Programs.DEFAULT_VERSION;

  private Path root;
  private Path cache;
  private byte[] tarball;
  private HttpServer server;

  @BeforeEach
  void serveAnArchive(@TempDir Path temporary) throws IOException {
    root = Files.createDirectory(temporary.resolve("with space"));
    cache = root.resolve("cache");
    script(root.resolve("controller-tools/envtest/etcd"), "echo from the archive");
    script(root.resolve("controller-tools/envtest/kube-apiserver"), "");
    Path file = root.resolve("archive.tar.gz");
    run("tar", "-czf", file.toString(), "-C", root.toString(), "controller-tools");
    tarball = Files.readAllBytes(file);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, tarball.length);
            exchange.getResponseBody().write(tarball);
          }
        });
    server.start();
  }

  @AfterEach
  void stopServing() {
    server.stop(0);
  }

  @Test
  void assetsComeFirstButOnlyForTheirVersion() {
    Path assets = root.resolve("controller-tools/envtest");
    Installer installer = installer(Map.of("KUBEBUILDER_ASSETS", assets.toString()), tarball);
    assertThat(installer.locate(VERSION)).isEqualTo(assets);
    assertThatThrownBy(() -> installer.locate("1.25.3"))
        .hasMessageContainingAll(
            "No micromamba", "kubernetes-server=1.25.3", "KUBEBUILDER_ASSETS_1_25_3");
    assertThatThrownBy(
            () -> installer(Map.of("KUBEBUILDER_ASSETS", root.toString()), tarball).locate(VERSION))
        .hasMessageContaining("lacks etcd or kube-apiserver");
  }

  @Test
  void concurrentCallersShareOneInstallationOverABrokenOne() throws IOException {
    script(cache.resolve("kubernetes-1.29.4/bin/etcd"), "");
    script(cache.resolve("kubernetes-1.29.4/bin/kube-apiserver"), "");
    script(
        root.resolve("path/mamba"),
        """
        here=$(dirname "$0"); echo "$@" >>"$here/calls"
        mkdir "$5" && cp -Rp "$here/../controller-tools/envtest" "$5/bin"
        """);
    Installer installer = installer(Map.of("PATH", root.resolve("path").toString()), tarball);
    List<CompletableFuture<Path>> callers =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> installer.locate("1.29.4"), work -> new Thread(work).start()))
            .limit(4)
            .toList();
    assertThat(callers.stream().map(CompletableFuture::join))
        .containsOnly(cache.resolve("kubernetes-1.29.4/bin"));
    assertThat(Files.readAllLines(root.resolve("path/calls")))
        .singleElement()
        .asString()
        .contains("--override-channels -c conda-forge kubernetes-server=1.29.4");
  }

  @Test
  void fallsBackToTheArchiveAndThenNeedsNoNetwork() throws IOException {
    script(root.resolve("path/conda"), "exit 1");
    Installer installer = installer(Map.of("PATH", root.resolve("path").toString()), tarball);
    Path bin = installer.locate(VERSION);
    assertThat(run(bin.resolve("etcd").toString())).isEqualTo("from the archive\n");
    server.stop(0);
    assertThat(installer.locate(VERSION)).isEqualTo(bin);
  }

  @Test
  void refusesAnArchiveWithAnotherDigestAndGivesEveryReason() throws IOException {
    script(root.resolve("path/micromamba"), "echo channel is down >&2; exit 1");
    Installer installer = installer(Map.of("PATH", root.resolve("path").toString()), new byte[1]);
    assertThatThrownBy(() -> installer.locate(VERSION))
        .hasMessageContainingAll("channel is down", "its SHA-512 is", "set KUBEBUILDER_ASSETS");
    assertThat(cache.resolve("kubernetes-" + VERSION)).doesNotExist();
  }

  @Test
  void helmComesFromThePathOrElseFromConda() throws IOException {
    Installer installer = installer(Map.of("PATH", root.resolve("path").toString()), tarball);
    assertThatThrownBy(installer::helm).hasMessageContaining("Put helm on PATH");

    script(
        root.resolve("path/conda"),
        """
        test "$9" = kubernetes-helm && mkdir -p "$5/bin" && cp -p "$0" "$5/bin/helm"
        """);
    assertThat(installer.helm()).isEqualTo(cache.resolve("helm/bin/helm"));

    script(root.resolve("path/helm"), "");
    assertThat(installer.helm()).isEqualTo(root.resolve("path/helm"));
  }

  @ParameterizedTest
  @CsvSource({
    "linux, amd64, linux-amd64",
    "darwin, aarch64, darwin-arm64",
    "darwin, x86_64, darwin-amd64"
  })
  void knowsJavasNamesForProcessors(String system, String processor, String platform) {
    assertThat(EnvtestArchive.envtest(system, processor).orElseThrow().url().getPath())
        .endsWith(platform + ".tar.gz");
  }

  private Installer installer(Map<String, String> environment, byte[] expected) {
    URI url = URI.create("http://localhost:" + server.getAddress().getPort() + "/envtest.tar.gz");
    String digest = Hashing.sha512().hashBytes(expected).toString();
    return new Installer(environment, cache, Optional.of(new EnvtestArchive(url, digest)));
  }

  private static String run(String... command) {
    return ChildProcess.run(List.of(command), Duration.ofSeconds(60));
  }

  private static void script(Path file, String body) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
