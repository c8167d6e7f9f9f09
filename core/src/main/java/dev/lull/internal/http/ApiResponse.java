package dev.lull.internal.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lull.internal.thread.Cancellable;
import dev.lull.internal.thread.Scope;
import dev.lull.internal.thread.Task;
import dev.lull.model.ApiException;
import dev.lull.model.Json;
import dev.lull.spi.Transport;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * One exchange, from before it is sent until it is closed. Its deadline, its task's cancellation or
 * its scope's closing each cancel the call, which unblocks whoever reads it. A failed read throws
 * {@link ApiException}, which says which of them it was.
 */
public final class ApiResponse extends InputStream implements Cancellable {
  private static final int ERROR_BODY_LIMIT = 1 << 20;

  private final ApiRequest request;
  private final Transport transport;
  private final Transport.Call call;
  private final Scope scope;
  private final List<Cancellable> ties;
  private Cancellable deadline = NOTHING;
  private Transport.@Nullable Response response;
  private @Nullable InputStream body;
  private volatile @Nullable Duration timedOutAfter;
  private volatile boolean cancelled;
  private boolean drained;

  ApiResponse(ApiRequest request, Transport transport, Transport.Call call, Scope scope) {
    this.request = request;
    this.transport = transport;
    this.call = call;
    this.scope = scope;
    this.ties = List.of(scope.onCancel(this), Task.whileBlockedOn(this));
    allow(request.timeout());
  }

  /** Replaces the deadline with one this far from now. */
  public void allow(Duration time) {
    deadline.cancel();
    deadline =
        scope.after(
            time,
            () -> {
              timedOutAfter = time;
              call.cancel();
            });
  }

  /** The HTTP status. */
  public int code() {
    return requireNonNull(response).code();
  }

  /** The first value of a header. */
  public Optional<String> header(String name) {
    return requireNonNull(response).header(name);
  }

  /** Every value of a header. */
  public List<String> headers(String name) {
    return requireNonNull(response).headers().apply(name);
  }

  /** This reply if its status is 2xx; else closes it and throws the server's reason. */
  public ApiResponse successful() {
    if (code() / 100 == 2) {
      return this;
    }
    try (ApiResponse failed = this) {
      throw Failures.of(code(), failed.status(), header("Retry-After"));
    }
  }

  /** Reads a refusal's {@code Status}. It is empty if the body is not JSON, as from a proxy. */
  public JsonNode status() {
    try {
      return Json.MAPPER.readTree(upTo(ERROR_BODY_LIMIT));
    } catch (JacksonException | NumberFormatException notJson) {
      return Json.object();
    }
  }

  /** The whole body, which is refused if it unpacks to more than the limit. */
  public byte[] bytes(int limit) {
    byte[] bytes = upTo(limit + 1);
    if (bytes.length > limit) {
      throw new ApiException(
          "BadReply", "The reply to " + request + " is larger than " + limit + " bytes", null);
    }
    return bytes;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    try {
      if (body == null) {
        InputStream sent = requireNonNull(response).body();
        boolean zipped = header("Content-Encoding").filter("gzip"::equalsIgnoreCase).isPresent();
        body = zipped ? new GZIPInputStream(sent, 1 << 15) : sent;
      }
      int count = body.read(buffer, offset, length);
      drained = count < 0;
      return count;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
    call.cancel();
  }

  @Override
  public void close() {
    deadline.cancel();
    ties.forEach(Cancellable::cancel);
    if (!drained && (response == null || code() != 304)) {
      call.cancel(); // Closing alone might wait for the rest of an endless body.
    }
    boolean interrupted = Thread.interrupted(); // Closing may have to write to the server.
    try (Closeable closedLast = response;
        Closeable closedFirst = body) {
      drained = true;
    } catch (IOException e) {
      call.cancel();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  void awaitHeaders() {
    try {
      if (cancelled) {
        throw new InterruptedIOException();
      }
      response = call.execute();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private byte[] upTo(int count) {
    try {
      return readNBytes(count);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private ApiException failure(IOException cause) {
    String what = request + " to " + transport.server();
    Duration limit = timedOutAfter;
    if (limit != null) {
      transport.abandonConnections();
      return new ApiException(
          "Timeout", what + " took more than " + limit.toMillis() + " ms", null);
    }
    if (cancelled || Thread.currentThread().isInterrupted()) {
      return new ApiException("Closed", what + " was cancelled", null);
    }
    String why = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    return new ApiException("Unreachable", what + " failed: " + Failures.oneLine(why), cause);
  }
}
