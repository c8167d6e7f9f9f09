package dev.lull.spi;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/**
 * One client's HTTP to one server: connections, TLS and credentials. It never retries a request,
 * follows a redirect or sets a time limit, because {@code core} owns back-off and deadlines. Open
 * watches must not hold up other requests.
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
   * HTTP/2 pings make it. If not, {@code core} renews watches often enough to notice by itself.
   */
  boolean detectsSilence();

  /** Says that a call got no answer in time, so that later calls avoid its connection. */
  void abandonConnections();

  /** Closes the sockets and joins the threads that this transport made, and no others. */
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

  /** A reply whose body streams, with back-pressure. */
  interface Response extends Closeable {
    /** The HTTP status. */
    int code();

    /** The first value of a header, whatever the case of its name. */
    Optional<String> header(String name);

    /** The body as it was sent: {@code core} asks for compression, and undoes it. */
    InputStream body();
  }
}
