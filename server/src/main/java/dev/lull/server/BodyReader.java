package dev.lull.server;

import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.eclipse.jetty.io.Content;

/** Reads one request's body as it arrives, so that a slow peer holds no thread. */
final class BodyReader implements Runnable {
  private final Content.Source source;
  private final int limit;
  private final Semaphore budget;
  private final Consumer<byte[]> onBody;
  private final Consumer<Response> onRefusal;
  private final List<byte[]> parts = new ArrayList<>();
  private int size;

  /**
   * One of the two consumers is called, once.
   *
   * @param budget the bytes that all requests may hold; {@code onBody} must give back the body's
   */
  BodyReader(
      Content.Source source,
      int limit,
      Semaphore budget,
      Consumer<byte[]> onBody,
      Consumer<Response> onRefusal) {
    this.source = source;
    this.limit = limit;
    this.budget = budget;
    this.onBody = onBody;
    this.onRefusal = onRefusal;
  }

  @Override
  public void run() {
    if (source.getLength() > limit) {
      refuse(tooLarge());
      return;
    }
    for (Content.Chunk chunk = source.read(); chunk != null; chunk = source.read()) {
      if (Content.Chunk.isFailure(chunk)) {
        refuse(Response.text(400, "The body did not arrive whole"));
        return;
      }
      boolean last = chunk.isLast();
      byte[] part = new byte[chunk.remaining()];
      chunk.getByteBuffer().get(part);
      chunk.release();
      if (part.length > limit - size) {
        refuse(tooLarge());
        return;
      }
      if (!budget.tryAcquire(part.length)) {
        refuse(Response.text(503, "The requests in progress would fill an eighth of the heap"));
        return;
      }
      size += part.length;
      parts.add(part);
      if (last) {
        byte[] body = Bytes.concat(parts.toArray(byte[][]::new));
        parts.clear();
        onBody.accept(body);
        return;
      }
    }
    source.demand(this);
  }

  private Response tooLarge() {
    return Response.text(413, "The body is larger than the limit of " + limit + " bytes");
  }

  private void refuse(Response response) {
    budget.release(size);
    onRefusal.accept(response);
  }
}
