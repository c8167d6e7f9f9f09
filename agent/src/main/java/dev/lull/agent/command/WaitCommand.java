package dev.lull.agent.command;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.release.LivePlacement;
import dev.lull.agent.release.Waiter;
import dev.lull.model.Key;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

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

  @Mixin final WaitOptions waiting = new WaitOptions();

  @Mixin final Output output = new Output();

  WaitCommand() {
    super(HUB_AND_FLEET);
  }

  @Override
  void run(Configuration configuration, Console console) throws InterruptedException {
    Key key = placement.key();
    try (Hub hub = Hub.ofFleet(configuration)) {
      Waiter.Result result =
          waiting.await(
              new LivePlacement(hub.cluster(), key), configuration, true, output.progress(console));
      output.printResult(console, result);
      result.check();
    }
  }
}
