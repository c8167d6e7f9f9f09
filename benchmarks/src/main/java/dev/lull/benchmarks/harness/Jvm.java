package dev.lull.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A measured JVM, which answers questions through its {@code Probe}. */
public final class Jvm implements AutoCloseable {
  private static final int PATIENCE_MINUTES = 10;
  private static final double IDLE_CORES = 0.05;

  private final String name;
  private final Path log;
  private final Process process;

  Jvm(String name, ProcessBuilder builder, Path log) throws IOException {
    this.name = name;
    this.log = log;
    this.process = builder.redirectError(ProcessBuilder.Redirect.appendTo(log.toFile())).start();
  }

  /** Unlike a question, this costs it no CPU. */
  public boolean isAlive() {
    return process.isAlive();
  }

  /** As {@link #ask(String, long)}, for a question without an argument. */
  @CanIgnoreReturnValue
  public double ask(String question) throws IOException {
    return ask(question, 0);
  }

  /** Waits for the answer to a question. A JVM that gives none in ten minutes is ended. */
  @CanIgnoreReturnValue
  public double ask(String question, long argument) throws IOException {
    CompletableFuture<Void> answered = new CompletableFuture<>();
    CompletableFuture<?> unusedWatchdog =
        answered
            .orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES)
            .exceptionally(
                timeout -> {
                  process.destroyForcibly();
                  return null;
                });
    try {
      Writer questions = process.outputWriter(UTF_8);
      questions.write(question + " " + argument + "\n");
      questions.flush();
      return Double.parseDouble("" + process.inputReader(UTF_8).readLine());
    } catch (IOException | NumberFormatException e) {
      throw new IOException(name + " did not answer '" + question + "'; see " + log, e);
    } finally {
      answered.complete(null);
    }
  }

  /** The CPU time of the whole process so far, with compilation and garbage collection. */
  public double cpuSeconds() throws IOException {
    return ask("cpu");
  }

  /** Waits until it has used next to no CPU for a while, so that its compiler has finished too. */
  public void awaitIdle(Duration quiet) throws IOException {
    double[] cpu = {cpuSeconds()};
    await()
        .pollInSameThread()
        .pollInterval(quiet)
        .atMost(Duration.ofMinutes(PATIENCE_MINUTES))
        .until(
            () -> {
              double before = cpu[0];
              cpu[0] = cpuSeconds();
              return cpu[0] - before <= IDLE_CORES * quiet.toMillis() / 1000;
            });
  }

  /** The whole heap after a full collection. */
  public double heapMegabytes() throws IOException {
    return ask("heap");
  }

  /** Sends it a signal, such as {@code STOP}. */
  void signal(String name) throws IOException {
    new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + process.pid())
        .start()
        .onExit()
        .join();
  }

  /** Has it end in order, as it does when its input ends. */
  void exit() throws IOException {
    process.getOutputStream().close();
    process.onExit().orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES).join();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
