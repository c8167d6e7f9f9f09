package dev.lull.reliability.chaos;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.reliability.stage.Release;
import dev.lull.reliability.stage.Stage;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Shows that the oracle can fail. Four of the fleet's source files each get a fault, and their
 * classes go into a copy of the jar.
 */
@Tag("long")
class PlantedFaultsIT {
  private static final String JAR = "lull-agent.jar";
  private static final Path SOURCES =
      Path.of("../controllers/src/main/java/dev/lull/controllers/fleet");

  private record Plant(String file, String right, String wrong) {}

  private static final List<Plant> PLANTS =
      List.of(
          // Objects that it only adopted are deleted too.
          new Plant(
              "sync/SyncPlanner.java",
              "!marks.get().created() && !work.deleteStrategy().deleteAdopted()",
              "false"),
          // One wave holds every member.
          new Plant("rollout/Wave.java", "budget.coversAll()", "true"),
          // Secrets are never swept.
          new Plant(
              "sync/Pruner.java",
              "!work.wanted().has(id)",
              "!work.wanted().has(id) && !id.kind().equals(\"Secret\")"),
          // After its first revision, a placement is Ready with Pods that are not.
          new Plant(
              "status/StatusComposer.java",
              "summary(\"Available\", condition -> !condition.holds())",
              "summary(\"Available\", condition -> !condition.holds() && stored.revision() < 2)"));

  @Test
  void eachCheckFindsItsFault(@TempDir Path folder) throws IOException {
    Release faulty = plant(folder);
    Layout layout = new Layout("fabric8", 1, false, List.of());
    try (Fleet fleet = Fleet.start(layout, faulty)) {
      Trial trial = new Trial(fleet, 0);
      Scene scene = trial.scene;
      HubEdits hub = new HubEdits(fleet, scene, trial.dice);
      trial.begin();

      trial.take(hub.delete("delete object", scene.configMap(scene.web, "c")));
      trial.take(hub.delete("delete object", scene.secret(scene.web, "a")));
      trial.take(hub.put("roll out a broken image", scene.deployment(scene.web, Scene.BROKEN)));

      Stage.patiently("the oracle has found all four")
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> trial.settle(Duration.ZERO))
                      .hasMessageStartingWith("Seed 0 failed on the fabric8 backend")
                      .hasMessageFindingMatch(
                          "ConfigMap \\S+/c on \\w+ was deleted at \\d+, but Lull did not create it")
                      .hasMessageContaining("went past its budget")
                      .hasMessageFindingMatch("said Ready at \\d+, but Deployment .* not available")
                      .hasMessageFindingMatch("Secret \\S+/a on east is left over, marked")
                      .hasMessageContaining("roll out a broken image: Deployment " + scene.web));
    }
  }

  private static Release plant(Path folder) throws IOException {
    Files.copy(Release.FOLDER.resolve("lull"), folder.resolve("lull"));
    Path jar = Files.copy(Release.FOLDER.resolve(JAR), folder.resolve(JAR));
    Path classes = Files.createDirectory(folder.resolve("classes"));
    compilePlants(jar, classes);
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(it -> it.toString().endsWith(".class")).toList()) {
        Files.copy(file, zip.getPath(classes.relativize(file).toString()), REPLACE_EXISTING);
      }
    }
    return Release.in(folder);
  }

  private static void compilePlants(Path jar, Path folder) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of("-proc:none", "-nowarn", "-cp", jar.toString(), "-d", folder.toString()));
    for (Plant plant : PLANTS) {
      Path source = SOURCES.resolve(plant.file());
      String text = Files.readString(source);
      assertThat(text).as("the place for a fault in %s", source).containsOnlyOnce(plant.right());
      Path copy = folder.resolve(source.getFileName().toString());
      arguments.add(Files.writeString(copy, text.replace(plant.right(), plant.wrong())).toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .as("javac's exit code")
        .isZero();
  }
}
