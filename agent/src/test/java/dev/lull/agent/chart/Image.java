package dev.lull.agent.chart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/**
 * The agent's image as Jib built it on an empty base, unpacked.
 *
 * @param root its files
 * @param config its entrypoint, user and environment
 */
record Image(Path root, JsonNode config) {
  static Image unpack(Path folder) throws IOException {
    untar(Path.of("target/jib-image.tar"), folder);
    JsonNode manifest = Json.MAPPER.readTree(folder.resolve("manifest.json")).path(0);
    Path root = folder.resolve("root");
    for (String layer : Manifests.strings(manifest.path("Layers"))) {
      untar(folder.resolve(layer), root);
    }
    Path config = folder.resolve(manifest.path("Config").asString());
    return new Image(root, Json.MAPPER.readTree(config).path("config"));
  }

  private static void untar(Path file, Path into) throws IOException {
    Files.createDirectories(into);
    Process tar =
        new ProcessBuilder("tar", "-xf", file.toString(), "-C", into.toString())
            .redirectErrorStream(true)
            .start();
    String said = new String(tar.getInputStream().readAllBytes(), UTF_8);
    assertThat(tar.onExit().join().exitValue()).as(said).isZero();
  }
}
