package dev.lull.agent.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.lull.agent.config.Configuration.ExecAllowList;
import dev.lull.agent.config.Configuration.Toggle;
import dev.lull.agent.yaml.YamlReader;
import dev.lull.controllers.fleet.config.FleetSettings.AllowedExec;
import dev.lull.model.Json;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;

/** Read settings' values. A message goes on from the setting's name: "must be …". */
public final class Converters {
  private Converters() {}

  /** Written as Go writes it: {@code 500ms}, {@code 1h30m}. */
  public static final class AnyDuration implements ITypeConverter<Duration> {
    private static final Pattern PART = Pattern.compile("(\\d{1,6}(?:\\.\\d+)?)(ms|s|m|h)");
    private static final Map<String, Long> MILLIS =
        Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);

    @Override
    public Duration convert(String text) {
      expect(text.matches("0|(" + PART + "){1,4}"), "a duration such as 30s, 5m or 1h30m", text);
      double millis = 0;
      for (Matcher part = PART.matcher(text); part.find(); ) {
        millis += Double.parseDouble(part.group(1)) * requireNonNull(MILLIS.get(part.group(2)));
      }
      return Duration.ofMillis(Math.round(millis));
    }
  }

  static final class PositiveDuration implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      Duration duration = new AnyDuration().convert(text);
      expect(!duration.isZero(), "above zero", text);
      return duration;
    }
  }

  /** The name of a namespace or Lease. */
  static final class Name implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      expect(
          text.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
          "1 to 63 lower-case letters, digits and inner hyphens",
          text);
      return text;
    }
  }

  static class Choice implements ITypeConverter<String> {
    private final List<String> choices;

    Choice(String withBars) {
      choices = List.of(withBars.split("\\|", -1));
    }

    @Override
    public String convert(String text) {
      expect(choices.contains(text), "one of " + String.join(", ", choices), text);
      return text;
    }
  }

  static final class ControllerName extends Choice {
    ControllerName() {
      super("fleet|discovery|identity|member");
    }
  }

  private abstract static class Count implements ITypeConverter<Integer> {
    private final int most;

    Count(int most) {
      this.most = most;
    }

    @Override
    public Integer convert(String text) {
      int count = requireNonNullElse(Ints.tryParse(text), 0);
      expect(count >= 1 && count <= most, "a whole number from 1 to " + most, text);
      return count;
    }
  }

  static final class Workers extends Count {
    Workers() {
      super(1000);
    }
  }

  static final class RequestRate extends Count {
    RequestRate() {
      super(100_000);
    }
  }

  static final class ObjectCount extends Count {
    ObjectCount() {
      super(1_000_000);
    }
  }

  static final class Mebibytes extends Count {
    Mebibytes() {
      super(256);
    }
  }

  static final class OnOrOff implements ITypeConverter<Toggle> {
    @Override
    public Toggle convert(String text) {
      expect(text.matches("(?i)true|yes|on|false|no|off"), "true or false", text);
      return new Toggle(text.matches("(?i)true|yes|on"));
    }
  }

  /** As in Go, {@code :8080} is every interface. */
  static final class Address implements ITypeConverter<InetSocketAddress> {
    @Override
    public InetSocketAddress convert(String text) {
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
    }
  }

  /** Its messages quote nothing, since a plugin's environment may hold a secret. */
  static final class ExecEntries implements ITypeConverter<ExecAllowList> {
    @Override
    public ExecAllowList convert(String yaml) {
      ObjectReader entry =
          Json.MAPPER
              .readerFor(AllowedExec.class)
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
      try {
        return new ExecAllowList(
            YamlReader.TEXT.read("as text", yaml).stream()
                .map(YamlReader.Document::root)
                .flatMap(root -> root.isArray() ? root.valueStream() : Stream.of(root))
                .map(entry::<AllowedExec>readValue)
                .toList());
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      } catch (JacksonException e) {
        throw new TypeConversionException(
            "must be a list of entries with a server and a command, and at most args (a list) and"
                + " env (a mapping) besides");
      }
    }
  }

  private static void expect(boolean holds, String what, String text) {
    if (!holds) {
      throw new TypeConversionException(
          "must be %s, not '%s'".formatted(what, Ascii.truncate(text, 100, "...")));
    }
  }
}
