package dev.lull.benchmarks.harness;

import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** One workload's turn at one scale, and all that the harness does for it. */
public final class Run {
  private static final int SENDERS = 8;

  private final Workload workload;
  private final Samples samples;
  private final int rounds;
  private final boolean smoke;
  private final Path log;
  private final AgentCommand agent;

  /** For the command. */
  public Run(
      Workload workload,
      Samples samples,
      int rounds,
      boolean smoke,
      Path logs,
      AgentCommand agent) {
    this.workload = workload;
    this.samples = samples;
    this.rounds = rounds;
    this.smoke = smoke;
    this.log = logs.resolve("jvms.log");
    this.agent = agent;
  }

  /** What a full size comes to at this scale; at least 1. */
  public int size(int full) {
    return samples.size(full);
  }

  /** Whether only the working of the benchmark matters, and not its figures. */
  public boolean isSmoke() {
    return smoke;
  }

  /** The contenders of each round. Each round begins with another, so that none is always first. */
  public List<List<Contender>> rounds(List<Contender> contenders) {
    List<List<Contender>> orders = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      List<Contender> order = new ArrayList<>(contenders);
      Collections.rotate(order, round * Math.max(1, contenders.size() / rounds));
      orders.add(order);
    }
    return orders;
  }

  /** The {@link #rounds}, one after another. */
  public List<Contender> turns(List<Contender> contenders) {
    return rounds(contenders).stream().flatMap(List::stream).toList();
  }

  /** Starts a fresh JVM with a class-data archive. The caller closes it. */
  public Jvm start(Program program, String... arguments) throws IOException {
    Program chosen = smoke ? program : Archives.addTo(program, List.of(arguments), log);
    return new Jvm(program.mainClass(), chosen.process(List.of(arguments)), log);
  }

  /** Starts an agent, which the caller closes. The class's {@code premain} serves the probe. */
  public Jvm startAgent(Class<?> probe, List<String> jvmOptions, String... arguments)
      throws IOException {
    List<String> options = new ArrayList<>(jvmOptions);
    options.add("-XX:+ExitOnOutOfMemoryError");
    options.add(AgentCommand.premain(probe));
    return new Jvm("The agent", agent.process(options, List.of(arguments)), log);
  }

  /** Starts one of the agent's commands with nothing added. Its output goes to the log. */
  public Process startCommand(List<String> arguments) throws IOException {
    return agent
        .process(List.of(), arguments)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
        .start();
  }

  /** Notes one sample. */
  public void record(Row row, Contender contender, double value) {
    samples.add(workload.suite(), row, contender, value);
    say(samples.title(row) + ": " + contender + ": " + Figures.of(value) + " " + row.unit());
  }

  /** Does something for each number of a range, several at once, and shows how far it has come. */
  public void forEach(String what, int from, int to, IntConsumer action) {
    AtomicInteger done = new AtomicInteger(from);
    ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
    try {
      IntStream.range(from, to)
          .mapToObj(
              index ->
                  CompletableFuture.runAsync(
                      () -> {
                        action.accept(index);
                        int count = done.incrementAndGet();
                        if (count % 2000 == 0 || count == to) {
                          say(what + ": " + count + " of " + to);
                        }
                      },
                      senders))
          .toList()
          .forEach(Futures::getUnchecked);
    } finally {
      senders.shutdownNow();
    }
  }

  /** Shows a line of progress. */
  public void say(String line) {
    long seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1000;
    System.err.printf("%d:%02d %s: %s%n", seconds / 60, seconds % 60, workload.name(), line);
  }
}
