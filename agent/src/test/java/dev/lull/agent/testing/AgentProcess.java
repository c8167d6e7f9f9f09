package dev.lull.agent.testing;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The packaged jar, started by its launcher. It runs in an empty folder and inherits no setting or
 * kubeconfig. The demo uses it too, so it needs no test library.
 */
public final class AgentProcess implements AutoCloseable {
  /** Where the build leaves the jar, unless the property {@code lull.jar} says otherwise. */
  public static final Path JAR =
      Path.of(System.getProperty("lull.jar", "target/lull-agent.jar")).toAbsolutePath();

  /** The script beside the jar. */
  public static final Path LAUNCHER = JAR.resolveSibling("lull");

  private static final Pattern SERVES = Pattern.compile("serves (http://[^\\s\"]+)");
  private static final int PATIENCE_MINUTES = 3;

  private final Path folder;
  private final Process process;
  private final Thread reaper = new Thread(this::kill);
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final CompletableFuture<URI> url = new CompletableFuture<>();
  private final CompletableFuture<String> output;
  private final CompletableFuture<Void> logEnded;

  private AgentProcess(Map<String, String> variables, Consumer<String> onLog, Object... arguments) {
    ProcessBuilder builder = new ProcessBuilder(LAUNCHER.toString());
    Stream.of(arguments).map(String::valueOf).forEach(builder.command()::add);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("LULL_.*|KUBE.*|.*JAVA.*_OPTIONS"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().putAll(variables);
    try {
      folder = Files.createTempDirectory("lull-agent-");
      process = builder.directory(folder.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(reaper);
    output = CompletableFuture.supplyAsync(this::readOutput, AgentProcess::onNewThread);
    logEnded = CompletableFuture.runAsync(() -> readLog(onLog), AgentProcess::onNewThread);
  }

  /** Starts any command. For {@code run}, give {@code --http 127.0.0.1:0}. */
  public static AgentProcess start(Map<String, String> variables, Object... arguments) {
    return start(variables, line -> {}, arguments);
  }

  /** Starts any command, and passes on each line of its standard error. */
  public static AgentProcess start(
      Map<String, String> variables, Consumer<String> onLog, Object... arguments) {
    return new AgentProcess(variables, onLog, arguments);
  }

  /** Runs a command to its end. */
  public static Result run(Map<String, String> variables, Object... arguments) {
    try (AgentProcess command = start(variables, arguments)) {
      return command.awaitExit();
    }
  }

  /** The address of its routes, once it has logged it. */
  public URI url() {
    return url.orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES).join();
  }

  /** Its standard error so far. */
  public List<String> log() {
    return List.copyOf(log);
  }

  /** Sends SIGTERM and waits. */
  public Result stop() {
    process.toHandle().destroy(); // Process.destroy would close the streams too.
    return awaitExit();
  }

  /** Waits until it ends by itself. */
  public Result awaitExit() {
    logEnded.orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES).join();
    return new Result(process.onExit().join().exitValue(), output.join(), String.join("\n", log));
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }

  private void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
    checkState(folder.toFile().delete() || !Files.exists(folder), "It left files in %s", folder);
  }

  private String readOutput() {
    try {
      return new String(process.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void readLog(Consumer<String> onLog) {
    process
        .errorReader(UTF_8)
        .lines()
        .forEach(
            line -> {
              log.add(line);
              onLog.accept(line);
              Matcher serves = SERVES.matcher(line);
              if (serves.find()) {
                url.complete(URI.create(serves.group(1)));
              }
            });
    url.completeExceptionally(new IllegalStateException("The agent ended: " + log));
  }

  private static void onNewThread(Runnable work) {
    Thread thread = new Thread(work, "agent-process");
    thread.setDaemon(true);
    thread.start();
  }
}
