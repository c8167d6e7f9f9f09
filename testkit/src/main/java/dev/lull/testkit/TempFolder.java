package dev.lull.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This JVM's temporary folder, which goes when the JVM does, however it ends. */
final class TempFolder {
  /** Waits for its input to close, and then a moment more for the servers to die. */
  private static final String JANITOR =
      "trap '' INT HUP TERM; read -r _; test -e \"$1\" || exit; sleep 1; rm -rf \"$1\"";

  private static final Path ROOT = createRoot();

  private TempFolder() {}

  static Path folder(String prefix) {
    try {
      return Files.createTempDirectory(ROOT, prefix + "-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path write(Path file, String text) {
    try {
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One at a time, since a cluster may be closing while the JVM ends. */
  static synchronized void delete(Path folder) {
    try {
      if (Files.exists(folder)) {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path createRoot() {
    try {
      Path root = Files.createTempDirectory("lull-testkit-").toAbsolutePath();
      Process janitor =
          new ProcessBuilder("/bin/sh", "-c", JANITOR, "lull-testkit", root.toString()).start();
      Runnable cleanUp =
          () -> {
            ChildProcess.closeAll();
            delete(root);
            ChildProcess.dismiss(janitor);
          };
      Runtime.getRuntime().addShutdownHook(TestkitResources.thread("clean-up", cleanUp));
      return root;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
