package dev.lull.internal.kubeconfig;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Credentials from an exec plugin or an OIDC provider, kept until they expire or get a 401.
 *
 * <p>One refresh serves all the requests that wait for it. It runs on a thread of its own, so that
 * it still finishes when those requests give up.
 */
final class RefreshingCredentials implements CredentialProvider {
  record Expiring(Credentials credentials, Instant expiry) {}

  private record Refresh(FutureTask<Expiring> result, Thread thread) {}

  private final Callable<Expiring> issuer;
  private final InstantSource clock;
  private @Nullable Expiring cached;
  private @Nullable Refresh running;
  private boolean closed;

  RefreshingCredentials(Callable<Expiring> issuer, InstantSource clock) {
    this.issuer = issuer;
    this.clock = clock;
  }

  @Override
  public Credentials current(BooleanSupplier cancelled) throws IOException {
    FutureTask<Expiring> result;
    synchronized (this) {
      if (closed) {
        throw new IOException("The transport is closed");
      } else if (cached != null && clock.instant().isBefore(cached.expiry())) {
        return cached.credentials();
      } else if (running == null) {
        FutureTask<Expiring> task = new FutureTask<>(this::refresh);
        running = new Refresh(task, new Thread(task, "lull-credentials"));
        running.thread().start();
      }
      result = running.result();
    }
    while (!cancelled.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
      try {
        return result.get(10, TimeUnit.MILLISECONDS).credentials();
      } catch (TimeoutException e) {
        // Time to look at the cancellation again.
      } catch (ExecutionException e) {
        throw new IOException(requireNonNullElse(e.getCause(), e).getMessage(), e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    throw new InterruptedIOException("Cancelled while waiting for credentials");
  }

  private Expiring refresh() throws Exception {
    Expiring issued = null;
    try {
      issued = issuer.call();
      return issued;
    } finally {
      synchronized (this) {
        cached = issued;
        running = null;
      }
    }
  }

  @Override
  public synchronized void rejected(Credentials sent) {
    if (cached != null && cached.credentials().equals(sent)) {
      cached = null;
    }
  }

  @Override
  public void close() {
    Refresh last;
    synchronized (this) {
      closed = true;
      last = running;
    }
    if (last != null) {
      last.thread().interrupt();
      Uninterruptibles.joinUninterruptibly(last.thread(), Duration.ofSeconds(5));
    }
  }
}
