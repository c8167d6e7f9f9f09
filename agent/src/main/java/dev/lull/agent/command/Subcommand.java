package dev.lull.agent.command;

import com.google.common.collect.Iterables;
import dev.lull.agent.config.Configuration;
import dev.lull.agent.config.Form;
import dev.lull.agent.config.Setting;
import dev.lull.agent.config.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command that has a flag for each of some settings. It fails by throwing. */
abstract class Subcommand {
  private final List<Setting<?>> settings;

  Subcommand(List<Setting<?>> settings) {
    this.settings = settings;
  }

  abstract void run(Configuration configuration, Console console)
      throws IOException, InterruptedException;

  /** Its own annotated options, followed by those of its settings. */
  final CommandLine commandLine(Console console) {
    CommandSpec own = CommandSpec.forAnnotatedObject(this);
    Callable<Integer> call =
        () -> {
          run(configuration(own, console), console);
          return 0;
        };
    settings.forEach(setting -> own.addOption(option(setting, own)));
    own.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Shows this help.").build());
    CommandSpec spec = CommandSpec.wrapWithoutInspection(call).addMixin("own", own);
    spec.usageMessage().sortOptions(false).abbreviateSynopsis(true);
    return new CommandLine(spec);
  }

  private Configuration configuration(CommandSpec spec, Console console) {
    Map<Setting<?>, String> flags = new HashMap<>();
    for (Setting<?> setting : settings) {
      List<String> typed = spec.findOption(setting.flag()).stringValues();
      if (!typed.isEmpty()) {
        flags.put(
            setting,
            setting.form().arity() == Form.Arity.MANY
                ? String.join(",", typed)
                : Iterables.getLast(typed));
      }
    }
    Configuration configuration = new Configuration(flags, console.environment());
    settings.forEach(configuration::get); // A bad value is refused before anything is done.
    return configuration;
  }

  private static OptionSpec option(Setting<?> setting, CommandSpec own) {
    // Where -n is not about the objects asked for, it is the agent's namespace.
    boolean alias = setting.equals(Settings.NAMESPACE) && own.findOption("-n") == null;
    return OptionSpec.builder(
            alias ? new String[] {"-n", setting.flag()} : new String[] {setting.flag()})
        .type(String.class)
        .paramLabel(setting.form().label())
        .arity(setting.form().arity() == Form.Arity.SWITCH ? "0..1" : "1")
        .fallbackValue("true")
        .description(
            setting.help()
                + (setting.byDefault().isEmpty() ? "" : " Default: " + setting.byDefault() + "."))
        .build();
  }
}
