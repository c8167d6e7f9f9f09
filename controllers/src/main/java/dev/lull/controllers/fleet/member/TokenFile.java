package dev.lull.controllers.fleet.member;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A token in a folder that only this user can open. A connection reads a kubeconfig's {@code
 * tokenFile} before each request, so it takes up a new token and keeps its watches and caches.
 */
final class TokenFile {
  private static final Logger log = LoggerFactory.getLogger(TokenFile.class);

  private final Path folder;

  private TokenFile(Path folder) {
    this.folder = folder;
  }

  /** Empty if there is nowhere to write. */
  static Optional<TokenFile> holding(String token) {
    TokenFile file;
    try {
      file = new TokenFile(Files.createTempDirectory("lull-token-"));
    } catch (IOException e) {
      log.warn("A renewed token will need a new connection: {}", e.toString());
      return Optional.empty();
    }
    if (file.replace(token)) {
      return Optional.of(file);
    }
    file.delete();
    return Optional.empty();
  }

  Path path() {
    return folder.resolve("token");
  }

  private Path draft() {
    return folder.resolve("draft");
  }

  /** Says whether that worked. No reader sees half a token. */
  boolean replace(String token) {
    try {
      Files.move(Files.writeString(draft(), token), path(), StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (IOException e) {
      log.warn("A renewed token needs a new connection: {}", e.toString());
      return false;
    }
  }

  void delete() {
    try {
      Files.deleteIfExists(draft());
      Files.deleteIfExists(path());
      Files.deleteIfExists(folder);
    } catch (IOException e) {
      log.warn("Cannot delete a token's file: {}", e.toString());
    }
  }
}
