package dev.lull.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Keeps the fleet's benchmarks working. They run the agent's jar, so this waits until it is built.
 */
@Tag("long")
class FleetBenchmarksIT {
  private static final Path OUT = Path.of("target/smoke");

  @Test
  void everyFleetWorkloadRuns() throws Exception {
    assertThat(Benchmarks.execute("--smoke", "--only=fleet", "--out=" + OUT)).isZero();

    assertThat(Files.readAllLines(OUT.resolve("fleet.md")))
        .filteredOn(line -> line.startsWith("| "))
        .hasSize(1 + 12)
        .anyMatch(line -> line.matches("\\| Hub writes .* simulated members \\| [1-9] \\|.*"))
        .anyMatch(line -> line.matches("\\| Restart with 5 placements: writes .* 0, met \\|"));
  }

  @Test
  void aBundleIsReleased() throws Exception {
    assertThat(Benchmarks.execute("--smoke", "--only=bundle", "--out=" + OUT)).isZero();

    assertThat(Files.readAllLines(OUT.resolve("bundle.md")))
        .anyMatch(line -> line.matches(".*: hub writes \\| [1-9]\\d? \\|.*"));
  }

  @Test
  void aKilledShardCausesNoWriteOnAMember() throws Exception {
    assertThat(Benchmarks.execute("--smoke", "--only=shards-fabric8", "--out=" + OUT)).isZero();

    assertThat(Files.readAllLines(OUT.resolve("shards.md")))
        .filteredOn(line -> line.matches(".* killed: (deletes|writes) on members.*"))
        .hasSize(2)
        .allMatch(line -> line.endsWith(": 0, met |"));
  }
}
