package dev.lull.agent.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testkit.contract.SharedOutBackends;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ArgumentsSource;

@Tag("long")
class DemoIT {
  @ParameterizedTest
  @ArgumentsSource(SharedOutBackends.class)
  void theCheckPasses(String backend, @TempDir Path folder)
      throws IOException, InterruptedException {
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder("../demo", "--no-build", "--check", "--backend", backend)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process demo = builder.start();
    try {
      boolean passed = demo.waitFor(10, TimeUnit.MINUTES) && demo.exitValue() == 0;

      assertThat(passed).as(Files.readString(output)).isTrue();
      assertThat(output)
          .content()
          .contains("runs fleet on the " + backend + " backend", "The demo passed");
    } finally {
      demo.destroy();
    }
  }
}
