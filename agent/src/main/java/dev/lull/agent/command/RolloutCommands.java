package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.hub.Hub;
import dev.lull.agent.release.LivePlacement;
import dev.lull.agent.release.Rollouts;
import dev.lull.agent.release.Waiter;
import dev.lull.model.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands under {@code lull rollout}. */
@Command(
    name = "rollout",
    synopsisSubcommandLabel = "COMMAND",
    description = "Shows and steers a placement's releases.",
    footer = {
      "",
      "Examples:",
      "  lull rollout history shop",
      "  lull rollout approve shop --revision 7",
      "  lull rollout undo shop --wait"
    })
final class RolloutCommands {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  private RolloutCommands() {}

  static CommandLine commandLine(Console console) {
    CommandLine line = new CommandLine(new RolloutCommands());
    all().forEach(command -> line.addSubcommand(command.commandLine(console)));
    return line;
  }

  static List<Subcommand> all() {
    return List.of(
        new HistoryCommand(),
        new DiffCommand(),
        new Undo(),
        new Pause(),
        new Resume(),
        new Approve());
  }

  /** A command that changes a rollout, and says in one line what it did. */
  private abstract static class Steering extends Subcommand {
    @Mixin final PlacementArgument placement = new PlacementArgument();
    @Mixin final Output output = new Output();

    Steering() {
      super(hubAnd());
    }

    abstract Rollouts.Result steer(Rollouts rollouts) throws InterruptedException;

    @Override
    final void run(Configuration configuration, Console console) throws InterruptedException {
      Key key = placement.key();
      try (Hub hub = Hub.ofFleet(configuration)) {
        Rollouts.Result result = steer(new Rollouts(new LivePlacement(hub.cluster(), key)));
        output.print(console, result, () -> console.say("%s", result.message()));
      }
    }
  }

  @Command(
      name = "pause",
      description = "Gives no further member a new revision. Drift is still repaired.")
  private static final class Pause extends Steering {
    @Override
    Rollouts.Result steer(Rollouts rollouts) {
      return rollouts.pause();
    }
  }

  @Command(
      name = "resume",
      description =
          "Ends a pause, or gives a revision that missed its progress deadline another try.")
  private static final class Resume extends Steering {
    @Override
    Rollouts.Result steer(Rollouts rollouts) throws InterruptedException {
      return rollouts.resume();
    }
  }

  @Command(
      name = "approve",
      description =
          "Gives the approval that a staged release waits for. It holds for that revision only.")
  private static final class Approve extends Steering {
    @Option(
        names = "--stage",
        paramLabel = "NAME",
        description = "Fails unless this is the stage that waits.")
    String stage = "";

    @Option(
        names = "--revision",
        paramLabel = "N",
        description = "Fails unless this is the revision that waits.")
    @Nullable Long revision;

    @Override
    Rollouts.Result steer(Rollouts rollouts) throws InterruptedException {
      return rollouts.approve(stage, number(revision));
    }
  }

  /** 0 if none was given. */
  private static long number(@Nullable Long revision) {
    checkArgument(revision == null || revision > 0, "Revisions are numbered from 1");
    return revision == null ? 0 : revision;
  }

  @Command(
      name = "undo",
      description = {
        "Brings an earlier revision back: at once on broken members, and within the budget on the others.",
        "The hub's objects stay as they are, and the undo stands until they are next edited."
      })
  private static final class Undo extends Subcommand {
    /** What {@code -o} prints. */
    record Result(Rollouts.Result undo, Waiter.@Nullable Result waited) {}

    @Mixin final PlacementArgument placement = new PlacementArgument();

    @Option(
        names = "--to-revision",
        paramLabel = "N",
        description =
            "Default: the last released one before the present, unless the release is undone already or is not to blame.")
    @Nullable Long revision;

    @Option(names = "--wait", description = "Waits as lull wait does.")
    boolean await;

    @Mixin final WaitOptions waiting = new WaitOptions();

    @Mixin final Output output = new Output();

    Undo() {
      super(HUB_AND_FLEET);
    }

    @Override
    void run(Configuration configuration, Console console) throws InterruptedException {
      Key key = placement.key();
      long wanted = number(revision);
      waiting.checkUsed(await);
      try (Hub hub = Hub.ofFleet(configuration)) {
        LivePlacement live = new LivePlacement(hub.cluster(), key);
        Rollouts.Result undo = new Rollouts(live).undo(wanted);
        Console progress = output.progress(console);
        progress.say("%s", undo.message());
        Waiter.Result waited = await ? waiting.await(live, configuration, true, progress) : null;
        output.printResult(console, new Result(undo, waited));
        if (waited != null) {
          waited.check();
        }
      }
    }
  }
}
