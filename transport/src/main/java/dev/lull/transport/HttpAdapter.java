package dev.lull.transport;

import com.google.common.collect.ListMultimap;
import dev.lull.spi.Transport;
import java.io.IOException;

/**
 * Sends requests through one HTTP client, which has a pool of connections of its own. It carries up
 * to 100 calls at once, from any thread. It never retries, follows a redirect or sets a time limit.
 */
public interface HttpAdapter extends AutoCloseable {
  /** How many unused connections to keep. Only HTTP/1.1 needs more than one. */
  int MAX_IDLE_CONNECTIONS = 16;

  /** How long to keep one: less than the minute after which load balancers drop them. */
  int MAX_IDLE_SECONDS = 45;

  /**
   * Sends a request and waits for the reply's headers. The cancellation must end that wait, and any
   * read of the body. An interrupt fails the wait with an {@code IOException}, and stays set.
   */
  Transport.Response send(Message message, Cancellation cancellation) throws IOException;

  /** As {@link Transport#detectsSilence()}. */
  boolean detectsSilence();

  /** Closes the sockets, and ends the threads that no other adapter shares. Called once. */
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
