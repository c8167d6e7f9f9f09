package dev.lull.agent.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.FormatMethod;
import dev.lull.agent.text.Printable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.Map;

/**
 * A process's streams and environment. Its methods remove control characters from what they print.
 *
 * @param terminal whether a person is at the other end of both input and output
 */
public record Console(
    InputStream in,
    PrintWriter out,
    PrintWriter err,
    Map<String, String> environment,
    boolean terminal) {

  /** ANSI colours. */
  enum Colour {
    NONE(0),
    RED(31),
    GREEN(32),
    YELLOW(33);

    private final int code;

    Colour(int code) {
      this.code = code;
    }
  }

  /** The streams and environment of this process. */
  public static Console system() {
    return new Console(
        System.in,
        new PrintWriter(System.out, true, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        System.getenv(),
        isTerminal());
  }

  @FormatMethod
  void say(String format, Object... arguments) {
    say(Colour.NONE, String.format(format, arguments));
  }

  void say(Colour colour, String line) {
    out.println(paint(colour, Printable.line(line).stripTrailing()));
  }

  /** The same, but what it says goes to standard error. */
  Console onStandardError() {
    return new Console(in, err, err, environment, terminal);
  }

  void blankLine() {
    out.println();
  }

  /** Clears a terminal. In a pipe or file, prints a blank line before each screen but the first. */
  void newScreen(boolean first) {
    out.print(ansi() ? "\033[H\033[2J" : first ? "" : "\n");
  }

  @FormatMethod
  void warn(String format, Object... arguments) {
    err.println("warning: " + Printable.line(String.format(format, arguments)));
  }

  void error(String message) {
    err.println("error: " + Printable.line(message));
  }

  /** The line that the person types; empty at the end of input. */
  String ask(String question) throws IOException {
    err.print(Printable.line(question) + " ");
    err.flush();
    return Strings.nullToEmpty(new BufferedReader(new InputStreamReader(in, UTF_8)).readLine())
        .strip();
  }

  /** Whether escape sequences may be sent. */
  boolean ansi() {
    return terminal
        && environment.getOrDefault("NO_COLOR", "").isEmpty()
        && !environment.getOrDefault("TERM", "").equals("dumb");
  }

  String paint(Colour colour, String printable) {
    return colour == Colour.NONE || !ansi()
        ? printable
        : "\033[" + colour.code + "m" + printable + "\033[0m";
  }

  /**
   * On Java 22 to 24 even a pipe has a console, so {@code isTerminal} is called where it exists.
   */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal() {
    java.io.Console console = System.console();
    try {
      return console != null
          && (Boolean) java.io.Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException olderJava) {
      return true;
    }
  }
}
