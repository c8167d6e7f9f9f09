package dev.lull.internal.kubeconfig;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Credentials from a plugin, kept until they expire or the server rejects them.
 *
 * <p>One run serves all the requests that wait for it, and takes no thread of its own: they poll
 * it. A request that is cancelled leaves it running for the next, so a slow plugin still finishes
 * when requests have short deadlines.
 */
final class ExecCredentials implements Credentials {
  private static final int MAX_OUTPUT_BYTES = 1 << 20;
  private static final long POLL_MILLIS = 10;

  private final ExecPlugin plugin;
  private final Duration timeout;
  private ExecPlugin.@Nullable Grant grant;
  private @Nullable Run latest;
  private boolean closed;

  ExecCredentials(ExecPlugin plugin, Duration timeout) {
    this.plugin = plugin;
    this.timeout = timeout;
  }

  @Override
  public Proof current(BooleanSupplier cancelled) throws IOException {
    Run run;
    synchronized (this) {
      if (closed) {
        throw plugin.failure("was stopped");
      }
      if (latest != null) {
        latest.poll();
      }
      if (grant != null && Instant.now().isBefore(grant.expiry())) {
        return grant.proof();
      }
      if (latest == null) {
        latest = new Run();
      }
      run = latest;
    }
    try {
      while (!cancelled.getAsBoolean()) {
        synchronized (this) {
          run.poll();
          if (run.failure != null) {
            throw new IOException(run.failure.getMessage());
          } else if (run.proof != null) {
            return run.proof;
          }
        }
        run.process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new InterruptedIOException("Cancelled while waiting for credentials");
  }

  @Override
  public synchronized void rejected(Proof proof) {
    if (grant != null && grant.proof().equals(proof)) {
      grant = null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (latest != null) {
      latest.fail(plugin.failure("was stopped"));
    }
  }

  /** One run of the plugin, guarded by the enclosing object's lock. */
  private final class Run {
    final Process process;
    final long started = System.nanoTime();
    final ByteArrayOutputStream output = new ByteArrayOutputStream();
    @Nullable Proof proof;
    @Nullable IOException failure;

    Run() throws IOException {
      process = plugin.start();
    }

    void poll() {
      if (proof != null || failure != null) {
        return;
      }
      try {
        boolean exited = !process.isAlive();
        InputStream printed = process.getInputStream();
        output.write(printed.readNBytes(printed.available()));
        if (output.size() > MAX_OUTPUT_BYTES) {
          fail(plugin.failure("printed more than 1 MiB"));
        } else if (exited && process.exitValue() != 0) {
          fail(plugin.failure("exited with code " + process.exitValue()));
        } else if (exited) {
          grant = plugin.parse(output.toByteArray());
          proof = grant.proof();
          latest = null;
          process.destroy();
        } else if (System.nanoTime() - started > timeout.toNanos()) {
          fail(plugin.failure("did not finish within " + timeout.toMillis() + " ms"));
        }
      } catch (IOException e) {
        fail(e);
      }
    }

    void fail(IOException why) {
      failure = why;
      latest = null;
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
