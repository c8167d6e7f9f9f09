package dev.lull.reliability.stage;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A process that can be paused and killed, and that dies with this JVM, however that ends. */
final class Program implements AutoCloseable {
  /** The shell becomes the program, and leaves a child that kills it when their input closes. */
  private static final String GUARD =
      "exec 3<&0; (read -r _ <&3; kill -KILL $$) >/dev/null 2>&1 & exec \"$@\" 3<&-";

  private final Process process;
  private final Path log;

  Program(List<String> command, Path log) {
    this.log = log;
    ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", GUARD, "guard");
    builder.command().addAll(command);
    builder.environment().keySet().removeIf(name -> name.startsWith("LULL_"));
    try {
      process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a short command, which must succeed, and returns its standard output. */
  static String run(String... command) {
    try {
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      checkState(
          process.onExit().join().exitValue() == 0, "%s failed: %s", List.of(command), output);
      return output;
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
    run("/bin/sh", "-c", "kill -" + name + " " + pid());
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
