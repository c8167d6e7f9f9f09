package dev.lull.agent.command;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.run.Agent;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "version",
    description = "Prints the version.",
    footer = {"", "Example:", "  lull version -o json"})
final class VersionCommand extends Subcommand {
  record Versions(String lull, String java) {}

  @Mixin final Output output = new Output();

  VersionCommand() {
    super(only());
  }

  @Override
  void run(Configuration configuration, Console console) {
    Versions versions = new Versions(Agent.version(), Runtime.version().toString());
    output.print(
        console, versions, () -> console.say("lull %s (Java %s)", versions.lull, versions.java));
  }
}
