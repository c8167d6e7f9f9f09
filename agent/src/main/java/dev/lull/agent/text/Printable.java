package dev.lull.agent.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Removes control characters, by which outside text could drive a terminal or forge a log line. */
public final class Printable {
  /** Controls, line separators, and the invisible characters that reorder text. */
  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");

  private Printable() {}

  /** The text on one line, with a space for each run of control characters. */
  public static String line(String text) {
    return UNSAFE.matcher(text).replaceAll(" ");
  }

  /** Compact or indented JSON, with the controls that JSON lets through escaped as well. */
  public static String json(String json) {
    return UNSAFE.matcher(json).replaceAll(run -> Matcher.quoteReplacement(escaped(run.group())));
  }

  private static String escaped(String run) {
    return run.chars()
        .mapToObj(unit -> unit == '\n' ? "\n" : "\\u%04x".formatted(unit))
        .collect(Collectors.joining());
  }
}
