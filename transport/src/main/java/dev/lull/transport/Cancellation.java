package dev.lull.transport;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Carries a cancel from any thread to work that may not have started yet. */
public final class Cancellation {
  private final CompletableFuture<Boolean> signal = new CompletableFuture<>();

  Cancellation() {}

  /** Runs the actions, once. */
  public void cancel() {
    signal.complete(true);
  }

  boolean isCancelled() {
    return signal.isDone();
  }

  /** Runs the action on cancelling, or now if that has happened. It must not block. */
  @SuppressWarnings("FutureReturnValueIgnored") // The actions only signal, and do not throw.
  public void onCancel(Runnable action) {
    signal.thenRun(action);
  }

  /**
   * Waits for an asynchronous client's result. A cancel cancels the future. An interrupt cancels
   * the whole call, and stays set.
   */
  public <T> T await(Future<T> result) throws IOException {
    onCancel(() -> result.cancel(true));
    try {
      return result.get();
    } catch (InterruptedException e) {
      cancel();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted");
    } catch (ExecutionException | CancellationException e) {
      // Clients wrap the exception that names the cause, such as a certificate that is not trusted.
      for (Throwable cause : Lists.reverse(Throwables.getCausalChain(e))) {
        if (cause instanceof IOException named && named.getMessage() != null) {
          throw named;
        }
      }
      throw new IOException(isCancelled() ? "Cancelled" : e.getMessage(), e);
    }
  }

  /** Throws if {@link #cancel} has been called. */
  public void check() throws IOException {
    if (isCancelled()) {
      throw new IOException("Cancelled");
    }
  }
}
