package dev.lull.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.io.CharStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import tools.jackson.databind.JsonNode;

/**
 * One mapping of a kubeconfig, such as a cluster or a user. A field that is null or empty counts as
 * absent, as it does for kubectl. Errors name fields and never quote values, which may be secret.
 *
 * @param where what errors call this mapping
 * @param source the file that holds it, from whose folder relative paths start
 */
record Section(String where, Optional<Path> source, JsonNode node) {
  private static final int MAX_FILE_BYTES = 16 << 20;
  private static final Pattern FIELD_NAME = Pattern.compile("[A-Za-z_-]{1,32}");

  boolean has(String field) {
    JsonNode value = node.path(field);
    return value.isContainer()
        ? !value.isEmpty()
        : !value.isMissingNode() && !value.isNull() && !value.asString().isEmpty();
  }

  Optional<String> text(String field) {
    if (!has(field)) {
      return Optional.empty();
    }
    check(node.path(field).isValueNode(), field, "must be text");
    return Optional.of(node.path(field).asString());
  }

  String required(String field) {
    return text(field).orElseThrow(() -> invalid(field, "is missing"));
  }

  boolean flag(String field) {
    // kubectl reads YAML 1.1, which has these spellings.
    return switch (text(field).orElse("false").toLowerCase(Locale.ROOT)) {
      case "true", "y", "yes", "on" -> true;
      case "false", "n", "no", "off" -> false;
      default -> throw invalid(field, "must be true or false");
    };
  }

  List<String> texts(String field) {
    List<JsonNode> items = items(field);
    check(items.stream().allMatch(JsonNode::isValueNode), field, "must be a list of text");
    return items.stream().map(JsonNode::asString).toList();
  }

  Section section(String field) {
    check(!has(field) || node.path(field).isObject(), field, "must be a mapping");
    return new Section(where + ", " + field, source, node.path(field));
  }

  List<Section> sections(String field) {
    List<JsonNode> items = items(field);
    check(items.stream().allMatch(JsonNode::isObject), field, "must be a list of mappings");
    return items.stream().map(item -> new Section(where + ", " + field, source, item)).toList();
  }

  private List<JsonNode> items(String field) {
    check(!has(field) || node.path(field).isArray(), field, "must be a list");
    return List.copyOf(node.path(field).values());
  }

  Path path(String field) {
    try {
      return source.orElse(Path.of("kubeconfig")).toAbsolutePath().resolveSibling(required(field));
    } catch (InvalidPathException e) {
      throw invalid(field, "is not a path");
    }
  }

  /** The content of the file that a field names. */
  String file(String field) {
    Path file = path(field);
    try {
      return read(file);
    } catch (IOException e) {
      // A key or token pasted in place of its path must not be quoted.
      boolean looksLikePath = required(field).matches(".{0,150}[./][\\w-]{1,12}");
      throw invalid(field, (looksLikePath ? file + " " : "") + whyUnreadable(e));
    }
  }

  /** PEM text from {@code field-data}, or from the file that {@code field} names. */
  Optional<String> pem(String field) {
    String inline = field + "-data";
    if (!has(inline)) {
      return has(field) ? Optional.of(file(field)) : Optional.empty();
    }
    check(!has(field), field, "cannot be set together with " + inline);
    String encoded = CharMatcher.whitespace().removeFrom(required(inline));
    try {
      return Optional.of(new String(Base64.getDecoder().decode(encoded), UTF_8));
    } catch (IllegalArgumentException e) {
      throw invalid(inline, "is not base64");
    }
  }

  /** Whichever of {@code field-data} and {@code field} is in use. */
  String pemField(String field) {
    return has(field + "-data") ? field + "-data" : field;
  }

  /** Returns the value, if an HTTP header can carry it. */
  String headerValue(String field, String value) {
    check(
        CharMatcher.inRange(' ', '~').matchesAllOf(value),
        field,
        "must be one line of printable ASCII");
    return value;
  }

  void allowOnly(Set<String> fields) {
    for (String field : node.propertyNames()) {
      check(
          fields.contains(field) || !has(field),
          FIELD_NAME.matcher(field).matches() ? field : "a misspelt field",
          "is not supported");
    }
  }

  void check(boolean holds, String field, String problem) {
    if (!holds) {
      throw invalid(field, problem);
    }
  }

  IllegalArgumentException invalid(String field, String problem) {
    return invalid(field + " " + problem);
  }

  IllegalArgumentException invalid(String problem) {
    return new IllegalArgumentException(
        CharMatcher.javaIsoControl().replaceFrom(where + ": " + problem, ' '));
  }

  @Override
  public String toString() {
    return where;
  }

  static String read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(MAX_FILE_BYTES + 1);
      if (content.length > MAX_FILE_BYTES) {
        throw new IOException("it is larger than 16 MiB");
      }
      return CharStreams.toString(new YamlUnicodeReader(new ByteArrayInputStream(content)));
    }
  }

  static String whyUnreadable(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "does not exist";
    } else if (e instanceof CharacterCodingException) {
      return "is not UTF-8 text";
    } else if (e instanceof AccessDeniedException) {
      return "cannot be read: permission denied";
    }
    return "cannot be read: "
        + (e instanceof FileSystemException named ? named.getReason() : e.getMessage());
  }
}
