package dev.lull.spi.support;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;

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

  /** Throws if {@link #cancel} has been called. */
  public void check() throws IOException {
    if (isCancelled()) {
      throw new IOException("Cancelled");
    }
  }
}
