package dev.lull.agent.command;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.run.Agent;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "crds",
    description = "Prints every CustomResourceDefinition.",
    footer = {"", "Example:", "  lull crds | kubectl apply --server-side -f -"})
final class CrdsCommand extends Subcommand {
  @Mixin final Output output = new Output();

  CrdsCommand() {
    super(only());
  }

  @Override
  void run(Configuration configuration, Console console) {
    output.printManifests(console, Agent.crds());
  }
}
