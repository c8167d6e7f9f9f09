package dev.lull.internal.json;

import dev.lull.model.ApiException;
import org.jspecify.annotations.Nullable;

/**
 * Finds where one JSON value ends, and can be resumed when more bytes have come. It follows strings
 * and nesting and checks nothing else: whoever decodes the value does that.
 */
final class ValueScanner {
  /** The API server's own limit, so that nothing it stores is refused here. */
  static final int MAX_DEPTH = 10_000;

  private final @Nullable Outline outline;
  private int scanned;
  private int depth;
  private boolean inString;
  private boolean escaped;
  private boolean inScalar;

  /** A scanner that fills in an outline, if it is given one. */
  ValueScanner(@Nullable Outline outline) {
    this.outline = outline;
  }

  /** The offset after the value, or -1 if it goes on past {@code to}. */
  int scan(byte[] bytes, int from, int to) {
    int origin = from - scanned;
    scanned += to - from;
    int at = from;
    while (at < to) {
      if (inString) {
        at = skipString(bytes, at, to);
        if (!inString && depth == 0) {
          return at;
        }
        continue;
      }
      byte next = bytes[at];
      if (inScalar && endsScalar(next)) {
        return at;
      }
      at++;
      switch (next) {
        case '"' -> inString = true;
        case '{', '[' -> open(at - 1 - origin);
        case '}', ']' -> {
          close(at - origin);
          if (depth == 0) {
            return at;
          }
        }
        default -> inScalar = depth == 0;
      }
    }
    return -1;
  }

  static boolean isSpace(byte next) {
    return next == ' ' || next == '\n' || next == '\r' || next == '\t';
  }

  static ApiException malformed(String why) {
    return new ApiException("BadReply", "The server's JSON is unusable: " + why, null);
  }

  private void open(int start) {
    if (++depth > MAX_DEPTH) {
      throw malformed("it is nested more than " + MAX_DEPTH + " deep");
    }
    if (outline != null) {
      outline.opened(depth, start);
    }
  }

  private void close(int end) {
    if (depth == 0) {
      throw malformed("a value is missing");
    }
    if (outline != null) {
      outline.closed(depth, end);
    }
    depth--;
  }

  private int skipString(byte[] bytes, int from, int to) {
    int at = escaped ? from + 1 : from;
    while (at < to) {
      byte next = bytes[at++];
      if (next == '"') {
        inString = false;
        break;
      }
      if (next == '\\') {
        at++;
      }
    }
    escaped = at > to;
    return Math.min(at, to);
  }

  private static boolean endsScalar(byte next) {
    return next == ',' || next == '}' || next == ']' || isSpace(next);
  }
}
