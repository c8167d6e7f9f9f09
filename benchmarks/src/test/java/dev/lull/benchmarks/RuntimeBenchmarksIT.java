package dev.lull.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Keeps the workloads working. It asserts nothing about speed or memory. */
@Tag("long")
class RuntimeBenchmarksIT {
  private static final Path OUT = Path.of("target/smoke");

  @Test
  void thePodsAreCachedByEveryContender() throws Exception {
    assertThat(Benchmarks.execute("--smoke", "--only=pods", "--out=" + OUT)).isZero();

    assertThat(Files.readAllLines(OUT.resolve("runtime.md")))
        .anyMatch(line -> line.matches("\\| 100 Pods: time to sync, s( \\| [\\d.]+){6} \\| ≤.*"));
  }

  @Test
  void everyRuntimeWorkloadRunsWithEveryContender() throws Exception {
    assertThat(Benchmarks.execute("--smoke", "--only=runtime", "--out=" + OUT)).isZero();

    assertThat(Files.readAllLines(OUT.resolve("runtime.md")))
        .filteredOn(line -> line.startsWith("| "))
        .hasSize(1 + 16)
        .anyMatch(line -> line.matches(".* 25 settled objects: writes \\| 0 \\| 0 \\|.*0, met.*"));
    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(OUT.resolve("images/performance-runtime.svg").toFile())
                .getDocumentElement()
                .getTextContent())
        .contains("100 Pods: retained heap", "client-java");
  }
}
