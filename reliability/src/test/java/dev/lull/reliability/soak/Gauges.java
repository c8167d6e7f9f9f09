package dev.lull.reliability.soak;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.lull.reliability.stage.Agent;
import dev.lull.testkit.AuditLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the measures: from the kernel, the JVM and the API servers where they know. */
record Gauges(Agent agent, List<AuditLog> audits) {
  Map<Measure, Long> read() {
    String total = Iterables.getLast(agent.heapHistogram().lines().toList());
    List<String> series =
        agent.get("/metrics").lines().filter(line -> !line.startsWith("#")).toList();
    return Map.of(
        Measure.THREADS,
        (long) entries("task").size(),
        Measure.SOCKETS,
        entries("fd").stream().filter(Gauges::isSocket).count(),
        Measure.HANDLERS,
        series.stream()
            .filter(line -> line.startsWith("lull_informer_handlers{"))
            .mapToLong(Gauges::lastNumber)
            .sum(),
        Measure.WATCHES,
        audits.stream().mapToLong(log -> log.openWatches().size()).sum(),
        Measure.SERIES,
        series.stream().map(Gauges::withoutFixedLabels).distinct().count(),
        Measure.HEAP,
        lastNumber(total) / 1024);
  }

  private List<Path> entries(String folder) {
    try (Stream<Path> entries = Files.list(Path.of("/proc", Long.toString(agent.pid()), folder))) {
      return entries.toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isSocket(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  /** These have few values, and a rare one, such as a 409, may first appear at any time. */
  private static String withoutFixedLabels(String line) {
    return line.substring(0, line.lastIndexOf(' '))
        .replaceAll("\\b(code|method|verb|cause|action|gc)=\"[^\"]*\"", "");
  }

  private static long lastNumber(String line) {
    return (long) Double.parseDouble(Iterables.getLast(Splitter.on(' ').split(line.strip())));
  }
}
