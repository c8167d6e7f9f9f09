package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An envtest archive: etcd, kube-apiserver and kubectl, as controller-tools publishes them. */
record EnvtestArchive(URI url, String sha512) {
  private static final String RELEASE =
      "https://github.com/kubernetes-sigs/controller-tools/releases/download/"
          + "envtest-v1.34.1/envtest-v1.34.1-%s.tar.gz";

  /** From envtest-releases.yaml in kubernetes-sigs/controller-tools. */
  private static final Map<String, String> DIGESTS =
      Map.of(
          "linux-amd64",
          "c5e7c237ae18a8c65d0df1214b864ecd19aa9ff4f1383dbd477c202546d778c0f74efe15750ec38f57d8de26ba17cd62f404446cdd3c975399a5d4589de35cdd",
          "linux-arm64",
          "bf13d2456183e66d084e28e1c9eed6a408fb77a06d8d1fd0461a7d9bc0c90b63d29ea67870b28f80d1f992acb026007d6f43987753c859c81d6a78bc1ca2c903",
          "darwin-arm64",
          "43d7c10b74100d20044df7c73be03e26f8243a9cb7c1d3035e581ee7bb0c7ffcaf759b9e182186b5bb2f47d1608835414ca443181a02d9ecb6c9cf04b43e3809",
          "darwin-amd64",
          "d9e0464dc1708c36ab41147b5e364c8b8e201eafc14c299dcbe58ebeaa82c651b8e834647167a951ded8c6d08c616aadbae1673a54743f9c8fa15a278c78c0c0");

  /** The archive for a system, as Go names it, and a processor, as Java does. */
  static Optional<EnvtestArchive> envtest(String system, String processor) {
    String platform = system + "-" + processor.replace("x86_64", "amd64").replace("aarch", "arm");
    return Optional.ofNullable(DIGESTS.get(platform))
        .map(digest -> new EnvtestArchive(URI.create(RELEASE.formatted(platform)), digest));
  }

  /** Downloads it and, only if its digest is right, puts its programs into {@code home/bin}. */
  void unpack(Path home) {
    try {
      Path bin = Files.createDirectories(home.resolve("bin"));
      Path file = home.resolve("envtest.tar.gz");
      URLConnection connection = url.toURL().openConnection();
      connection.setConnectTimeout(30_000);
      connection.setReadTimeout(60_000);
      try (InputStream body = connection.getInputStream()) {
        Files.copy(body, file);
      }
      String actual = MoreFiles.asByteSource(file).hash(Hashing.sha512()).toString();
      checkState(actual.equals(sha512), "its SHA-512 is %s, not %s", actual, sha512);
      // The programs are in controller-tools/envtest/.
      ChildProcess.run(
          List.of("tar", "-xzf", file.toString(), "--strip-components=2", "-C", bin.toString()),
          Duration.ofMinutes(5));
      Files.delete(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
