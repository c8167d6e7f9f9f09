package dev.lull.benchmarks.harness;

import com.sun.management.OperatingSystemMXBean;
import dev.lull.testkit.Programs;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What the figures were measured on. */
final class Hardware {
  private Hardware() {}

  static String describe() {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return "%d cores (%s) and %d GiB, shared with etcd and kube-apiserver %s; %s, Java %s"
        .formatted(
            system.getAvailableProcessors(),
            processor().orElse(system.getArch()),
            Math.round(system.getTotalMemorySize() / Math.pow(2, 30)),
            Programs.DEFAULT_VERSION,
            system.getName(),
            System.getProperty("java.version"));
  }

  private static Optional<String> processor() {
    try {
      return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
          .filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .findFirst();
    } catch (IOException notLinux) {
      return Optional.empty();
    }
  }
}
