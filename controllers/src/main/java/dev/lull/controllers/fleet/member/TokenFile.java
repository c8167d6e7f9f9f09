package dev.lull.controllers.fleet.member;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A token in a folder that only this user can open. A connection reads a kubeconfig's {@code
 * tokenFile} before each request, so it takes up a new token and keeps its watches and caches.
 *
 * <p>The folder has a lock, which ends with the process. So the next agent can tell the folders of
 * one that was killed from those of one that runs, and deletes them.
 */
final class TokenFile {
  private static final Logger log = LoggerFactory.getLogger(TokenFile.class);

  private static final String PREFIX = "lull-token-";
  private static final String LOCK = "lock";

  /** Process ids repeat in containers. */
  private static final String OWN_PREFIX =
      PREFIX
          + ProcessHandle.current().pid()
          + "-"
          + ProcessHandle.current().info().startInstant().map(Instant::toEpochMilli).orElse(0L)
          + "-";

  private static final AtomicBoolean swept = new AtomicBoolean();

  private final Path folder;
  private final FileChannel lock;

  private TokenFile(Path folder) throws IOException {
    this.folder = folder;
    lock = FileChannel.open(draft(), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  /** Empty if there is nowhere to write. */
  static Optional<TokenFile> holding(String token) {
    TokenFile file;
    try {
      file = new TokenFile(Files.createTempDirectory(OWN_PREFIX));
    } catch (IOException e) {
      log.warn("A renewed token will need a new connection: {}", e.toString());
      return Optional.empty();
    }
    if (!swept.getAndSet(true)) {
      file.deleteLeftovers();
    }
    if (file.lock() && file.replace(token)) {
      return Optional.of(file);
    }
    file.delete();
    return Optional.empty();
  }

  /** The lock gets its name only once it is held, or another agent might find it free. */
  private boolean lock() {
    try {
      FileLock unused = lock.lock();
      Files.move(draft(), folder.resolve(LOCK), StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (IOException e) {
      log.warn("A renewed token will need a new connection: {}", e.toString());
      return false;
    }
  }

  private void deleteLeftovers() {
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(folder.resolveSibling("."), PREFIX + "*")) {
      for (Path other : folders) {
        // Opening and closing one of this process's own locks would release it.
        if (!other.getFileName().toString().startsWith(OWN_PREFIX)) {
          deleteIfLeftOver(other);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      log.warn("Cannot look for the tokens of earlier agents: {}", e.toString());
    }
  }

  private void deleteIfLeftOver(Path other) {
    try {
      if (Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(folder))) {
        try (FileChannel theirs = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
          if (theirs.tryLock() != null) {
            delete(other);
          }
        }
      }
    } catch (IOException e) {
      log.debug("{} is left alone: {}", other, e.toString());
    }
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
      lock.close();
      delete(folder);
    } catch (IOException e) {
      log.warn("Cannot delete a token's file: {}", e.toString());
    }
  }

  private static void delete(Path folder) throws IOException {
    for (String name : List.of("draft", "token", LOCK)) {
      Files.deleteIfExists(folder.resolve(name));
    }
    Files.deleteIfExists(folder);
  }
}
