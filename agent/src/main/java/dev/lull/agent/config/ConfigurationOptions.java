package dev.lull.agent.config;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Stack;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Gives one command the options of a {@link Configuration}. An option without its flag takes its
 * {@code LULL_} variable, else its key in the file, else its default.
 */
public final class ConfigurationOptions implements IDefaultValueProvider {
  private final Configuration configuration = new Configuration();
  private final List<OptionSpec> options = CommandSpec.forAnnotatedObject(configuration).options();
  private final CommandSpec command;
  private final Map<String, String> environment;

  /** By flag, the variable or the place in the file that gave a setting its value. */
  private final Map<String, String> origins = new HashMap<>();

  /**
   * Adds the options to the command.
   *
   * @param takesFlag whether the command takes a flag. It gets the other settings too, but only
   *     from variables and the file
   */
  public ConfigurationOptions(
      CommandSpec command, Predicate<String> takesFlag, Map<String, String> environment) {
    this.command = command;
    this.environment = environment;
    if (!takesFlag.test("--config")) {
      return; // A command without settings must work whatever the variables and the file hold.
    }
    for (OptionSpec option : options) {
      OptionSpec.Builder copy =
          option.toBuilder()
              .hidden(!takesFlag.test(option.longestName()))
              .hideParamSyntax(option.isMultiValue())
              .preprocessor(ConfigurationOptions::tidy);
      if (option.defaultValue() != null) {
        copy.description(option.description()[0] + " Default: " + option.defaultValue() + ".");
      }
      if (option.type() == Optional.class) {
        ITypeConverter<?> present = converterOfOptional(option);
        copy.converters(text -> text.isEmpty() ? null : present.convert(text));
      } else if (option.type() == String.class && option.paramLabel().contains("|")) {
        copy.converters(new Converters.Choice(option.paramLabel()));
      } else if (option.longestName().equals("--namespace") && command.findOption("-n") == null) {
        // Where -n is not about the objects asked for, it is the agent's namespace.
        copy.names("-n", "--namespace");
      }
      command.addOption(copy.build());
    }
  }

  private ITypeConverter<?> converterOfOptional(OptionSpec option) {
    Class<?> type = option.auxiliaryTypes()[0];
    if (option.converters().length > 0) {
      return option.converters()[0];
    }
    return type == SettingsFile.class
        ? this::readFile
        : type == Path.class ? Path::of : text -> text;
  }

  /** The settings, once the command line is parsed. */
  public Configuration configuration() {
    Set<String> given = new HashSet<>(origins.keySet());
    for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
      if (option.hidden()) {
        throw new UnmatchedArgumentException(command.commandLine(), List.of(option.longestName()));
      }
      given.add(option.longestName());
    }
    configuration.given = given;
    if (configuration.replicaName.isEmpty()) {
      configuration.replicaName = variable("HOSTNAME").orElse("localhost");
    }
    return configuration;
  }

  /** The mistake's message. A bad value is named by the flag, variable or key that gave it. */
  public String explain(ParameterException mistake) {
    String message = String.valueOf(mistake.getMessage());
    if (!(mistake.getArgSpec() instanceof OptionSpec option)) {
      return message;
    }
    String origin = origins.getOrDefault(option.longestName(), option.longestName());
    return message.replaceFirst(
        "^Invalid value for option '.*?'( \\(\\w+\\))?:", Matcher.quoteReplacement(origin));
  }

  /** picocli asks in the options' order, so {@code --config} is read before the others need it. */
  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option)
        || options.stream().noneMatch(each -> each.longestName().equals(option.longestName()))
        || command.commandLine().isUsageHelpRequested()
        // The host of an address that this command does not use may be unknown on this machine.
        || (option.hidden() && option.auxiliaryTypes()[0] == InetSocketAddress.class)) {
      return null;
    }
    String flag = option.longestName();
    String key = SettingsFile.keyOf(option);
    String name = "LULL_" + Ascii.toUpperCase(key).replace('-', '_');
    if (variable(name).isPresent()) {
      origins.put(flag, name);
      return environment.get(name);
    }
    Optional<SettingsFile> file =
        configuration.config.filter(read -> read.values().containsKey(flag));
    file.ifPresent(read -> origins.put(flag, read.path() + ": " + key));
    return file.map(read -> read.values().get(flag)).orElse(null);
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  private SettingsFile readFile(String name) {
    try {
      return SettingsFile.read(Path.of(name), options);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  /** Drops the spaces around a value, and a list's empty items. */
  @SuppressWarnings("JdkObsolete") // picocli's own signature.
  private static boolean tidy(
      Stack<String> arguments, CommandSpec command, ArgSpec option, Map<String, Object> info) {
    if (arguments.isEmpty() || arguments.peek().startsWith("-")) {
      return false;
    }
    String value = arguments.pop().strip();
    // With the last comma, picocli splits an empty list into no item, and not into an empty one.
    Splitter items = Splitter.on(',').trimResults().omitEmptyStrings();
    arguments.push(option.isMultiValue() ? String.join(",", items.split(value)) + "," : value);
    return false;
  }
}
