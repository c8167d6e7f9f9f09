package dev.lull.benchmarks.harness;

import com.google.common.collect.ImmutableList;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A main class that serves a {@code Probe}, and what its JVM needs.
 *
 * @param options of the JVM
 */
public record Program(String mainClass, String classpath, List<String> options) {
  /** What the manual advises for an operator. Every contender gets it. */
  public static final List<String> ADVISED_OPTIONS =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  /** One of this module's, with the client that this contender uses and without the other. */
  public static Program of(Class<?> mainClass, Contender contender) {
    String classpath = classpathOf(module(), "classpath-" + contender.backend());
    return new Program(mainClass.getName(), classpath, List.of());
  }

  /** One of those in {@code benchmarks/sdk}. */
  public static Program ofSdk(String simpleName) {
    String classpath = classpathOf(module().resolve("sdk"), "classpath");
    return new Program("dev.lull.benchmarks.sdk." + simpleName, classpath, List.of());
  }

  /** A copy with more JVM options. */
  public Program with(List<String> more) {
    return new Program(
        mainClass, classpath, ImmutableList.<String>builder().addAll(options).addAll(more).build());
  }

  ProcessBuilder process(List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ADVISED_OPTIONS);
    // The JVM's own warnings would land among the probe's answers.
    command.addAll(List.of("-Xlog:disable", "-XX:+DisplayVMOutputToStderr"));
    command.add("-XX:+ExitOnOutOfMemoryError");
    command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    command.addAll(options);
    command.addAll(List.of("-cp", classpath, mainClass));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }

  /** The folder {@code benchmarks}, two above this class's {@code target/classes}. */
  static Path module() {
    String classes = Program.class.getProtectionDomain().getCodeSource().getLocation().toString();
    return Path.of(URI.create(classes)).resolve("../..").normalize();
  }

  private static String classpathOf(Path module, String list) {
    try {
      // A class-data archive needs a classpath of jars.
      return Files.readString(module.resolve("target").resolve(list))
          + File.pathSeparator
          + module.resolve("target/programs.jar");
    } catch (IOException e) {
      throw new UncheckedIOException(module + " is not built; use benchmarks/run", e);
    }
  }
}
