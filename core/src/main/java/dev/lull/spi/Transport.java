package dev.lull.spi;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One client's HTTP to one server: connections, TLS and credentials. It never retries a request,
 * follows a redirect or sets a time limit, because Lull owns back-off and deadlines. Open watches
 * must not hold up other requests.
 */
public interface Transport extends AutoCloseable {
  /** The server's URL, without credentials. */
  URI server();

  /** The namespace of the kubeconfig's context or of the Pod, if there is one. */
  default Optional<String> namespace() {
    return Optional.empty();
  }

  /** Prepares a request, without blocking. */
  Call newCall(Request request);

  /**
   * Whether a connection that goes silent fails its calls within {@code Timing.SILENCE_LIMIT}, as
   * HTTP/2 pings make it. If not, Lull renews watches often enough to notice by itself.
   */
  boolean detectsSilence();

  /** Says that a call got no answer in time, so that later calls avoid its connection. */
  void abandonConnections();

  /**
   * A transport with the same credentials and connections of its own, which closes with this one.
   * Leases are renewed through it, so that they wait behind no list, watch or write. By default it
   * is this transport.
   */
  default Transport reserved() {
    return this;
  }

  /** Cancels every call, and ends the sockets and threads that this transport made. */
  @Override
  void close();

  /** One request and its reply. */
  interface Call {
    /** Sends the request and waits for the reply's headers. */
    Response execute() throws IOException;

    /**
     * Makes {@link #execute} and reads of the body fail at once. Does not block, and may be called
     * from any thread at any time.
     */
    void cancel();
  }

  /**
   * A request.
   *
   * @param target the encoded path and query, which follow any path in the server's URL
   * @param headers all but credentials, with {@code User-Agent}
   * @param body empty if there is none
   */
  @SuppressWarnings("ArrayRecordComponent") // Handed over once, never compared.
  record Request(String method, String target, Map<String, String> headers, byte[] body) {}

  /**
   * A reply.
   *
   * @param code the HTTP status
   * @param headers finds every value of a header, whatever the case of its name
   * @param body streams with back-pressure. A transport leaves it as it was sent: Lull asks for
   *     compression, and undoes it. Closing it releases the connection
   */
  record Response(int code, Function<String, List<String>> headers, InputStream body)
      implements Closeable {
    /** The first value of a header, whatever the case of its name. */
    public Optional<String> header(String name) {
      return headers.apply(name).stream().findFirst();
    }

    @Override
    public void close() throws IOException {
      body.close();
    }
  }
}
