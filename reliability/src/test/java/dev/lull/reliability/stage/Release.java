package dev.lull.reliability.stage;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One build of the agent, and how its users start it. */
public final class Release {
  /** The folder with the launcher and the jar under test. */
  public static final Path FOLDER =
      Path.of(System.getProperty("lull.folder", "../agent/target")).toAbsolutePath();

  public static final Release CURRENT = in(FOLDER);

  private static final String PREVIOUS_COMMIT = "959cb7d";
  private static final Supplier<Release> PREVIOUS = Suppliers.memoize(Release::findPrevious);

  private final List<String> start;
  private final Map<List<String>, String> manifests = new ConcurrentHashMap<>();

  private Release(String... start) {
    this.start = List.of(start);
  }

  /** The one whose launcher and jar are in this folder. */
  public static Release in(Path folder) {
    return new Release("/bin/sh", folder.resolve("lull").toString());
  }

  /** The last release: the jar in {@code chaos.previousJar}, or else built from git's history. */
  public static Release previous() {
    return PREVIOUS.get();
  }

  private static Release findPrevious() {
    String given = System.getProperty("chaos.previousJar", "");
    Path jar = given.isEmpty() ? buildPrevious() : Path.of(given);
    checkState(Files.isRegularFile(jar), "There is no jar of the last release at %s", jar);
    // It has no launcher, and would spend much of its short life in the optimising compiler.
    return new Release(Program.jdk("java"), "-XX:TieredStopAtLevel=1", "-jar", jar.toString());
  }

  private static Path buildPrevious() {
    Path folder = Path.of("target", PREVIOUS_COMMIT).toAbsolutePath();
    Path jar = folder.resolve("agent/target/lull-agent.jar");
    String script =
        """
        set -e
        mkdir -p "$1"
        git -C .. archive --output="$1.tar" "$2"
        tar -xf "$1.tar" -C "$1"
        cd "$1"
        mvn --batch-mode --quiet -Dquick -DskipTests --projects agent --also-make package
        """;
    // The other backend's JVM may be building it.
    try (FileChannel lock = FileChannel.open(Path.of(folder + ".lock"), CREATE, WRITE)) {
      lock.lock();
      if (!Files.exists(jar)) {
        Program.run(List.of("/bin/sh", "-c", script, "build", folder.toString(), PREVIOUS_COMMIT));
      }
    } catch (IOException | IllegalStateException e) {
      throw new IllegalStateException(
          "Commit %s could not be built. Fetch the whole history, or set chaos.previousJar"
              .formatted(PREVIOUS_COMMIT),
          e);
    }
    return jar;
  }

  List<String> command(List<String> arguments) {
    return Stream.concat(start.stream(), arguments.stream()).toList();
  }

  /** Runs a command, which must succeed, and returns its standard output. */
  @CanIgnoreReturnValue
  public String run(String... arguments) {
    return Program.run(command(List.of(arguments)));
  }

  /** As {@link #run}, for a command that always prints the same. */
  String print(String... arguments) {
    return manifests.computeIfAbsent(List.of(arguments), any -> run(arguments));
  }
}
