package dev.lull.backend.fabric8;

import dev.lull.transport.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A body that the client pushes, as a stream. It asks for a chunk only when it has none left. */
final class BodyStream extends InputStream {
  private final BlockingQueue<ByteBuffer> chunks = new LinkedBlockingQueue<>();
  private final ByteBuffer end = ByteBuffer.allocate(0);
  private ByteBuffer chunk = ByteBuffer.allocate(0);
  private volatile Runnable requestChunk = () -> {};
  private volatile Runnable abortIfUnfinished = () -> {};
  private volatile @Nullable Throwable failure;

  /** Joins this to its reply, once the headers have come. */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome reaches the reader.
  void start(
      Runnable requestChunk, Runnable abort, CompletableFuture<?> done, Cancellation cancellation) {
    this.requestChunk = requestChunk;
    this.abortIfUnfinished =
        () -> {
          if (!done.isDone()) {
            abort.run();
          }
        };
    done.whenComplete((nothing, thrown) -> finish(thrown));
    cancellation.onCancel(() -> finish(new IOException("Cancelled")));
  }

  private void finish(@Nullable Throwable thrown) {
    if (thrown != null) {
      failure = thrown;
    }
    chunks.add(end);
  }

  /** Takes the client's answer to a request for a chunk. */
  void add(List<ByteBuffer> buffers) {
    // An empty answer must wake the reader too, so that it asks again.
    chunks.addAll(buffers.isEmpty() ? List.of(ByteBuffer.allocate(0)) : buffers);
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(chunk.get()) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    } else if (!fill()) {
      return -1;
    }
    int count = Math.min(length, chunk.remaining());
    chunk.get(into, offset, count);
    return count;
  }

  @Override
  public int available() {
    return chunk.remaining();
  }

  @SuppressWarnings("ReferenceEquality") // The end marker is known by its identity.
  private boolean fill() throws IOException {
    while (!chunk.hasRemaining()) {
      if (chunk == end) {
        Throwable thrown = failure;
        if (thrown != null) {
          throw thrown instanceof IOException io
              ? io
              : new IOException(thrown.getMessage(), thrown);
        }
        return false;
      }
      if (chunks.isEmpty()) {
        requestChunk.run();
      }
      try {
        chunk = chunks.take();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted");
      }
    }
    return true;
  }

  @Override
  public void close() {
    abortIfUnfinished.run();
  }
}
