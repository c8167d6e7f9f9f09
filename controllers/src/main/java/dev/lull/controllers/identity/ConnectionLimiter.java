package dev.lull.controllers.identity;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.lull.controllers.identity.TokenResponse.Status;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.SelectorManager;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * The {@link TokenServerLimits} that Jetty has no setting for: connections from one address, and
 * the time that a whole request may take to arrive. Jetty's idle timeout starts anew with each
 * byte.
 */
final class ConnectionLimiter implements SelectorManager.AcceptListener, Connection.Listener {
  private final TokenServerLimits limits;
  private final Scheduler scheduler;
  private final Map<SelectableChannel, InetAddress> admitted = new HashMap<>();
  private final Multiset<InetAddress> callers = HashMultiset.create();

  /** Of admitted connections whose request has not arrived. Whoever removes one answers it. */
  private final Map<Connection, Scheduler.Task> deadlines = new HashMap<>();

  ConnectionLimiter(TokenServerLimits limits, Scheduler scheduler) {
    this.limits = limits;
    this.scheduler = scheduler;
  }

  /** Is called in the order of arrival, which {@link #onOpened} is not. */
  @Override
  public synchronized void onAccepting(SelectableChannel channel) {
    InetAddress caller = ((SocketChannel) channel).socket().getInetAddress();
    if (admitted.size() < limits.connections()
        && callers.count(caller) < limits.connectionsPerAddress()) {
      admitted.put(channel, caller);
      callers.add(caller);
    }
  }

  @Override
  public void onOpened(Connection connection) {
    synchronized (this) {
      if (connection.getEndPoint().getTransport() instanceof SelectableChannel channel
          && admitted.containsKey(channel)) {
        deadlines.put(
            connection, scheduler.schedule(() -> expire(connection), limits.requestTime()));
        return;
      }
    }
    refuse(connection, Status.TOO_MANY_REQUESTS.because("Too many connections"));
  }

  /** Ends the connection's deadline. False if the connection was refused, or is too late. */
  synchronized boolean requestArrived(Connection connection) {
    Scheduler.Task deadline = deadlines.remove(connection);
    if (deadline != null) {
      deadline.cancel();
    }
    return deadline != null;
  }

  private void expire(Connection connection) {
    if (requestArrived(connection)) {
      refuse(connection, Status.REQUEST_TIMEOUT.because("The request came too slowly"));
    }
  }

  @Override
  public void onClosed(Connection connection) {
    requestArrived(connection);
  }

  @Override
  public synchronized void onClosed(SelectableChannel channel) {
    callers.remove(admitted.remove(channel));
  }

  @Override
  public void onAcceptFailed(SelectableChannel channel, Throwable cause) {
    onClosed(channel);
  }

  /** Jetty answers only requests, so this goes straight to the socket. */
  private static void refuse(Connection connection, TokenResponse response) {
    EndPoint socket = connection.getEndPoint();
    socket.write(Callback.from(socket::close), ByteBuffer.wrap(response.message()));
  }
}
