package dev.lull.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Keeps the workload working. It asserts nothing about speed or memory. */
@Tag("long")
class FootprintIT {
  private static final Path OUT = Path.of("target/smoke");

  @Test
  void theLauncherIsComparedWithAPlainJar() throws Exception {
    String baseline = "--baseline=../agent/target/lull-agent.jar";
    assertThat(Benchmarks.execute("--smoke", "--only=footprint", baseline, "--out=" + OUT))
        .isZero();

    assertThat(Files.readAllLines(OUT.resolve("footprint.md")))
        .filteredOn(line -> line.matches("\\|[^|]+( \\| [\\d.]+ \\(× [\\d.]+\\)){2} \\| ≤ .*"))
        .hasSize(3);
  }
}
