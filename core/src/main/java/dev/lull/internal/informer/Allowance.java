package dev.lull.internal.informer;

import dev.lull.model.ApiException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that one cluster's caches may take, so that a server which sends without end stops an
 * informer and not the process.
 *
 * <p>Each store, list in the making and large buffer has a {@link Share}, and none may hold more
 * than is still free. So one alone can have half, and however many are greedy, there is room left
 * for the modest.
 */
final class Allowance {
  private final long limit;
  private final AtomicLong taken = new AtomicLong();

  Allowance(long limit) {
    this.limit = limit;
  }

  /** Most of the heap for the manager's own cluster, and less for any that it connects to. */
  static Allowance forCluster(String name) {
    long quarter = Runtime.getRuntime().maxMemory() / 4;
    return new Allowance(name.isEmpty() ? 3 * quarter : quarter);
  }

  Share share() {
    return new Share();
  }

  /** One holder's part. Closing gives it back for good. */
  final class Share implements AutoCloseable {
    private long held;
    private boolean closed;

    /** Notes that so many more bytes are held, or fewer. */
    synchronized void add(long bytes) {
      if (!closed) {
        held += bytes;
        taken.addAndGet(bytes);
      }
    }

    /** As {@link #add}, but fails if that was growth beyond what is allowed. */
    synchronized void grow(long bytes) {
      add(bytes);
      if (bytes > 0) {
        check();
      }
    }

    synchronized void check() {
      if (held > limit - taken.get()) {
        throw new ApiException(
            "BadReply",
            "The server sends more than fits: this cluster's caches may take %d MiB, and none more"
                    .formatted(limit >> 20)
                + " than is left free. Narrow the source, or raise -Xmx",
            null);
      }
    }

    @Override
    public synchronized void close() {
      add(-held);
      closed = true;
    }
  }
}
