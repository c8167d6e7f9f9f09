package dev.lull.controllers.fleet.api;

import com.google.common.base.Strings;

/** Keeps text from clusters and users small enough for a status. */
public final class StatusText {
  private static final int LONGEST_MESSAGE = 400;

  private static final int CONTEXT = 80;

  private StatusText() {}

  /** The text without most of what it has in common with the other at either end. */
  public static String excerpt(String text, String other, int maxLength) {
    int prefix = Strings.commonPrefix(text, other).length();
    String rest = text.substring(prefix);
    int differing =
        prefix + rest.length() - Strings.commonSuffix(rest, other.substring(prefix)).length();
    int start = text.offsetByCodePoints(prefix, -Math.min(CONTEXT, text.codePointCount(0, prefix)));
    int end =
        text.offsetByCodePoints(
            differing, Math.min(CONTEXT, text.codePointCount(differing, text.length())));
    return (start > 0 ? "..." : "")
        + shorten(text.substring(start, end) + (end < text.length() ? "..." : ""), maxLength);
  }

  /** Cuts between code points: half of one would be stored as something else than was sent. */
  public static String shorten(String text, int maxLength) {
    return text.codePointCount(0, text.length()) <= maxLength
        ? text
        : text.substring(0, text.offsetByCodePoints(0, maxLength)) + "...";
  }

  /** Cuts the middle out of a long message: its start names the thing, and its end the cause. */
  public static String abbreviate(String text) {
    if (text.codePointCount(0, text.length()) <= LONGEST_MESSAGE) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, LONGEST_MESSAGE / 2))
        + " ... "
        + text.substring(text.offsetByCodePoints(text.length(), -LONGEST_MESSAGE / 2));
  }
}
