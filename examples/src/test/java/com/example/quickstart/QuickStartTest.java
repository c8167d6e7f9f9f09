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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the docs' first controller as a reader would: a program, with one backend. */
@Tag("long")
class QuickStartTest {
  private static final String DEFINITION =
      """
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: sites.example.com},
       spec: {group: example.com, scope: Namespaced, names: {kind: Site, plural: sites}, versions: [
         {name: v1, served: true, storage: true, subresources: {status: {}},
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
      """;
  private static final String SITE =
      "{apiVersion: example.com/v1, kind: Site, metadata: {name: hello}, spec: {html: <h1>Hello</h1>}}";

  @Test
  void publishesASiteAndStopsOnSigterm(@SharedCluster TestCluster cluster, @TempDir Path folder)
      throws IOException, InterruptedException {
    Admin admin = cluster.admin();
    admin.apply(DEFINITION);
    String site = admin.path(admin.apply("default", SITE).get(0));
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
