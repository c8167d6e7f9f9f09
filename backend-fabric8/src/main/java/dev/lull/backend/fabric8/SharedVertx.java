package dev.lull.backend.fabric8;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import org.jspecify.annotations.Nullable;

/**
 * The Vert.x instance that all open adapters share, so that a hundred clusters need one event loop.
 * The last adapter to close stops it.
 */
final class SharedVertx {
  private static @Nullable Vertx vertx;
  private static int users;

  private SharedVertx() {}

  /** The instance, started if need be. Each call needs one {@link #release}. */
  static synchronized Vertx acquire() {
    if (vertx == null) {
      vertx =
          Vertx.vertx(
              new VertxOptions()
                  .setEventLoopPoolSize(1)
                  .setInternalBlockingPoolSize(1)
                  .setUseDaemonThread(true)
                  // Otherwise Vert.x makes a cache directory, which a read-only container forbids.
                  .setFileSystemOptions(
                      new FileSystemOptions()
                          .setFileCachingEnabled(false)
                          .setClassPathResolvingEnabled(false)));
    }
    users++;
    return vertx;
  }

  static synchronized void release() {
    if (--users == 0) {
      requireNonNull(vertx).close();
      vertx = null;
    }
  }
}
