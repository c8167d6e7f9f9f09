package dev.lull.server;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * Gives each connection a deadline, since Jetty's idle timeout starts anew with each byte. At
 * capacity it closes the connection that has gone longest without progress. If it refused the
 * newest instead, slow peers could lock out a probe.
 */
final class ConnectionLimiter implements Connection.Listener {
  private record Phase(Scheduler.Task deadline, @Nullable Future<?> work) {}

  private final HttpListener.Limits limits;
  private final Scheduler scheduler;

  /** Ordered by when the present phase began. */
  private final Map<Connection, Phase> open = new LinkedHashMap<>();

  ConnectionLimiter(HttpListener.Limits limits, Scheduler scheduler) {
    this.limits = limits;
    this.scheduler = scheduler;
  }

  @Override
  public void onOpened(Connection connection) {
    Connection oldest;
    synchronized (this) {
      open.put(connection, phase(connection, limits.arrival()));
      if (open.size() <= limits.connections()) {
        return;
      }
      oldest = open.keySet().iterator().next();
    }
    cutOff(oldest);
  }

  void requestArrived(Connection connection) {
    advance(connection, limits.answer());
  }

  void answered(Connection connection) {
    advance(connection, limits.keepAlive());
  }

  /** Has the work interrupted if the connection closes first. */
  void workOn(Connection connection, Future<?> work) {
    synchronized (this) {
      if (open.computeIfPresent(connection, (same, now) -> new Phase(now.deadline(), work))
          != null) {
        return;
      }
    }
    work.cancel(true);
  }

  @Override
  public void onClosed(Connection connection) {
    Phase last;
    synchronized (this) {
      last = open.remove(connection);
    }
    if (last != null) {
      last.deadline().cancel();
      if (last.work() != null) {
        last.work().cancel(true);
      }
    }
  }

  private synchronized void advance(Connection connection, Duration limit) {
    Phase ended = open.remove(connection);
    if (ended != null) {
      ended.deadline().cancel();
      open.put(connection, phase(connection, limit));
    }
  }

  private Phase phase(Connection connection, Duration limit) {
    return new Phase(scheduler.schedule(() -> cutOff(connection), limit), null);
  }

  private void cutOff(Connection connection) {
    connection.getEndPoint().close();
    onClosed(connection);
  }
}
