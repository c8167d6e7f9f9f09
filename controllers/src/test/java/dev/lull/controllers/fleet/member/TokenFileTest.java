package dev.lull.controllers.fleet.member;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Token files of several processes that share a temporary folder. */
@Tag("long")
class TokenFileTest {
  private final List<Process> processes = new ArrayList<>();

  /** Holds a token until its input ends. */
  static final class Holder {
    private Holder() {}

    public static void main(String[] arguments) throws IOException {
      TokenFile file = TokenFile.holding("secret").orElseThrow();
      System.out.println(file.path());
      System.in.readAllBytes();
      file.delete();
    }
  }

  private Path startHolder(Path temporary) throws IOException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                Holder.class.getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    processes.add(process);
    return Path.of(
        process
            .inputReader(UTF_8)
            .lines()
            .filter(line -> line.endsWith("/token"))
            .findFirst()
            .orElseThrow());
  }

  @AfterEach
  void killHolders() {
    processes.forEach(Process::destroyForcibly);
  }

  @Test
  void theNextAgentDeletesTheTokenOfAKilledOneAndNotThatOfARunningOne(@TempDir Path temporary)
      throws IOException, InterruptedException {
    Path killed = startHolder(temporary);
    Path running = startHolder(temporary);
    processes.get(0).destroyForcibly().waitFor();
    assertThat(killed).exists();

    startHolder(temporary);

    assertThat(killed.getParent()).doesNotExist();
    assertThat(running).hasContent("secret");
    for (Process process : processes.subList(1, 3)) {
      process.getOutputStream().close();
      process.waitFor();
    }
    assertThat(temporary).isEmptyDirectory();
  }
}
