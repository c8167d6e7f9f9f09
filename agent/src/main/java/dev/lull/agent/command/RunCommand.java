package dev.lull.agent.command;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.run.Agent;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "run",
    description = "Runs the controllers against the hub until it is stopped.",
    footer = {
      "",
      "A flag such as --log-format beats the variable LULL_LOG_FORMAT, which beats the key"
          + " log-format in the --config file.",
      "",
      "Examples:",
      "  lull run --kubeconfig hub.yaml",
      "  lull run --controllers fleet,discovery --backend official",
      "  lull run --controllers member --kubeconfig edge.yaml   # after lull join --pull"
    })
final class RunCommand extends Subcommand {
  RunCommand() {
    super(flag -> true);
  }

  @Override
  void run(Configuration configuration, Console console) throws IOException {
    StopSignal stop = new StopSignal();
    try (stop;
        Agent agent = new Agent(configuration)) {
      agent.start(console.err());
      stop.await();
    } catch (RuntimeException e) {
      if (!stop.received()) {
        throw e;
      }
    }
  }
}
