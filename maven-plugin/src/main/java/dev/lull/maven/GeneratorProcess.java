package dev.lull.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.model.Json;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Runs the {@link Generator} in a new JVM. There the project's code meets the Pod's variables and
 * not the build machine's, and shares no class, logger or thread with Maven.
 */
final class GeneratorProcess {
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private GeneratorProcess() {}

  /** Keeps its own files in the folder {@code work}. */
  static Generator.Result run(String java, List<String> classpath, Settings settings, Path work)
      throws IOException, InterruptedException {
    Files.createDirectories(work);
    Path input =
        Files.write(work.resolve("settings.json"), Json.MAPPER.writeValueAsBytes(settings));
    Path result = work.resolve("result.json");
    Path log = work.resolve("generator.log");
    Files.deleteIfExists(result);
    // In a file, since a classpath can be longer than a command line.
    String joined = String.join(File.pathSeparator, classpath);
    Path options =
        Files.writeString(
            work.resolve("classpath"),
            "-cp \"" + joined.replace("\\", "\\\\").replace("\"", "\\\"") + "\"",
            Charset.forName(System.getProperty("native.encoding")));
    ProcessBuilder command =
        new ProcessBuilder(
                java,
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "@" + options,
                Generator.class.getName(),
                input.toString(),
                result.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // The JVM needs the locale to read file names.
    command.environment().keySet().removeIf(name -> !name.matches("LANG|LC_.*|(?i:SystemRoot)"));
    command.environment().putAll(settings.environment());
    // These are for the Pod's JVM, and may name agents or files that only its image has.
    command.environment().keySet().removeIf(name -> name.matches("_?(JDK_)?JAVA_(TOOL_)?OPTIONS"));

    Process process = command.start();
    try {
      process.getOutputStream().close();
      boolean ended = process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
      if (Files.exists(result)) {
        return Json.MAPPER.readValue(result, Generator.Result.class);
      }
      return new Generator.Result(
          "The generator %s. The operator's static method must only describe it, and return.%n%s"
              .formatted(
                  ended ? "exited with " + process.exitValue() : "ran for too long",
                  new String(Files.readAllBytes(log), UTF_8)),
          List.of());
    } finally {
      process.destroyForcibly();
    }
  }
}
