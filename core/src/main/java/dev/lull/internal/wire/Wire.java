package dev.lull.internal.wire;

import com.google.common.collect.ListMultimap;
import dev.lull.spi.Transport;
import java.io.IOException;

/** One client's pool of connections to one server, under one client certificate. */
public interface Wire extends AutoCloseable {
  /** How many unused connections to keep. Only HTTP/1.1 needs more than one. */
  int MAX_IDLE_CONNECTIONS = 16;

  /** How long to keep one: less than the minute after which load balancers drop them. */
  int MAX_IDLE_SECONDS = 45;

  /**
   * Sends a request and waits for the reply's headers. The cancellation must end that wait, and any
   * read of the body.
   */
  Transport.Response send(Message message, Cancellation cancellation) throws IOException;

  /** As {@link Transport#detectsSilence()}. */
  boolean detectsSilence();

  /** Closes the sockets, and joins the threads that no other wire shares. Called once. */
  @Override
  void close();

  /**
   * A request with its credentials.
   *
   * @param target the encoded path and query, which follow the server's URL
   * @param contentType the body's; it is not among the headers
   * @param body empty if there is none
   */
  @SuppressWarnings("ArrayRecordComponent") // Handed over once, never compared.
  record Message(
      String method,
      String target,
      ListMultimap<String, String> headers,
      String contentType,
      byte[] body) {
    @Override
    public String toString() {
      return method + " " + target;
    }
  }
}
