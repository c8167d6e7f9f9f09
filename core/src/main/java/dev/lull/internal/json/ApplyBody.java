package dev.lull.internal.json;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Encodes the body of a server-side apply, which the API server parses as YAML 1.1. JSON is nearly
 * a subset of that, but YAML folds or refuses some characters that JSON leaves unescaped, refuses
 * escaped surrogate pairs, and limits the length of keys.
 */
public final class ApplyBody {
  /** The media type of such a body. */
  public static final String CONTENT_TYPE = "application/apply-patch+yaml";

  /** YAML wants a key of more than 1,024 characters announced by a question mark. */
  private static final int LONGEST_PLAIN_KEY = 1_000;

  private final StringBuilder out = new StringBuilder();

  private ApplyBody() {}

  /**
   * Bytes from which the server reads exactly this tree.
   *
   * @throws IllegalArgumentException if a string holds half of a surrogate pair
   */
  public static byte[] encode(JsonNode tree) {
    ApplyBody body = new ApplyBody();
    body.write(tree, "");
    return body.out.toString().getBytes(UTF_8);
  }

  /** Refuses a string that UTF-8 cannot hold, which would otherwise be stored with a {@code ?}. */
  public static void requireUnicode(String text, String field) {
    checkArgument(
        UTF_8.newEncoder().canEncode(text),
        "The field '%s' is not valid Unicode: it holds half of a surrogate pair",
        field);
  }

  private void write(JsonNode value, String field) {
    String separator = "";
    if (value.isObject()) {
      out.append('{');
      for (Map.Entry<String, JsonNode> property : value.properties()) {
        int start = out.append(separator).length();
        quote(property.getKey(), field);
        if (out.length() - start > LONGEST_PLAIN_KEY) {
          out.insert(start, "? ");
        }
        out.append(':');
        write(property.getValue(), property.getKey());
        separator = ",";
      }
      out.append('}');
    } else if (value.isArray()) {
      out.append('[');
      for (JsonNode item : value) {
        out.append(separator);
        write(item, field);
        separator = ",";
      }
      out.append(']');
    } else if (value.isString()) {
      quote(value.asString(), field);
    } else {
      out.append(value);
    }
  }

  private void quote(String text, String field) {
    boolean hasSurrogates = false;
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      hasSurrogates |= Character.isSurrogate(c);
      if (c == '"' || c == '\\' || c == '\n') {
        out.append('\\').append(c == '\n' ? 'n' : c);
      } else if (needsEscape(c)) {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        out.append(c);
      }
    }
    out.append('"');
    if (hasSurrogates) {
      requireUnicode(text, field);
    }
  }

  /** Control characters, YAML's further line breaks, the byte order mark and non-characters. */
  private static boolean needsEscape(char c) {
    return Character.isISOControl(c) || c == 0x2028 || c == 0x2029 || c == 0xFEFF || c >= 0xFFFE;
  }
}
