package dev.lull.testkit;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.lull.model.Json;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Describes the threads that a test's code may have started, virtual ones included. */
final class LiveThreads {
  private static final int FRAMES = 8;
  private static final Set<String> JVM_GROUPS =
      Set.of("system", "InnocuousThreadGroup", "CarrierThreads");

  /**
   * Ours, Awaitility's, and the daemons that the JDK and OkHttp share across the process. OkHttp's
   * are ignored only while idle or waiting for a timer, not while they serve a connection.
   */
  private static final Pattern IGNORED =
      Pattern.compile(
          TestkitResources.THREAD_PREFIX
              + "|awaitility|process reaper|ForkJoinPool\\.commonPool|CompletableFutureDelay"
              + "|ForkJoinPool-\\d+-delayScheduler|VirtualThread-un|(Read-|Write-|Master|Sub)Poller"
              + "|OkHttp TaskRunner|OkHttp (?s:.*)coordinatorWait|Okio Watchdog");

  private LiveThreads() {}

  static Map<String, String> byId() {
    Map<String, String> threads = Runtime.version().feature() < 21 ? new HashMap<>() : fromDump();
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              ThreadGroup group = thread.getThreadGroup();
              if (group == null || JVM_GROUPS.contains(group.getName())) {
                threads.remove(id(thread));
              } else {
                threads.put(
                    id(thread), describe(thread.getName(), Stream.of(stack).map(String::valueOf)));
              }
            });
    threads.values().removeIf(description -> IGNORED.matcher(description).lookingAt());
    return threads;
  }

  @SuppressWarnings("deprecation") // Java 17 has no threadId().
  private static String id(Thread thread) {
    return String.valueOf(thread.getId());
  }

  /** Only a thread dump shows virtual threads, by a method that Java 17 lacks. */
  private static Map<String, String> fromDump() {
    Path folder = TempFolder.folder("threads");
    Path file = folder.resolve("dump.json");
    try {
      Class<?> format =
          Class.forName(HotSpotDiagnosticMXBean.class.getName() + "$ThreadDumpFormat");
      HotSpotDiagnosticMXBean.class
          .getMethod("dumpThreads", String.class, format)
          .invoke(
              ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class),
              file.toString(),
              format.getField("JSON").get(null));
      Map<String, String> threads = new HashMap<>();
      for (JsonNode container : Json.MAPPER.readTree(file).at("/threadDump/threadContainers")) {
        for (JsonNode thread : container.path("threads")) {
          Stream<String> stack = thread.path("stack").valueStream().map(JsonNode::asString);
          threads.put(
              thread.path("tid").asString(), describe(thread.path("name").asString(), stack));
        }
      }
      return threads;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JVM does not list its virtual threads", e);
    } finally {
      TempFolder.delete(folder);
    }
  }

  private static String describe(String name, Stream<String> stack) {
    return name + stack.limit(FRAMES).map("\n      at "::concat).collect(Collectors.joining());
  }
}
