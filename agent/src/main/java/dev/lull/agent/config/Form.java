package dev.lull.agent.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.lull.agent.yaml.YamlReader;
import dev.lull.controllers.fleet.config.FleetSettings.AllowedExec;
import dev.lull.model.Json;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

/**
 * How a value is written. A reader refuses a bad one with an {@link IllegalArgumentException} whose
 * message goes on from the setting's name: "must be …".
 *
 * @param label stands for the value in help
 * @param reader takes the value, and the folder from which a relative path starts
 * @param <T> the type of the value
 */
public record Form<T>(String label, Arity arity, BiFunction<JsonNode, Path, T> reader) {
  /** How many values a flag takes. */
  public enum Arity {
    /** None, or one after {@code =}. */
    SWITCH,
    /** One; the last flag wins. */
    ONE,
    /** Any number, with commas between them or in several flags. */
    MANY
  }

  private static final Pattern DURATION_PART = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?)(ms|s|m|h)");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);

  /** Reads a value as it is typed in a flag or variable. */
  public T read(String typed) {
    return reader.apply(Json.MAPPER.stringNode(typed), Path.of(""));
  }

  /** Written as Go writes it: {@code 500ms}, {@code 1h30m}. */
  public static Form<Duration> duration() {
    return scalar("DURATION", Form::parseDuration);
  }

  static Form<Duration> positiveDuration() {
    return scalar(
        "DURATION",
        text -> {
          Duration duration = parseDuration(text);
          expect(!duration.isZero(), "above zero", text);
          return duration;
        });
  }

  static Form<String> text(String label) {
    return scalar(label, text -> text);
  }

  /** The name of a namespace or Lease. */
  static Form<String> name(String label) {
    return scalar(
        label,
        text -> {
          expect(
              text.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
              "1 to 63 lower-case letters, digits and inner hyphens",
              text);
          return text;
        });
  }

  static Form<String> choice(String... choices) {
    return scalar(
        String.join("|", choices),
        text -> {
          expect(List.of(choices).contains(text), "one of " + String.join(", ", choices), text);
          return text;
        });
  }

  static Form<Integer> count(int most) {
    return scalar(
        "N",
        text -> {
          int count = requireNonNullElse(Ints.tryParse(text), 0);
          expect(count >= 1 && count <= most, "a whole number from 1 to " + most, text);
          return count;
        });
  }

  static Form<Boolean> onOrOff() {
    return new Form<>(
        "true|false",
        Arity.SWITCH,
        (value, folder) -> {
          String word = Ascii.toLowerCase(textOf(value));
          expect(word.matches("true|yes|on|false|no|off"), "true or false", textOf(value));
          return word.matches("true|yes|on");
        });
  }

  static Form<Path> file() {
    return new Form<>("FILE", Arity.ONE, (value, folder) -> folder.resolve(textOf(value)));
  }

  /** As in Go, {@code :8080} is every interface. */
  static Form<InetSocketAddress> address() {
    return scalar(
        "HOST:PORT",
        text -> {
          Matcher parts = Pattern.compile("(\\[.+]|[^:]*):(\\d{1,5})").matcher(text);
          expect(
              parts.matches() && Integer.parseInt(parts.group(2)) <= 65_535,
              "HOST:PORT, such as 127.0.0.1:8080",
              text);
          int port = Integer.parseInt(parts.group(2));
          InetSocketAddress address =
              parts.group(1).isEmpty()
                  ? new InetSocketAddress(port)
                  : new InetSocketAddress(parts.group(1), port);
          expect(!address.isUnresolved(), "on a host that can be resolved", text);
          return address;
        });
  }

  static Form<List<AllowedExec>> allowedExec() {
    return new Form<>(
        "YAML",
        Arity.ONE,
        (value, folder) -> {
          List<JsonNode> documents =
              value.isString()
                  ? YamlReader.TEXT.read("as text", value.asString()).stream()
                      .map(YamlReader.Document::root)
                      .toList()
                  : List.of(value);
          return documents.stream()
              .flatMap(each -> each.isArray() ? each.valueStream() : Stream.of(each))
              .map(Form::execEntry)
              .toList();
        });
  }

  /** This form, or nothing at all. */
  Form<Optional<T>> optional() {
    return new Form<>(
        label,
        arity,
        (value, folder) ->
            textOf(value).isEmpty() ? Optional.empty() : Optional.of(reader.apply(value, folder)));
  }

  /** Any number of this form: a YAML list, or text with commas. */
  Form<Set<T>> list() {
    Splitter commas = Splitter.on(',').trimResults().omitEmptyStrings();
    return new Form<>(
        "LIST",
        Arity.MANY,
        (value, folder) ->
            (value.isArray() ? value.valueStream() : Stream.of(value))
                .flatMap(item -> commas.splitToStream(textOf(item)))
                .map(this::read)
                .collect(ImmutableSet.toImmutableSet()));
  }

  private static <T> Form<T> scalar(String label, Function<String, T> parser) {
    return new Form<>(label, Arity.ONE, (value, folder) -> parser.apply(textOf(value)));
  }

  private static String textOf(JsonNode value) {
    checkArgument(value.isString(), "must be a plain value, not a list or mapping");
    return value.asString().strip();
  }

  private static Duration parseDuration(String text) {
    expect(
        text.matches("0|(" + DURATION_PART + "){1,4}"),
        "a duration such as 30s, 5m or 1h30m",
        text);
    return Duration.ofMillis(
        DURATION_PART
            .matcher(text)
            .results()
            .mapToLong(
                part ->
                    Math.round(
                        Double.parseDouble(part.group(1))
                            * requireNonNull(MILLIS.get(part.group(2)))))
            .sum());
  }

  private static AllowedExec execEntry(JsonNode entry) {
    try {
      return Json.MAPPER
          .readerFor(AllowedExec.class)
          .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .readValue(entry);
    } catch (JacksonException e) {
      // The entry is not quoted, since its environment may hold a secret.
      throw new IllegalArgumentException(
          "must be a list of entries with a server and a command, and at most args (a list) and"
              + " env (a mapping) besides");
    }
  }

  private static void expect(boolean holds, String what, String text) {
    checkArgument(holds, "must be %s, not '%s'", what, Ascii.truncate(text, 100, "..."));
  }
}
