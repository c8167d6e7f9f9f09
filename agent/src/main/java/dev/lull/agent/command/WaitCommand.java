package dev.lull.agent.command;

import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.release.LivePlacement;
import dev.lull.agent.release.Waiter;
import dev.lull.model.Key;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "wait",
    description = {
      "Waits until what the hub holds now for a placement is available on every picked member.",
      "It is safe straight after an edit. It exits with 1, and the member, object and cause, if the release fails or time runs out.",
      "Give it the fleet settings that the agent runs with, most easily by the same --config."
    },
    footer = {"", "Examples:", "  kubectl apply -f shop.yaml && lull wait shop --timeout 60s"})
final class WaitCommand extends Subcommand {
  @Mixin final PlacementArgument placement = new PlacementArgument();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to wait. Default: 5m.")
  Duration timeout = Duration.ofMinutes(5);

  @Mixin final Output output = new Output();

  WaitCommand() {
    super(HUB_AND_FLEET);
  }

  @Override
  void run(Configuration configuration, Console console) throws InterruptedException {
    Key key = placement.key();
    try (Hub hub = Hub.ofFleet(configuration)) {
      Waiter.Result result =
          await(
              new LivePlacement(hub.cluster(), key),
              configuration,
              timeout,
              true,
              output.progress(console));
      output.printResult(console, result);
      result.check();
    }
  }

  /** Waits, and shows the progress. */
  static Waiter.Result await(
      LivePlacement live,
      Configuration configuration,
      Duration timeout,
      boolean undoStands,
      Console console)
      throws InterruptedException {
    Waiter.Result result =
        new Waiter(live, configuration.fleet(), line -> console.say("%s", line))
            .await(timeout, undoStands);
    if (result.available()) {
      boolean undone = live.get().status().rollout().undone() != null;
      console.say(
          Colour.GREEN,
          result.placement()
              + (undone ? " is restored" : " is Ready")
              + ", at revision "
              + result.revision());
    }
    return result;
  }
}
