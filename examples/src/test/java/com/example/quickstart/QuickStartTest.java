package com.example.quickstart;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.testkit.Admin;
import dev.lull.testkit.SharedCluster;
import dev.lull.testkit.TestCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the docs' first controller as a reader would: a program, with one backend. */
class QuickStartTest {
  private static final Path OPERATOR = Path.of("operator");

  @Test
  void publishesASiteAndStopsOnSigterm(@SharedCluster TestCluster cluster, @TempDir Path folder)
      throws IOException, InterruptedException {
    Admin admin = cluster.admin();
    admin.apply(
        Files.readString(OPERATOR.resolve("src/main/resources/com/example/sites/install.yaml")));
    String site =
        admin.path(admin.apply("default", Files.readString(OPERATOR.resolve("site.yaml"))).get(0));
    Path log = folder.resolve("log");

    Process program = start(cluster, log);
    try {
      await().atMost(120, SECONDS).until(() -> admin.get(site).has("status") || !program.isAlive());
      assertThat(admin.get(site).at("/status/conditions/0/reason").asString(""))
          .as(Files.readString(log))
          .isEqualTo("Published");
      String page = admin.path("v1", "ConfigMap", "default", "hello");
      assertThat(admin.get(page).at("/data/index.html").asString()).isEqualTo("<h1>Hello</h1>");

      program.destroy();
      assertThat(program.waitFor(120, SECONDS)).isTrue();
    } finally {
      program.destroyForcibly();
    }
  }

  private static Process start(TestCluster cluster, Path log) throws IOException {
    String classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.contains("backend-official"))
            .collect(Collectors.joining(File.pathSeparator));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(
            java, "-XX:TieredStopAtLevel=1", "-cp", classPath, Sites.class.getName());
    builder.environment().put("KUBECONFIG", cluster.kubeconfig().file().toString());
    return builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }
}
