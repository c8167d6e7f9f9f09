package dev.lull.agent.command;

import static java.util.Objects.requireNonNull;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.config.ConfigurationOptions;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command that takes the flags of some settings beside its own. It fails by throwing. */
abstract class Subcommand {
  /** The flags that a command needs to decide as the running fleet controllers do. */
  static final Predicate<String> HUB_AND_FLEET =
      hubAnd(
          "--namespace",
          "--hub-id",
          "--denied-kinds",
          "--allowed-kinds",
          "--denied-namespaces",
          "--allowed-exec",
          "--placement-max-objects",
          "--placement-max-mib",
          "--connect-deadline");

  private final Predicate<String> takesFlag;

  Subcommand(Predicate<String> takesFlag) {
    this.takesFlag = takesFlag;
  }

  /** The flags that reach the hub, and some more. */
  static Predicate<String> hubAnd(String... more) {
    return only("--config", "--kubeconfig", "--context", "--backend", "--request-timeout")
        .or(only(more));
  }

  static Predicate<String> only(String... flags) {
    return Set.of(flags)::contains;
  }

  abstract void run(Configuration configuration, Console console)
      throws IOException, InterruptedException;

  /** What is typed to choose it. */
  final String name() {
    return requireNonNull(getClass().getAnnotation(Command.class)).name();
  }

  /** Its own annotated options, followed by those of the settings. */
  final CommandLine commandLine(Console console) {
    CommandSpec own = CommandSpec.forAnnotatedObject(this);
    ConfigurationOptions settings = new ConfigurationOptions(own, takesFlag, console.environment());
    own.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Shows this help.").build());
    Callable<Integer> call =
        () -> {
          run(settings.configuration(), console);
          return 0;
        };
    CommandSpec spec = CommandSpec.wrapWithoutInspection(call).addMixin("own", own);
    spec.usageMessage().sortOptions(false).abbreviateSynopsis(true);
    return new CommandLine(spec).setDefaultValueProvider(settings);
  }
}
