package dev.lull.controllers.fleet.api;

/** Keeps text from clusters and users small enough for a status. */
public final class StatusText {
  private static final int LONGEST_MESSAGE = 400;

  private StatusText() {}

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
