package dev.lull.agent.command;

import dev.lull.model.Key;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The placement that a command is about. */
final class PlacementArgument {
  @Parameters(
      index = "0",
      paramLabel = "PLACEMENT",
      description = "NAME, or NAMESPACE/NAME for a ResourcePlacement.")
  String name = "";

  @Option(
      names = {"-n", "--in-namespace"},
      paramLabel = "NS",
      description = "The namespace of a ResourcePlacement.")
  String namespace = "";

  Key key() {
    return ObjectNames.placement(name, namespace);
  }
}
