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
    if (inScalar) {
      return skipScalar(bytes, at, to);
    }
    if (inString) {
      at = skipString(bytes, escaped ? at + 1 : at, to);
      if (!inString && depth == 0) {
        return at;
      }
    }
    while (at < to) {
      byte next = bytes[at++];
      if (next == '"') {
        at = skipString(bytes, at, to);
      } else if (next == '{' || next == '[') {
        open(at - 1 - origin);
      } else if (next == '}' || next == ']') {
        close(at - origin);
      } else if (depth == 0) {
        inScalar = true;
        return skipScalar(bytes, at, to);
      }
      if (depth == 0 && !inString) {
        return at;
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

  /** Most bytes pass through this loop, so it reads no field. */
  private int skipString(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to) {
      byte next = bytes[at++];
      if (next == '"') {
        inString = false;
        return at;
      }
      if (next == '\\') {
        at++;
      }
    }
    inString = true;
    escaped = at > to;
    return to;
  }

  private static int skipScalar(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      if (endsScalar(bytes[at])) {
        return at;
      }
    }
    return -1;
  }

  private static boolean endsScalar(byte next) {
    return next == ',' || next == '}' || next == ']' || isSpace(next);
  }
}
