package dev.lull.agent.command;

import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.release.Draining;
import java.time.Duration;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "drain",
    description = {
      "Moves every placement off a member, each once its replacement is available.",
      "It exits with 1 if one cannot move, or time runs out. The drain stays in force until uncordon."
    },
    footer = {"", "Examples:", "  lull drain east --timeout 10m", "  lull uncordon east"})
final class DrainCommand extends Subcommand {
  @Parameters(paramLabel = "MEMBER", description = "The member's name.")
  String name = "";

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to wait. Default: 5m.")
  Duration timeout = Duration.ofMinutes(5);

  @Mixin final Output output = new Output();

  DrainCommand() {
    super(hubAnd());
  }

  @Override
  void run(Configuration configuration, Console console) throws InterruptedException {
    try (Hub hub = Hub.ofFleet(configuration)) {
      Console progress = output.progress(console);
      Draining.Result result =
          new Draining(hub.cluster(), name)
              .drain(timeout, entry -> progress.say("%s", describe(entry)));
      output.printResult(console, result);
      if (!result.drained()) {
        throw new Failure(
            Exit.FAILED,
            "%s is not drained. %s",
            name,
            result.placements().stream()
                .filter(
                    it ->
                        it.state() == Draining.State.Moving
                            || it.state() == Draining.State.NotMovable)
                .map(DrainCommand::describe)
                .collect(Collectors.joining("; ")));
      }
      progress.say(Colour.GREEN, name + " is drained");
    }
  }

  private static String describe(Draining.Entry entry) {
    return entry.placement()
        + ": "
        + entry.state()
        + (entry.cause().isEmpty() ? "" : ": " + entry.cause());
  }
}
