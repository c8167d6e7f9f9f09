package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds or installs the control plane's programs, and helm.
 *
 * @param environment where {@code KUBEBUILDER_ASSETS} and {@code PATH} are read
 * @param cache shared by all of a user's checkouts
 * @param archive the last resort for the default version; empty where upstream publishes none
 */
record Installer(Map<String, String> environment, Path cache, Optional<EnvtestArchive> archive) {
  private static final Logger LOG = LoggerFactory.getLogger(Installer.class);
  private static final Duration TIMEOUT = Duration.ofMinutes(10);

  /** Written last, so that an interrupted installation is not mistaken for a whole one. */
  private static final String COMPLETE = ".complete";

  private static final List<String> SERVERS = List.of("etcd", "kube-apiserver");
  private static final Bundle HELM =
      new Bundle(
          "helm",
          List.of("helm"),
          List.of("kubernetes-helm"),
          Optional.empty(),
          "Put helm on PATH, or else micromamba, mamba or conda.");

  /** Programs that are installed together, from conda-forge's packages or else from an archive. */
  private record Bundle(
      String name,
      List<String> programs,
      List<String> packages,
      Optional<EnvtestArchive> archive,
      String advice) {}

  static Installer forThisMachine() {
    boolean mac = System.getProperty("os.name").startsWith("Mac");
    String caches = Strings.nullToEmpty(System.getenv("XDG_CACHE_HOME"));
    Path base =
        caches.isEmpty()
            ? Path.of(System.getProperty("user.home"), mac ? "Library/Caches" : ".cache")
            : Path.of(caches);
    return new Installer(
        System.getenv(),
        base.resolve("lull"),
        EnvtestArchive.envtest(mac ? "darwin" : "linux", System.getProperty("os.arch")));
  }

  static String advice(String version) {
    return "Put micromamba, mamba or conda on PATH, or run `micromamba"
        + " create -p DIR -c conda-forge "
        + String.join(" ", packages(version))
        + "`"
        + " and set "
        + assetsVariable(version)
        + " to DIR/bin.";
  }

  /** A folder of unknown version stands in for the default alone. */
  private static String assetsVariable(String version) {
    return version.equals(Programs.DEFAULT_VERSION)
        ? "KUBEBUILDER_ASSETS"
        : "KUBEBUILDER_ASSETS_" + version.replace('.', '_');
  }

  /** The folder that holds the programs of this release. */
  Path locate(String version) {
    checkArgument(version.matches("\\d+\\.\\d+\\.\\d+"), "Not a version like 1.29.4: %s", version);
    String assets = environment.getOrDefault(assetsVariable(version), "");
    if (!assets.isEmpty()) {
      checkState(
          holds(Path.of(assets), SERVERS),
          "%s is %s, which lacks etcd or kube-apiserver. %s",
          assetsVariable(version),
          assets,
          advice(version));
      return Path.of(assets).toAbsolutePath();
    }
    return cached(
        new Bundle(
            "kubernetes-" + version,
            SERVERS,
            packages(version),
            archive.filter(it -> version.equals(Programs.DEFAULT_VERSION)),
            advice(version)));
  }

  Path helm() {
    return onPath("helm").orElseGet(() -> cached(HELM).resolve("helm"));
  }

  private Path cached(Bundle bundle) {
    Path home = cache.resolve(bundle.name());
    if (!isInstalled(bundle, home)) {
      installOnce(bundle, home);
    }
    return home.resolve("bin");
  }

  private void installOnce(Bundle bundle, Path home) {
    // A file lock keeps other processes out, but throws if this one already holds it.
    synchronized (Installer.class) {
      try (FileChannel channel =
              FileChannel.open(
                  Files.createDirectories(cache).resolve(home.getFileName() + ".lock"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE);
          FileLock lock = channel.lock()) {
        if (!isInstalled(bundle, home)) {
          install(bundle, home);
          Files.createFile(home.resolve(COMPLETE));
        }
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot install into " + home + ". " + bundle.advice(), e);
      }
    }
  }

  private void install(Bundle bundle, Path home) {
    LOG.info("Installing {} into {}", bundle.packages(), home);
    Map<String, Runnable> sources = new LinkedHashMap<>();
    for (String name : List.of("micromamba", "mamba", "conda")) {
      onPath(name).ifPresent(conda -> sources.put(name, () -> create(conda, bundle, home)));
    }
    StringJoiner failures = new StringJoiner("\n");
    if (sources.isEmpty()) {
      failures.add("No micromamba, mamba or conda is on PATH.");
    }
    bundle.archive().ifPresent(it -> sources.put(it.url().toString(), () -> it.unpack(home)));
    for (Map.Entry<String, Runnable> source : sources.entrySet()) {
      TempFolder.delete(home);
      try {
        source.getValue().run();
        checkState(holds(home.resolve("bin"), bundle.programs()), "it did not bring them");
        return;
      } catch (IllegalStateException | UncheckedIOException e) {
        failures.add(source.getKey() + ": " + e.getMessage());
      }
    }
    TempFolder.delete(home);
    throw new IllegalStateException(
        "Cannot get %s. %s\n%s"
            .formatted(String.join(" and ", bundle.programs()), bundle.advice(), failures));
  }

  private static void create(Path conda, Bundle bundle, Path home) {
    List<String> command =
        Lists.newArrayList(conda.toString(), "create", "-q", "-y", "-p", home.toString());
    command.addAll(List.of("--override-channels", "-c", "conda-forge"));
    command.addAll(bundle.packages());
    ChildProcess.run(command, TIMEOUT);
  }

  private static List<String> packages(String version) {
    return List.of("kubernetes-server=" + version, "kubernetes-client=" + version, "etcd");
  }

  private Optional<Path> onPath(String name) {
    return Splitter.on(File.pathSeparatorChar)
        .omitEmptyStrings()
        .splitToStream(environment.getOrDefault("PATH", ""))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  private static boolean isInstalled(Bundle bundle, Path home) {
    return Files.exists(home.resolve(COMPLETE)) && holds(home.resolve("bin"), bundle.programs());
  }

  private static boolean holds(Path folder, List<String> programs) {
    return programs.stream().map(folder::resolve).allMatch(Files::isExecutable);
  }
}
