package dev.lull.controllers.identity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.ByteStreams;
import dev.lull.controllers.identity.Answer.Status;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection: a request within the limits of size and time, and its answer. */
final class Exchange {
  private static final Logger log = LoggerFactory.getLogger(Exchange.class);

  private final Socket socket;
  private final Limits limits;
  private final InputStream in;

  /** Answers requests. */
  interface Handler {
    Answer answer(InetAddress caller, Question question) throws InterruptedException;
  }

  Exchange(Socket socket, Limits limits) throws IOException {
    this.socket = socket;
    this.limits = limits;
    this.in = new BufferedInputStream(new Hurried(socket, limits.requestTime()));
  }

  void run(Handler handler) throws IOException, InterruptedException {
    socket.getOutputStream().write(answer(handler).bytes());
    // Closing with bytes unread resets the connection, and the caller may then lose the answer.
    socket.shutdownOutput();
    ByteStreams.exhaust(ByteStreams.limit(in, limits.requestBytes()));
  }

  private Answer answer(Handler handler) throws IOException, InterruptedException {
    Question question;
    try {
      Optional<List<String>> head = readHead();
      if (head.isEmpty()) {
        return Status.REQUEST_TOO_LARGE.because("The limit is " + limits.requestBytes() + " bytes");
      }
      question = Question.parse(head.get());
    } catch (SocketTimeoutException e) {
      return Status.REQUEST_TIMEOUT.because("The request came too slowly");
    } catch (IllegalArgumentException e) {
      return Status.INVALID_REQUEST.because(String.valueOf(e.getMessage()));
    }
    try {
      return handler.answer(socket.getInetAddress(), question);
    } catch (RuntimeException e) {
      log.error("The token endpoint failed", e);
      return Status.SERVER_ERROR.because("See the agent's log");
    }
  }

  /** The lines before the first empty one, unless they are too long. */
  private Optional<List<String>> readHead() throws IOException {
    List<String> lines = new ArrayList<>();
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int count = 0; count < limits.requestBytes(); count++) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      } else if (next == '\n' && line.size() == 0) {
        return Optional.of(lines);
      } else if (next == '\n') {
        lines.add(line.toString(ISO_8859_1));
        line.reset();
      } else if (next != '\r') {
        line.write(next);
      }
    }
    return Optional.empty();
  }

  /** Gives all reads one deadline. A socket's own timeout starts anew with each byte. */
  private static final class Hurried extends FilterInputStream {
    private final Socket socket;
    private final long deadline;

    Hurried(Socket socket, Duration limit) throws IOException {
      super(socket.getInputStream());
      this.socket = socket;
      this.deadline = System.nanoTime() + limit.toNanos();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
      if (left <= 0) {
        throw new SocketTimeoutException();
      }
      socket.setSoTimeout(Math.toIntExact(left));
      return super.read(into, offset, length);
    }
  }
}
