package dev.lull.internal.informer;

import dev.lull.model.ApiException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that one cluster's caches may take, so that an endless reply fails one informer instead
 * of exhausting the JVM's memory.
 *
 * <p>Each store, unfinished list and large buffer has a {@link Reservation}, and none may hold more
 * than is still free. So one alone can take half, and small caches always find room.
 */
final class HeapBudget {
  private final long limit;
  private final AtomicLong taken = new AtomicLong();

  HeapBudget(long limit) {
    this.limit = limit;
  }

  /** Most of the heap for the manager's own cluster, and less for any that it connects to. */
  static HeapBudget forCluster(String name) {
    long quarter = Runtime.getRuntime().maxMemory() / 4;
    return new HeapBudget(name.isEmpty() ? 3 * quarter : quarter);
  }

  Reservation reserve() {
    return new Reservation();
  }

  /** The bytes that one holder has. After closing it holds none, and ignores additions. */
  final class Reservation implements AutoCloseable {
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
