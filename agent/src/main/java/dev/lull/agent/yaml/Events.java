package dev.lull.agent.yaml;

import static java.util.Optional.empty;

import com.google.common.base.CharMatcher;
import dev.lull.model.Json;
import java.util.Iterator;
import java.util.Objects;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/**
 * A text as parser events. JSON has a parser of its own, because YAML's refuses some of it: several
 * objects in a row, as jq prints them, and long keys.
 */
final class Events {
  private Events() {}

  static Iterator<Event> of(String given) {
    // Files that were joined with cat each bring their byte order mark.
    String text = CharMatcher.is('\uFEFF').trimLeadingFrom(given).replace("\n\uFEFF", "\n");
    if (isJson(text)) {
      JsonParser json = Json.MAPPER.createParser(text);
      return Stream.generate(json::nextToken)
          .takeWhile(Objects::nonNull)
          .map(token -> event(json))
          .iterator();
    }
    // kubectl ends the last line too, which shows in a block scalar.
    String ended = text.endsWith("\n") ? text : text + "\n";
    return parse(ended.contains("\t") ? withSpacesBetweenTokens(ended) : ended).iterator();
  }

  private static Iterable<Event> parse(String yaml) {
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            // Each refill copies the scalar in hand, so a small buffer makes long ones quadratic.
            .setBufferSize(1024 + yaml.length() / 16)
            .build();
    return new Parse(settings).parseString(yaml);
  }

  /**
   * kubectl takes a tab after a colon or before a comment, but the library does not. So the tabs
   * that indent no line become spaces, except inside scalars, which a first pass finds.
   */
  private static String withSpacesBetweenTokens(String yaml) {
    int[] original = yaml.codePoints().toArray();
    int[] spaced = original.clone();
    boolean indenting = true;
    for (int i = 0; i < spaced.length; i++) {
      indenting = spaced[i] == '\n' || (indenting && (spaced[i] == ' ' || spaced[i] == '\t'));
      spaced[i] = spaced[i] == '\t' && !indenting ? ' ' : spaced[i];
    }
    int depth = 0;
    try {
      for (Event event : parse(new String(spaced, 0, spaced.length))) {
        if (event instanceof ScalarEvent) {
          int start = event.getStartMark().orElseThrow().getIndex();
          int end = event.getEndMark().orElseThrow().getIndex();
          System.arraycopy(original, start, spaced, start, end - start);
        }
        depth +=
            event instanceof CollectionStartEvent
                ? 1
                : event instanceof CollectionEndEvent ? -1 : 0;
        if (depth > TreeBuilder.MAX_DEPTH + 1) {
          break;
        }
      }
    } catch (YamlEngineException | NumberFormatException e) {
      // The second pass meets the same fault, and reports it with its document and field.
    }
    return new String(spaced, 0, spaced.length);
  }

  private static boolean isJson(String text) {
    try (JsonParser json = Json.MAPPER.createParser(text)) {
      while (json.nextToken() != null) {
        json.skipChildren();
      }
      return text.stripLeading().startsWith("{");
    } catch (JacksonException e) {
      return false;
    }
  }

  private static Event event(JsonParser json) {
    return switch (json.currentToken()) {
      case START_OBJECT -> new MappingStartEvent(empty(), empty(), true, FlowStyle.FLOW);
      case END_OBJECT -> new MappingEndEvent();
      case START_ARRAY -> new SequenceStartEvent(empty(), empty(), true, FlowStyle.FLOW);
      case END_ARRAY -> new SequenceEndEvent();
      case PROPERTY_NAME, VALUE_STRING -> scalar(json, ScalarStyle.DOUBLE_QUOTED);
      default -> scalar(json, ScalarStyle.PLAIN);
    };
  }

  private static Event scalar(JsonParser json, ScalarStyle style) {
    return new ScalarEvent(
        empty(), empty(), new ImplicitTuple(true, true), json.getString(), style);
  }
}
