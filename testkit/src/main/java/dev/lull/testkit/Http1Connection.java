package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.ByteStreams;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import javax.net.ssl.SSLContext;

/**
 * One end of an HTTP/1.1 connection. The JDK's client and server will not do: the relay must break
 * a connection at a chosen byte, and leak checks must know which sockets and threads are ours.
 */
final class Http1Connection implements Closeable {
  /** A request line or a status line, and the headers after it. */
  record Head(String line, Map<String, String> headers) {
    Head {
      Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      copy.putAll(headers);
      headers = copy;
    }

    /** The method of a request is word 0 and its target word 1; so is the status of a reply. */
    String word(int index) {
      return Splitter.on(' ').splitToList(line).get(index);
    }

    int status() {
      return Integer.parseInt(word(1));
    }
  }

  private final Socket socket;
  private final InputStream in;
  private final OutputStream out;

  /** Speaks over the streams, which may be TLS on top of the socket. */
  Http1Connection(Socket socket, InputStream in, OutputStream out) {
    this.socket = socket;
    this.in = new BufferedInputStream(in);
    this.out = new BufferedOutputStream(out);
  }

  /** Connects to a loopback port; a timeout of zero lets reads wait for ever. */
  static Http1Connection connect(SSLContext tls, int port, Duration timeout) throws IOException {
    Socket socket = TestkitResources.connect(port);
    socket.setSoTimeout((int) timeout.toMillis());
    Socket secure = tls.getSocketFactory().createSocket(socket, TestkitResources.HOST, port, true);
    return new Http1Connection(socket, secure.getInputStream(), secure.getOutputStream());
  }

  Head readHead() throws IOException {
    Head head = new Head(readLine(), Map.of());
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      int colon = line.indexOf(':');
      head.headers()
          .merge(
              line.substring(0, colon),
              line.substring(colon + 1).strip(),
              (first, second) -> first + ", " + second);
    }
    return head;
  }

  /** The body after this head, as it arrives. */
  InputStream body(Head head) {
    return head.headers().containsKey("Transfer-Encoding")
        ? new Chunks()
        : ByteStreams.limit(in, Long.parseLong(head.headers().getOrDefault("Content-Length", "0")));
  }

  /** Sends a whole message. */
  void send(Head head, byte[] body) throws IOException {
    writeHead(head, "Content-Length: " + body.length);
    out.write(body);
    out.flush();
  }

  /** Begins a message whose body follows in chunks. */
  void begin(Head head) throws IOException {
    writeHead(head, "Transfer-Encoding: chunked");
    out.flush();
  }

  /** Sends a part of the body. An empty one ends it. */
  void chunk(byte[] bytes) throws IOException {
    writeLine(Integer.toHexString(bytes.length));
    out.write(bytes);
    writeLine("");
    out.flush();
  }

  /** Closes the socket beneath TLS, which never blocks and ends any read in progress. */
  @Override
  public void close() {
    TestkitResources.close(socket);
  }

  private void writeHead(Head head, String framing) throws IOException {
    writeLine(head.line());
    for (Map.Entry<String, String> header : head.headers().entrySet()) {
      if (!header.getKey().equalsIgnoreCase("Content-Length")
          && !header.getKey().equalsIgnoreCase("Transfer-Encoding")) {
        writeLine(header.getKey() + ": " + header.getValue());
      }
    }
    writeLine(framing);
    writeLine("");
  }

  private void writeLine(String line) throws IOException {
    checkArgument(line.indexOf('\n') < 0 && line.indexOf('\r') < 0, "Line break in %s", line);
    out.write((line + "\r\n").getBytes(UTF_8));
  }

  private String readLine() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("The connection closed");
      }
      line.write(next);
    }
    return line.toString(UTF_8).strip();
  }

  private final class Chunks extends InputStream {
    private int remaining;
    private boolean ended;

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      if (length == 0) {
        return 0;
      }
      if (remaining == 0 && !ended) {
        // Every chunk but the first follows the line break that ends the one before.
        String size = readLine();
        remaining = Integer.parseInt(size.isEmpty() ? readLine() : size, 16);
        ended = remaining == 0;
        if (ended) {
          readLine();
        }
      }
      if (ended) {
        return -1;
      }
      int count = in.read(buffer, offset, Math.min(length, remaining));
      if (count < 0) {
        throw new EOFException("The connection closed inside a chunk");
      }
      remaining -= count;
      return count;
    }
  }
}
