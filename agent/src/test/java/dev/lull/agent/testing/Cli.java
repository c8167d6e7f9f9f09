package dev.lull.agent.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.agent.command.Commands;
import dev.lull.agent.command.Console;
import dev.lull.agent.failure.Failure.Exit;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the jar's commands in this JVM, which spares each of them a start.
 *
 * @param flags follow the arguments of every command
 */
public record Cli(
    List<String> flags, Map<String, String> environment, String input, boolean terminal) {
  /** With these flags, no variables, no input and no terminal. */
  public static Cli with(Object... flags) {
    return new Cli(Stream.of(flags).map(String::valueOf).toList(), Map.of(), "", false);
  }

  /** Asserts the exit code, and that the only error output is one line with these parts. */
  public static void assertFails(Result result, Exit exit, String... parts) {
    assertThat(result.err())
        .startsWith("error: ")
        .hasLineCount(1)
        .contains(parts)
        .doesNotContain("Exception");
    assertThat(result.code()).as(result.err()).isEqualTo(exit.code());
  }

  public Cli variables(Map<String, String> variables) {
    return new Cli(flags, variables, input, terminal);
  }

  public Cli reading(String text) {
    return new Cli(flags, environment, text, terminal);
  }

  public Cli onTerminal() {
    return new Cli(flags, environment, input, true);
  }

  public Result run(Object... arguments) {
    return runInto(new StringWriter(), arguments);
  }

  /** As {@link #run}, for a test that reads the output while the command goes on. */
  public Result runInto(Writer out, Object... arguments) {
    StringWriter err = new StringWriter();
    int code =
        Commands.execute(
            new Console(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                environment,
                terminal),
            Stream.concat(Stream.of(arguments).map(String::valueOf), flags.stream())
                .toArray(String[]::new));
    return new Result(code, out.toString(), err.toString());
  }
}
