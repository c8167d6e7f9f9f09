package dev.lull.agent.text;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Streams;
import dev.lull.model.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads YAML as kubectl does: YAML 1.1, with anchors, merge keys and any number of documents. A
 * fault is an {@link IllegalArgumentException} that names the source and the line.
 */
public final class YamlFile {
  /** What becomes of a scalar without quotes. */
  public enum Scalars {
    /** Numbers and booleans are recognised. */
    TYPED,
    /** It stays as written, so that {@code 0123} and {@code no} can be names. */
    TEXT
  }

  private static final int MAX_BYTES = 3 << 20;
  private static final int MAX_DEPTH = 100;

  /** Aliases can make a small file stand for a huge tree. */
  private static final int MAX_VALUES = 500_000;

  private static final Set<Tag> TYPED_TAGS = Set.of(Tag.INT, Tag.FLOAT, Tag.BOOL);

  private final String source;
  private final Scalars scalars;
  private final LoaderOptions options = new LoaderOptions();
  private final ScalarReader scalarReader = new ScalarReader(options);
  private int values;

  private YamlFile(String source, Scalars scalars) {
    this.source = source;
    this.scalars = scalars;
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(1000);
  }

  /** The documents of a file that are not empty. */
  public static List<JsonNode> read(Path file, Scalars scalars) {
    checkArgument(Files.exists(file), "%s does not exist", file);
    checkArgument(!Files.isDirectory(file), "%s is a folder, not a file", file);
    checkArgument(Files.isReadable(file), "%s may not be read", file);
    try (InputStream input = Files.newInputStream(file)) {
      return read(file.toString(), input, scalars);
    } catch (IOException e) {
      throw new IllegalArgumentException(file + " cannot be read: " + e.getMessage(), e);
    }
  }

  /** The documents of a stream that are not empty. */
  public static List<JsonNode> read(String source, InputStream input, Scalars scalars)
      throws IOException {
    byte[] bytes = input.readNBytes(MAX_BYTES + 1);
    checkArgument(bytes.length <= MAX_BYTES, "%s is larger than 3 MiB", source);
    return new YamlFile(source, scalars)
        .documents(new UnicodeReader(new ByteArrayInputStream(bytes)));
  }

  /** The documents of a text that are not empty. */
  public static List<JsonNode> read(String source, String text, Scalars scalars) {
    return new YamlFile(source, scalars).documents(new StringReader(text));
  }

  private List<JsonNode> documents(Reader reader) {
    try {
      return Streams.stream(new Yaml(options).composeAll(reader))
          .map(root -> tree(root, 0))
          .filter(document -> !document.isNull())
          .toList();
    } catch (MarkedYAMLException e) {
      // Its own message quotes the source, which may hold a secret.
      throw invalid(e.getProblemMark(), "not valid YAML: " + e.getProblem());
    } catch (YAMLException e) {
      throw new IllegalArgumentException(
          e.getCause() instanceof CharacterCodingException
              ? source + " is not UTF-8 text"
              : source + " is not valid YAML: " + e.getMessage());
    }
  }

  private JsonNode tree(Node node, int depth) {
    if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
      throw invalid(
          node.getStartMark(),
          "more than %s levels or %s values, aliases included".formatted(MAX_DEPTH, MAX_VALUES));
    } else if (node instanceof MappingNode mapping) {
      return object(mapping, depth + 1);
    } else if (node instanceof SequenceNode sequence) {
      ArrayNode array = Json.MAPPER.createArrayNode();
      sequence.getValue().forEach(item -> array.add(tree(item, depth + 1)));
      return array;
    } else if (node.getTag().equals(Tag.NULL)) {
      return Json.MAPPER.nullNode();
    } else if (scalars == Scalars.TYPED && TYPED_TAGS.contains(node.getTag())) {
      try {
        return Json.MAPPER.valueToTree(scalarReader.read(node));
      } catch (NumberFormatException e) {
        throw invalid(node.getStartMark(), "not a number; put it in quotes if it is text");
      }
    }
    return Json.MAPPER.stringNode(((ScalarNode) node).getValue());
  }

  private ObjectNode object(MappingNode mapping, int depth) {
    ObjectNode object = Json.object();
    List<JsonNode> merged = new ArrayList<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw invalid(entry.getKeyNode().getStartMark(), "a key must be plain text");
      }
      JsonNode value = tree(entry.getValueNode(), depth);
      if (key.getTag().equals(Tag.MERGE)) {
        (value.isArray() ? value.values() : List.of(value)).forEach(merged::add);
      } else if (object.replace(key.getValue(), value) != null) {
        throw invalid(key.getStartMark(), "the key '%s' is given twice".formatted(key.getValue()));
      }
    }
    merged.forEach(defaults -> defaults.forEachEntry(object::putIfAbsent));
    return object;
  }

  private IllegalArgumentException invalid(Mark at, String problem) {
    return new IllegalArgumentException(
        "%s, line %s: %s".formatted(source, at.getLine() + 1, problem));
  }

  /** Opens up the library's reading of numbers and booleans. */
  private static final class ScalarReader extends SafeConstructor {
    ScalarReader(LoaderOptions options) {
      super(options);
    }

    Object read(Node scalar) {
      return getConstructor(scalar).construct(scalar);
    }
  }
}
