package dev.lull.reliability.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.lull.testkit.Kubeconfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** One process of the agent, started as its users do. It ends at once if it runs out of memory. */
public final class Agent implements AutoCloseable {
  /** Lets the process whose id it is given run for a tenth of the time. */
  private static final String STARVE =
      "while kill -STOP $1; do sleep 0.45; kill -CONT $1; sleep 0.05; done";

  private static final Pattern SERVING = Pattern.compile("serves (http://\\S+)");
  private static final AtomicInteger STARTED = new AtomicInteger();

  private final Path log;
  private final Program program;
  private Program starver;

  /**
   * How to start one.
   *
   * @param javaOptions beside those of the launcher
   */
  public record Launch(Release release, String backend, String javaOptions, List<String> flags) {
    public Launch(String backend, String javaOptions, String... flags) {
      this(Release.CURRENT, backend, javaOptions, List.of(flags));
    }
  }

  /** Starts it, and does not wait. */
  public Agent(String name, Kubeconfig cluster, Launch launch) {
    log = Stage.report("%s-%s-%d.log".formatted(name, launch.backend(), STARTED.incrementAndGet()));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "run",
                "--kubeconfig=" + cluster.file(),
                "--backend=" + launch.backend(),
                "--replica-name=" + name,
                "--http=127.0.0.1:0",
                "--status-interval=300ms"));
    arguments.addAll(launch.flags());
    program =
        new Program(
            launch.release().command(arguments),
            Map.of("LULL_JAVA_OPTS", launch.javaOptions()),
            log);
  }

  /** Whether it got past its start-up checks. From then on nothing may make it end. */
  public boolean hasStarted() {
    return address().isPresent();
  }

  public boolean isAlive() {
    return program.isAlive();
  }

  /** Fails, with the end of its log, if it has ended. */
  public void assertAlive() {
    if (!isAlive()) {
      String output = output();
      throw new AssertionError(
          "The agent has ended. %s ends with:%n%s"
              .formatted(log, output.substring(Math.max(0, output.length() - 3000))));
    }
  }

  public String output() {
    return program.output();
  }

  public long pid() {
    return program.pid();
  }

  public void pause() {
    program.signal("STOP");
  }

  public void resume() {
    program.signal("CONT");
  }

  /** Stops and continues it twice a second, as a CPU limit that is far too low does. */
  public void starve() {
    starver =
        new Program(
            List.of("/bin/sh", "-c", STARVE, "starve", Long.toString(pid())),
            Stage.ownFile("starve.log"));
  }

  /** Ends {@link #starve}. */
  public void feed() {
    starver.close();
    resume();
  }

  /** Sends SIGTERM, and waits until it has ended. */
  public void stop() {
    program.terminate();
    Stage.patiently("the agent of " + log + " has stopped").until(() -> !isAlive());
  }

  /** The body of one of its routes, which must answer 200. */
  public String get(String path) {
    URI address =
        Stage.patiently("the agent serves")
            .failFast(this::assertAlive)
            .until(this::address, Optional::isPresent)
            .orElseThrow();
    try {
      return Resources.toString(address.resolve(path).toURL(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What is left on the heap after a full collection, by class, with the total last. */
  public String heapHistogram() {
    return Program.run(List.of(Program.jdk("jcmd"), Long.toString(pid()), "GC.class_histogram"));
  }

  /** Sends SIGKILL. */
  @Override
  public void close() {
    if (starver != null) {
      starver.close();
    }
    program.close();
  }

  private Optional<URI> address() {
    return SERVING.matcher(output()).results().findFirst().map(found -> URI.create(found.group(1)));
  }
}
