package dev.lull.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads {@code tls.crt} and {@code tls.key} from a folder. It compares their content each second,
 * since the kubelet swaps a link above them, which neither a file watch nor a timestamp need show.
 * A pair that is half written is passed over, and the last good one stays in use.
 */
final class CertificateFiles implements CertificateSource {
  private static final Logger log = LoggerFactory.getLogger(CertificateFiles.class);
  private static final int MAX_BYTES = 1 << 20;

  private final Path folder;
  private final Consumer<ServingCertificate> server;
  private volatile List<String> loaded = List.of();
  private volatile String problem = "";

  CertificateFiles(Path folder, Consumer<ServingCertificate> server) {
    this.folder = folder;
    this.server = server;
    reload();
  }

  @Override
  public void run() {
    try {
      while (true) {
        TimeUnit.SECONDS.sleep(1);
        reload();
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public Optional<String> pending() {
    return loaded.isEmpty() ? Optional.of(problem) : Optional.empty();
  }

  void reload() {
    try {
      List<String> pair = List.of(read("tls.crt"), read("tls.key"));
      if (!pair.equals(loaded)) {
        server.accept(ServingCertificate.parse(pair.get(0), pair.get(1)));
        loaded = pair;
      }
      problem = "";
    } catch (IOException e) {
      report(e.toString());
    } catch (IllegalArgumentException | IllegalStateException e) {
      report("" + e.getMessage());
    }
  }

  private void report(String cause) {
    String line = "tls.crt and tls.key in " + folder + " are not usable: " + cause;
    if (!line.equals(problem) && !Thread.currentThread().isInterrupted()) {
      log.warn("{}", line);
    }
    problem = line;
  }

  private String read(String name) throws IOException {
    try (InputStream file = Files.newInputStream(folder.resolve(name))) {
      return new String(file.readNBytes(MAX_BYTES), ISO_8859_1);
    }
  }
}
