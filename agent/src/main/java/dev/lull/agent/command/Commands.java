package dev.lull.agent.command;

import dev.lull.agent.config.ConfigurationOptions;
import dev.lull.agent.config.Converters;
import dev.lull.agent.failure.Failure;
import dev.lull.agent.failure.Failure.Exit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The jar's commands. */
@Command(
    name = "lull",
    synopsisSubcommandLabel = "COMMAND",
    description = "Places objects of a hub cluster on its member clusters, and stays quiet.",
    footer = {
      "",
      "Examples:",
      "  lull crds | kubectl apply --server-side -f -",
      "  lull run",
      "  lull join east --member-kubeconfig east.yaml",
      "  lull apply shop -f manifests/",
      "  lull rollout undo shop",
      "  kubectl delete crp shop   # removes it from the members",
      "",
      "Each command has its own --help."
    })
public final class Commands {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  private Commands() {}

  /** Runs a command line, and returns its exit code. */
  public static int execute(Console console, String... typed) {
    int code = dispatch(console, List.of(typed));
    if (code == 0 && console.out().checkError()) {
      console.error("Standard output could not be written, so it is incomplete");
      return Exit.FAILED.code();
    }
    return code;
  }

  /**
   * As in kubectl, flags that take a value may come before the command. The launcher finds the
   * command in the same way.
   */
  private static List<String> commandFirst(List<String> typed, List<Subcommand> all) {
    if (typed.equals(List.of("--version"))) {
      return List.of("version");
    }
    int command = afterFlags(typed, 0);
    boolean rollout = isAt(typed, command, List.of("rollout"));
    if (!rollout && !isAt(typed, command, names(all))) {
      return typed;
    }
    List<String> ordered = new ArrayList<>(typed);
    ordered.add(0, ordered.remove(command));
    int verb = afterFlags(ordered, 1);
    if (rollout && verb < ordered.size()) {
      // A misspelled verb moves too, so that the error names it and not a flag.
      List<String> verbs = names(RolloutCommands.all());
      if (isAt(ordered, verb, verbs) || Collections.disjoint(ordered, verbs)) {
        ordered.add(1, ordered.remove(verb));
      }
    }
    return ordered;
  }

  private static boolean isAt(List<String> words, int at, List<String> choices) {
    return at < words.size() && choices.contains(words.get(at));
  }

  private static List<String> names(List<Subcommand> commands) {
    return commands.stream().map(Subcommand::name).toList();
  }

  private static int afterFlags(List<String> words, int from) {
    int at = from;
    while (at < words.size() && words.get(at).matches("(?s)-(?!h$|-help$).+")) {
      at += words.get(at).matches("(?s)--.*=.*|-[^-].+") ? 1 : 2;
    }
    return at;
  }

  private static int dispatch(Console console, List<String> typed) {
    CommandLine line = new CommandLine(new Commands());
    List<Subcommand> all =
        List.of(
            new RunCommand(),
            new JoinCommand(),
            new LeaveCommand(),
            new CordonCommand.Cordon(),
            new CordonCommand.Uncordon(),
            new DrainCommand(),
            new ApplyCommand(),
            new WaitCommand(),
            new PlanCommand(),
            new StatusCommand(),
            new ExplainCommand(),
            new ApisCommand(),
            new CrdsCommand(),
            new RbacCommand(),
            new VersionCommand());
    String[] arguments = commandFirst(typed, all).toArray(String[]::new);
    // picocli takes a quarter of a second to inspect them all, which only help and mistakes need.
    String first = arguments.length == 0 ? "" : arguments[0];
    Optional<Subcommand> named = all.stream().filter(each -> each.name().equals(first)).findAny();
    if (named.isPresent()) {
      line.addSubcommand(named.get().commandLine(console));
    } else if (first.equals("rollout")) {
      line.addSubcommand(RolloutCommands.commandLine(console));
    } else {
      all.forEach(command -> line.addSubcommand(command.commandLine(console)));
      line.addSubcommand(RolloutCommands.commandLine(console));
      line.addSubcommand(new HelpCommand());
    }
    return line.setOut(console.out())
        .setErr(console.err())
        .setColorScheme(Help.defaultColorScheme(console.ansi() ? Help.Ansi.ON : Help.Ansi.OFF))
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(32)
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setOverwrittenOptionsAllowed(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, new Converters.AnyDuration())
        .setParameterExceptionHandler((mistake, given) -> refuse(console, mistake, given))
        .setExecutionExceptionHandler((thrown, command, parsed) -> report(console, thrown))
        .execute(arguments);
  }

  private static int refuse(Console console, ParameterException mistake, String[] given) {
    CommandLine command = mistake.getCommandLine();
    if (given.length == 0) {
      command.usage(console.err());
      return Exit.USAGE.code();
    }
    boolean top = command.getParent() == null;
    String problem =
        command.getDefaultValueProvider() instanceof ConfigurationOptions settings
            ? settings.explain(mistake)
            : mistake.getMessage();
    if (!command.getSubcommands().isEmpty()
        && mistake instanceof UnmatchedArgumentException unmatched) {
      problem =
          unmatched.isUnknownOption()
              ? "The command must come before " + unmatched.getUnmatched().get(0)
              : "There is no command '" + unmatched.getUnmatched().get(0) + "'";
    }
    console.error(
        "%s; see '%s--help'"
            .formatted(
                problem,
                top
                    ? ""
                    : command.getCommandSpec().qualifiedName().substring("lull ".length()) + " "));
    return Exit.USAGE.code();
  }

  private static int report(Console console, Exception thrown) {
    Failure failure = Failure.of(thrown);
    console.error(String.valueOf(failure.getMessage()));
    return failure.exit().code();
  }
}
