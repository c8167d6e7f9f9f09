package dev.lull.benchmarks.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/**
 * The measured JVM's side of the conversation. Each line of input is a question and a number, and
 * is answered with a number. The JVM ends with its input, so it never outlives the benchmark.
 */
public final class Probe {
  private final Map<String, Answer> answers = new HashMap<>();

  /** Answers one question, and may wait until it can. */
  @FunctionalInterface
  public interface Answer {
    /** The answer for this argument. */
    double to(long argument) throws Exception;
  }

  /** A probe that knows {@code cpu}, in seconds, and {@code heap}, in megabytes. */
  public Probe() {
    answers.put("cpu", unused -> cpuSeconds());
    answers.put("heap", unused -> heapMegabytes());
  }

  /** Adds a question. */
  public Probe on(String question, Answer answer) {
    answers.put(question, answer);
    return this;
  }

  /** Answers until the input ends or an answer fails, then ends the JVM. */
  @SuppressWarnings({"SystemExitOutsideMain", "CatchAndPrintStackTrace"}) // It is the main loop.
  public void serve() {
    try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] words = line.split(" ", 2);
        Answer answer = requireNonNull(answers.get(words[0]), words[0]);
        System.out.println(answer.to(Long.parseLong(words[1])));
      }
    } catch (Exception e) {
      e.printStackTrace();
    } finally {
      System.exit(0);
    }
  }

  private static double cpuSeconds() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime()
        / 1e9;
  }

  private static double heapMegabytes() {
    System.gc(); // What it leaves to reference queues goes with the next.
    long least = Long.MAX_VALUE;
    // The serial collector leaves dead objects in place, except at every fourth collection.
    for (int collection = 0; collection < 4; collection++) {
      System.gc();
      least = Math.min(least, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
    return least / 1e6;
  }
}
