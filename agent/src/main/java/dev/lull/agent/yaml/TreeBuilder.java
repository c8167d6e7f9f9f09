package dev.lull.agent.yaml;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.lull.agent.yaml.YamlReader.Document;
import dev.lull.model.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Tag;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds one input's trees from its events, within the limits that {@link YamlReader} states. */
final class TreeBuilder {
  static final int MAX_DEPTH = 200;
  private static final int MAX_VALUES = 2_000_000;
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  private final YamlReader reader;
  private final String source;
  private final Iterator<Event> events;
  private final List<Document> documents = new ArrayList<>();
  private final Map<Anchor, JsonNode> anchors = new HashMap<>();

  /** The keys and indexes that lead to the value in hand. */
  private final Deque<Object> path = new ArrayDeque<>();

  private int line;
  private int values;
  private long characters;

  TreeBuilder(YamlReader reader, String source, Iterator<Event> events) {
    this.reader = reader;
    this.source = source;
    this.events = events;
  }

  List<Document> documents() {
    try {
      while (events.hasNext()) {
        if (next() instanceof NodeEvent start) {
          String where = where();
          JsonNode root = value(start);
          if (!root.isNull()) {
            documents.add(new Document(where, root));
          }
          anchors.clear();
        }
      }
      return documents;
    } catch (MarkedYamlEngineException e) {
      e.getProblemMark().ifPresent(mark -> line = mark.getLine() + 1);
      throw invalid("not valid YAML: " + explain(e.getProblem()));
    } catch (YamlEngineException | NumberFormatException e) {
      throw new IllegalArgumentException(
          source + " is not valid YAML: it holds a control character or a bad escape");
    }
  }

  /** The parser's complaint in plain words, without the part that quotes the input. */
  private static String explain(String problem) {
    if (problem.startsWith("found character")) {
      return problem.contains("TAB")
          ? "a tab indents the line; use spaces"
          : "text that starts with @, % or ` needs quotes";
    } else if (problem.startsWith("mapping values are not allowed")) {
      return "a colon is out of place; check the indentation, look for a no-break space just"
          + " above, and quote text that holds ': '";
    }
    return problem.replaceFirst("(?s)(,? but |(?<=character|handle)\\b|: ).*", "");
  }

  private Event next() {
    Event event = events.next();
    event.getStartMark().ifPresent(mark -> line = mark.getLine() + 1);
    return event;
  }

  private JsonNode value(NodeEvent start) {
    if (start instanceof AliasEvent alias) {
      JsonNode anchored = anchors.get(alias.getAlias());
      if (anchored == null) {
        throw invalid("the alias has no anchor before it; put text that starts with * in quotes");
      }
      countAll(anchored, path.size());
      return anchored.deepCopy();
    }
    count(path.size(), start instanceof ScalarEvent scalar ? scalar.getValue() : "");
    JsonNode value =
        start instanceof ScalarEvent scalar
            ? scalar(scalar)
            : start instanceof MappingStartEvent ? mapping() : sequence();
    start.getAnchor().ifPresent(anchor -> anchors.put(anchor, value));
    return value;
  }

  private JsonNode scalar(ScalarEvent scalar) {
    String text = scalar.getValue();
    String tag = scalar.getTag().orElse(scalar.isPlain() ? "" : "str").replace(Tag.PREFIX, "");
    try {
      return switch (tag) {
        case "", "null" -> NULLS.contains(text) ? Json.MAPPER.nullNode() : unquoted(text);
        case "int", "float", "bool" -> tagged(unquoted(text), tag);
        case "binary" ->
            Json.MAPPER.stringNode(
                new String(
                    Base64.getDecoder().decode(CharMatcher.whitespace().removeFrom(text)), UTF_8));
        default -> Json.MAPPER.stringNode(text);
      };
    } catch (IllegalArgumentException e) {
      throw invalid(tag.isEmpty() ? String.valueOf(e.getMessage()) : "the value is no !!" + tag);
    }
  }

  private JsonNode unquoted(String text) {
    return reader.unquoted().apply(text);
  }

  private JsonNode tagged(JsonNode value, String tag) {
    boolean keepsText = unquoted("0").isString();
    checkArgument(keepsText || (tag.equals("bool") ? value.isBoolean() : value.isNumber()));
    return value;
  }

  private ArrayNode sequence() {
    ArrayNode array = Json.MAPPER.createArrayNode();
    while (next() instanceof NodeEvent item) {
      path.addLast(array.size());
      array.add(value(item));
      path.removeLast();
    }
    return array;
  }

  private ObjectNode mapping() {
    ObjectNode object = Json.object();
    Set<String> ownKeys = new HashSet<>();
    while (next() instanceof NodeEvent keyEvent) {
      JsonNode key =
          keyEvent instanceof ScalarEvent || keyEvent instanceof AliasEvent
              ? value(keyEvent)
              : Json.object();
      if (key.isContainer() || key.isNull()) {
        throw invalid("a key must be text; is this a template that was not rendered?");
      }
      String name = key.asString();
      path.addLast(name);
      JsonNode value = value((NodeEvent) next());
      if (name.equals("<<") && keyEvent instanceof ScalarEvent scalar && scalar.isPlain()) {
        merge(object, value);
      } else {
        JsonNode former = object.replace(name, value);
        if (!ownKeys.add(name) && !value.equals(former)) {
          repeated();
        }
      }
      path.removeLast();
    }
    return object;
  }

  /** As for kubectl, merged keys replace those before the {@code <<}, and the first merged wins. */
  private void merge(ObjectNode into, JsonNode merged) {
    for (JsonNode each :
        merged.isArray() ? Lists.reverse(List.copyOf(merged.values())) : List.of(merged)) {
      if (!(each instanceof ObjectNode mapping)) {
        throw invalid("only mappings can be merged");
      }
      into.setAll(mapping);
    }
  }

  private void repeated() {
    if (path.size() == 1) {
      throw invalid("the key is given twice");
    }
    reader.repeatedKey().accept(where() + ": the key is given twice");
  }

  private void countAll(JsonNode node, int depth) {
    count(depth, node.isString() ? node.asString() : "");
    node.propertyNames().forEach(name -> count(depth, name));
    node.forEach(child -> countAll(child, depth + 1));
  }

  private void count(int depth, String text) {
    characters += text.length();
    if (depth > MAX_DEPTH) {
      throw invalid("more than " + MAX_DEPTH + " levels");
    } else if (++values > MAX_VALUES || characters > YamlReader.MAX_MIB << 20) {
      throw invalid(
          "more than %s values or %s MiB, with aliases expanded"
              .formatted(MAX_VALUES, YamlReader.MAX_MIB));
    }
  }

  private IllegalArgumentException invalid(String problem) {
    return new IllegalArgumentException(where() + ": " + problem);
  }

  private String where() {
    String field = path.stream().limit(20).map(TreeBuilder::step).collect(Collectors.joining());
    return "%s%s, document %s%s"
        .formatted(
            source,
            line == 0 ? "" : ", line " + line,
            documents.size() + 1,
            field.isEmpty() ? "" : ", field " + CharMatcher.is('.').trimLeadingFrom(field));
  }

  /** A key that looks like no name may be a value that lost its place, so it is not shown. */
  private static String step(Object step) {
    if (step instanceof String key) {
      return key.matches("[\\w./<-]{1,100}") ? "." + key : ".?";
    }
    return "[" + step + "]";
  }
}
