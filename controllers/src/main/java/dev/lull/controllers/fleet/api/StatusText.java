package dev.lull.controllers.fleet.api;

/** Keeps text from clusters and users small enough for a status. */
public final class StatusText {
  private StatusText() {}

  /** Cuts between code points: half of one would be stored as something else than was sent. */
  public static String shorten(String text, int maxLength) {
    return text.codePointCount(0, text.length()) <= maxLength
        ? text
        : text.substring(0, text.offsetByCodePoints(0, maxLength)) + "...";
  }
}
