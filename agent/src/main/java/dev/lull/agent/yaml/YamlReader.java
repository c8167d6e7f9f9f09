package dev.lull.agent.yaml;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.CharStreams;
import dev.lull.model.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import tools.jackson.databind.JsonNode;

/**
 * Reads YAML or JSON with any number of documents, anchors and merge keys, as kubectl does.
 *
 * <p>An input may have 32 MiB, 2 million values and 200 levels, with its aliases expanded. A fault
 * is an {@link IllegalArgumentException} that names the source, line, document and field. It never
 * quotes a value, which may be a secret.
 *
 * @param unquoted gives the value of a scalar that has no quotes and is not null
 * @param repeatedKey is told where a key is given again with another value. Unless it throws, the
 *     last value counts. At a document's top level, where {@code ---} is probably missing, such a
 *     key is always refused.
 */
public record YamlReader(Function<String, JsonNode> unquoted, Consumer<String> repeatedKey) {
  /** Keeps scalars as they are written, so that {@code 0123} and {@code no} can be names. */
  public static final YamlReader TEXT =
      new YamlReader(
          Json.MAPPER::stringNode,
          problem -> {
            throw new IllegalArgumentException(problem);
          });

  /** As {@link #TEXT}, but a repeated key keeps its last value, as it does in a kubeconfig. */
  public static final YamlReader LAST_KEY_WINS = new YamlReader(TEXT.unquoted, problem -> {});

  static final int MAX_MIB = 32;

  /**
   * A document that is not empty.
   *
   * @param where its place, for messages: {@code app.yaml, line 40, document 3}
   */
  public record Document(String where, JsonNode root) {
    @Override
    public String toString() {
      return where;
    }
  }

  /** The documents of a file. */
  public List<Document> read(Path file) {
    return read(file.toString(), text(file));
  }

  /** The documents of a text, which messages call {@code source}. */
  public List<Document> read(String source, String text) {
    checkArgument(text.length() <= MAX_MIB << 20, "%s is larger than %s MiB", source, MAX_MIB);
    return new TreeBuilder(this, source, Events.of(text)).documents();
  }

  /** A file's text: UTF-8, unless a byte order mark says otherwise. */
  public static String text(Path file) {
    checkArgument(Files.exists(file), "%s does not exist", file);
    checkArgument(Files.isReadable(file), "%s cannot be read: permission denied", file);
    try (InputStream input = Files.newInputStream(file)) {
      return text(file.toString(), input);
    } catch (IOException e) {
      throw new IllegalArgumentException(file + " cannot be read: " + e.getMessage(), e);
    }
  }

  /** A stream's text, decoded as a file's is. */
  public static String text(String source, InputStream input) throws IOException {
    byte[] bytes = input.readNBytes((MAX_MIB << 20) + 1);
    checkArgument(bytes.length <= MAX_MIB << 20, "%s is larger than %s MiB", source, MAX_MIB);
    try {
      return CharStreams.toString(new YamlUnicodeReader(new ByteArrayInputStream(bytes)));
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(source + " is not UTF-8 text", e);
    }
  }
}
