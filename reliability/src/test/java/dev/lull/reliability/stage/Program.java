package dev.lull.reliability.stage;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A process that can be paused and killed, and that dies with this JVM, however that ends. */
final class Program implements AutoCloseable {
  /** The shell becomes the program, and leaves a child that kills it when their input closes. */
  private static final String GUARD =
      "exec 3<&0; (read -r _ <&3; kill -KILL $$) >/dev/null 2>&1 & exec \"$@\" 3<&-";

  private final Process process;
  private final Path log;

  Program(List<String> command, Path log) {
    this(command, Map.of(), log);
  }

  Program(List<String> command, Map<String, String> variables, Path log) {
    this.log = log;
    ProcessBuilder builder = builder(List.of("/bin/sh", "-c", GUARD, "guard"));
    builder.command().addAll(command);
    builder.environment().putAll(variables);
    try {
      process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ProcessBuilder builder(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
    builder.environment().keySet().removeIf(name -> name.startsWith("LULL_"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }

  /** Runs a short command, which must succeed, and returns its standard output. */
  @CanIgnoreReturnValue
  static String run(List<String> command) {
    try {
      Path errors = Files.createTempFile("lull-", ".err");
      try {
        Process process = builder(command).redirectError(errors.toFile()).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        int code = process.onExit().join().exitValue();
        checkState(code == 0, "%s failed: %s%s", command, output, Files.readString(errors));
        return output;
      } finally {
        Files.delete(errors);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A program of the JDK that runs the tests. */
  static String jdk(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGTERM. {@link Process#destroy} would also close its input, which kills it. */
  void terminate() {
    process.toHandle().destroy();
  }

  void signal(String name) {
    run(List.of("/bin/sh", "-c", "kill -" + name + " " + pid()));
  }

  String output() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends SIGKILL, and waits. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
