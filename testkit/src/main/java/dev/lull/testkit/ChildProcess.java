package dev.lull.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * A program that cannot outlive this JVM. A shell stands between the two and kills the program when
 * its input closes, which the system does even after SIGKILL.
 */
final class ChildProcess implements AutoCloseable {
  private static final String GUARD =
      """
      trap '' INT HUP TERM
      out=$1 err=$2; shift 2
      exec 3<&0
      "$@" 3<&- >>"$out" 2>>"$err" &
      child=$!
      (read -r _ <&3; kill -KILL $child) &
      watcher=$!
      echo $child
      wait $child; code=$?
      kill -KILL $watcher; wait $watcher
      exit $code
      """;

  private static final Duration START_LIMIT = Duration.ofMinutes(3);
  private static final Set<ChildProcess> RUNNING = ConcurrentHashMap.newKeySet();

  private final String name;
  private final Process guard;
  private final String pid;
  private final Path errors;

  private ChildProcess(List<String> command, Path output, Path errors) {
    this.name = Path.of(command.get(0)).getFileName().toString();
    this.errors = errors;
    ProcessBuilder builder =
        new ProcessBuilder(
            "/bin/sh", "-c", GUARD, "lull-testkit", output.toString(), errors.toString());
    builder.command().addAll(command);
    // Go's collector takes a large share of a server's start-up.
    builder.environment().putIfAbsent("GOGC", "200");
    try {
      guard = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
      pid = requireNonNull(guard.inputReader(UTF_8).readLine(), "The shell did not start");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    RUNNING.add(this);
  }

  /** Starts a server and waits until it is ready; a failure quotes the end of its log. */
  static ChildProcess serve(List<String> command, Path log, BooleanSupplier ready) {
    TempFolder.write(log, "");
    ChildProcess child = new ChildProcess(command, log, log);
    try {
      boolean inTime =
          TestkitResources.eventually(
              START_LIMIT, () -> !child.guard.isAlive() || ready.getAsBoolean());
      if (!inTime || !child.guard.isAlive()) {
        throw child.failure(inTime ? "ended as it started" : "was not ready in time");
      }
      return child;
    } catch (RuntimeException e) {
      child.close();
      throw e;
    }
  }

  /** Tries again when another process takes a free port before the server can. */
  static <T> T onFreePorts(Supplier<T> start) {
    for (int attempt = 1; ; attempt++) {
      try {
        return start.get();
      } catch (IllegalStateException e) {
        if (attempt == 3 || !String.valueOf(e.getMessage()).contains("address already in use")) {
          throw e;
        }
      }
    }
  }

  /** Runs a program to its end and returns its standard output. */
  static String run(List<String> command, Duration limit) {
    Path folder = TempFolder.folder("run");
    try (ChildProcess child =
        new ChildProcess(command, folder.resolve("out"), folder.resolve("err"))) {
      if (!TestkitResources.eventually(limit, () -> !child.guard.isAlive())) {
        throw child.failure("did not end in " + limit.toSeconds() + " s");
      }
      String output = TempFolder.read(folder.resolve("out"));
      if (child.guard.exitValue() != 0) {
        throw child.failure(("exited with " + child.guard.exitValue() + " " + output).strip());
      }
      return output;
    } finally {
      TempFolder.delete(folder);
    }
  }

  static void closeAll() {
    RUNNING.forEach(ChildProcess::close);
  }

  /** Closes a shell's input and waits for it to end. */
  static void dismiss(Process shell) {
    TestkitResources.close(shell.getOutputStream());
    boolean interrupted = Thread.interrupted();
    try {
      shell.waitFor();
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  void signal(String signal) {
    run(List.of("/bin/sh", "-c", "kill -" + signal + " " + pid), START_LIMIT);
  }

  @Override
  public void close() {
    dismiss(guard);
    RUNNING.remove(this);
  }

  private IllegalStateException failure(String what) {
    String log = TempFolder.read(errors);
    return new IllegalStateException(
        name + " " + what + ":\n" + log.substring(Math.max(0, log.length() - 4000)).strip());
  }
}
