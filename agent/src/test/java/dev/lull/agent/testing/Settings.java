package dev.lull.agent.testing;

import dev.lull.agent.config.Configuration;
import dev.lull.agent.config.ConfigurationOptions;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Settings for the agent's parts in this JVM. */
public final class Settings {
  private Settings() {}

  /** What {@code run} makes of these flags, with no variable set. */
  public static Configuration of(String... flags) {
    CommandSpec command = CommandSpec.create();
    ConfigurationOptions options = new ConfigurationOptions(command, flag -> true, Map.of());
    new CommandLine(command).setDefaultValueProvider(options).parseArgs(flags);
    return options.configuration();
  }
}
