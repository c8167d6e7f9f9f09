package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.agent.command.Console.Colour;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.release.LivePlacement;
import dev.lull.agent.release.Waiter;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that wait for a release share. */
final class WaitOptions {
  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description =
          "The longest time to wait. Default: until the release has made no progress for 5m.")
  @Nullable Duration timeout;

  void checkUsed(boolean waits) {
    checkArgument(waits || timeout == null, "--timeout needs --wait");
  }

  /** Waits, and shows the progress. */
  Waiter.Result await(
      LivePlacement live, Configuration configuration, boolean undoStands, Console console)
      throws InterruptedException {
    Waiter.Result result =
        new Waiter(live, configuration.fleet(), line -> console.say("%s", line))
            .await(Optional.ofNullable(timeout), undoStands);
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
