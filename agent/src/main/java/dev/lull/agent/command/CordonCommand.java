package dev.lull.agent.command;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.release.Draining;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code cordon} and {@code uncordon}. */
abstract class CordonCommand extends Subcommand {
  record Result(String member, boolean cordoned) {}

  @Parameters(paramLabel = "MEMBER", description = "The member's name.")
  String name = "";

  @Mixin final Output output = new Output();

  private final boolean cordoned;

  private CordonCommand(boolean cordoned) {
    super(hubAnd());
    this.cordoned = cordoned;
  }

  @Override
  final void run(Configuration configuration, Console console) {
    try (Hub hub = Hub.ofFleet(configuration)) {
      Draining member = new Draining(hub.cluster(), name);
      if (cordoned) {
        member.cordon();
      } else {
        member.uncordon();
      }
      output.print(
          console,
          new Result(name, cordoned),
          () -> console.say("%s is %s", name, cordoned ? "cordoned" : "uncordoned"));
    }
  }

  @Command(
      name = "cordon",
      description = "Keeps further placements off a member. It keeps those that it has.")
  static final class Cordon extends CordonCommand {
    Cordon() {
      super(true);
    }
  }

  @Command(
      name = "uncordon",
      description = "Lets placements pick a member again, after a cordon or a drain.")
  static final class Uncordon extends CordonCommand {
    Uncordon() {
      super(false);
    }
  }
}
