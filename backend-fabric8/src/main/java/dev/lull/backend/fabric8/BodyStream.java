package dev.lull.backend.fabric8;

import static java.util.Objects.requireNonNull;

import dev.lull.spi.support.Cancellation;
import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A body that fabric8 pushes, as a stream. It asks for a chunk only when it has run dry. */
final class BodyStream extends InputStream implements AsyncBody.Consumer<List<ByteBuffer>> {
  private final BlockingQueue<ByteBuffer> chunks = new LinkedBlockingQueue<>();
  private final ByteBuffer end = ByteBuffer.allocate(0);
  private ByteBuffer chunk = ByteBuffer.allocate(0);
  private volatile @Nullable AsyncBody source;
  private volatile @Nullable Throwable failure;

  /** Joins this to its reply, once the headers have come. */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome reaches the reader.
  void start(AsyncBody body, Cancellation cancellation) {
    source = body;
    body.done().whenComplete((nothing, thrown) -> finish(thrown));
    cancellation.onCancel(() -> finish(new CancellationException()));
  }

  private void finish(@Nullable Throwable thrown) {
    if (thrown != null) {
      failure = thrown;
    }
    chunks.add(end);
  }

  @Override
  public void consume(List<ByteBuffer> buffers, AsyncBody body) {
    // Each request for more must wake the reader, even with nothing.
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
          throw Exchanges.asIoException(thrown);
        }
        return false;
      }
      if (chunks.isEmpty()) {
        requireNonNull(source).consume();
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
    AsyncBody body = requireNonNull(source);
    if (!body.done().isDone()) {
      body.cancel();
    }
  }
}
