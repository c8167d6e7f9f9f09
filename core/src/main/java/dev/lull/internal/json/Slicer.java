package dev.lull.internal.json;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Reads the values of a list or a watch from a stream, one at a time. It holds one value, never
 * reads past the end of an object, and gives up on a value that passes the limit.
 */
public final class Slicer {
  private static final int IDLE_BUFFER = 4 << 10;

  private final InputStream in;
  private final int limit;
  private final LongConsumer onGrowth;
  private byte[] buffer = new byte[IDLE_BUFFER];
  private int start;
  private int end;

  /**
   * Reads from a stream that the caller closes.
   *
   * @param limit the most bytes in one value, and in one run of white space
   * @param onGrowth is told by how many bytes the need for memory is about to change, and may throw
   */
  public Slicer(InputStream in, int limit, LongConsumer onGrowth) {
    this.onGrowth = onGrowth;
    this.in = in;
    this.limit = limit;
  }

  /** Waits for another value, or the end of the stream. */
  public boolean hasMore() {
    for (int skipped = 0; start < end || fill(); skipped++, start++) {
      if (!ValueScanner.isSpace(buffer[start])) {
        return true;
      }
      requireWithinLimit(skipped);
    }
    return false;
  }

  /** The next value, which is valid until the next call. */
  public Slice value() {
    Outline outline = new Outline();
    ValueScanner scanner = new ValueScanner(outline);
    for (int scanned = 0; scanned == 0 ? hasMore() : fill(); ) {
      int valueEnd = scanner.scan(buffer, start + scanned, end);
      scanned = (valueEnd < 0 ? end : valueEnd) - start;
      requireWithinLimit(scanned);
      if (valueEnd >= 0) {
        Slice value = new Slice(buffer, start, valueEnd, outline);
        start = valueEnd;
        return value;
      }
    }
    throw ValueScanner.malformed("it ends early");
  }

  /** Reads an object. The action gets each field's name, and must read its value. */
  public void fields(Consumer<String> action) {
    for (boolean more = enter('{', '}'); more; more = goesOn('}')) {
      String name = value().text();
      expect(':');
      action.accept(name);
    }
  }

  /**
   * Begins an array, or reads null, and says whether an item follows. The loop is the caller's
   * since the JIT would compile all the work on an item once more for each callback around it.
   */
  public boolean firstItem() {
    if (hasMore() && buffer[start] == 'n') {
      value();
      return false;
    }
    return enter('[', ']');
  }

  /** After an item's {@link #value}, says whether another follows. */
  public boolean nextItem() {
    return goesOn(']');
  }

  private boolean enter(char opening, char closing) {
    expect(opening);
    return !consume(closing);
  }

  private boolean goesOn(char closing) {
    if (consume(',')) {
      return true;
    }
    expect(closing);
    return false;
  }

  private boolean consume(char expected) {
    if (hasMore() && buffer[start] == expected) {
      start++;
      return true;
    }
    return false;
  }

  private void expect(char expected) {
    if (!consume(expected)) {
      throw ValueScanner.malformed("'" + expected + "' was expected");
    }
  }

  private void requireWithinLimit(int length) {
    if (length > limit) {
      throw ValueScanner.malformed("one value is larger than " + limit + " bytes");
    }
  }

  private byte[] newBuffer(int length) {
    onGrowth.accept(2L * (length - buffer.length)); // The reader copies what the buffer holds.
    return new byte[length];
  }

  private boolean fill() {
    int held = end - start;
    if (held == 0 && end < buffer.length) {
      // The stream has paused between values, as a watch does: give back what a large one needed.
      buffer = buffer.length > 16 * IDLE_BUFFER ? newBuffer(IDLE_BUFFER) : buffer;
      start = 0;
      end = 0;
    } else if (end == buffer.length) {
      int doubled = Math.min(2 * buffer.length, limit + 1);
      byte[] target =
          held > buffer.length / 2 && doubled > buffer.length ? newBuffer(doubled) : buffer;
      System.arraycopy(buffer, start, target, 0, held);
      buffer = target;
      start = 0;
      end = held;
    }
    try {
      int count = in.read(buffer, end, buffer.length - end);
      end += Math.max(count, 0);
      return count >= 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
