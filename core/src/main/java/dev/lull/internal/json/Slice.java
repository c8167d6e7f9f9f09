package dev.lull.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.model.Json;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One JSON value within a buffer that someone else owns and may reuse. */
public final class Slice {
  private final byte[] bytes;
  private final int from;
  private final int to;

  /** Of the outermost value, which starts at {@link #origin}. */
  private final Outline outline;

  private final int origin;

  /** An outermost value. */
  Slice(byte[] bytes, int from, int to, Outline outline) {
    this(bytes, from, to, outline, from);
  }

  private Slice(byte[] bytes, int from, int to, Outline outline, int origin) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
    this.outline = outline;
    this.origin = origin;
  }

  /** The value that fills an array. */
  public static Slice of(byte[] json) {
    Outline outline = new Outline();
    Slice all = new Slice(json, 0, json.length, outline);
    int from = all.skipSpace(0);
    return new Slice(json, from, all.scan(from, outline), outline);
  }

  /** The fields of an object, in order. Null has none. */
  public Map<String, Slice> fields() {
    Map<String, Slice> fields = new LinkedHashMap<>();
    for (int at = open('{', '}'); at < to; ) {
      Slice name = valueAt(at);
      Slice value = valueAt(after(':', name.to));
      fields.put(name.text(), value);
      at = next(value);
    }
    return fields;
  }

  /** The items of an array. Null has none. */
  public List<Slice> items() {
    List<Slice> items = new ArrayList<>();
    for (int at = open('[', ']'); at < to; ) {
      Slice item = valueAt(at);
      items.add(item);
      at = next(item);
    }
    return items;
  }

  /** The content of a string. Null reads as empty. */
  public String text() {
    if (bytes[from] != '"') {
      return isNull() ? "" : fail("a string was expected");
    }
    for (int at = from; at < to; at++) {
      if (bytes[at] == '\\') {
        return tree().asString();
      }
    }
    return new String(bytes, from + 1, to - from - 2, UTF_8);
  }

  /** The value of an integer; 0 for anything else. */
  public long number() {
    return requireNonNullElse(Longs.tryParse(json()), 0L);
  }

  /** Whether this is {@code null}. */
  boolean isNull() {
    return bytes[from] == 'n';
  }

  /** Whether this is an object. */
  public boolean isObject() {
    return bytes[from] == '{';
  }

  /** Whether this is an array. */
  public boolean isArray() {
    return bytes[from] == '[';
  }

  /** The value as it is spelled. */
  public String json() {
    return new String(bytes, from, to - from, UTF_8);
  }

  /** The value, parsed. */
  public JsonNode tree() {
    try {
      return Json.MAPPER.readTree(bytes, from, to - from);
    } catch (JacksonException | NumberFormatException e) {
      // The parser's own message quotes the value.
      throw ValueScanner.malformed("a value does not parse");
    }
  }

  /** The number of bytes. */
  public int length() {
    return to - from;
  }

  /** A copy of the bytes. */
  public byte[] toByteArray() {
    return Arrays.copyOfRange(bytes, from, to);
  }

  /** Copies the bytes. */
  public void writeTo(ByteArrayOutputStream out) {
    out.write(bytes, from, to - from);
  }

  /** Where the first entry starts, or the end if there is none. */
  private int open(char opening, char closing) {
    if (isNull()) {
      return to;
    }
    int first = after(opening, from);
    return first == to - 1 && bytes[first] == closing ? to : first;
  }

  private int next(Slice entry) {
    return skipSpace(entry.to) == to - 1 ? to : after(',', entry.to);
  }

  private int after(char expected, int offset) {
    int at = skipSpace(offset);
    if (at >= to || bytes[at] != expected) {
      fail("'" + expected + "' was expected");
    }
    return skipSpace(at + 1);
  }

  private Slice valueAt(int at) {
    int noted = outline.endOf(at - origin);
    return new Slice(bytes, at, noted < 0 ? scan(at, null) : origin + noted, outline, origin);
  }

  private int scan(int at, @Nullable Outline toFill) {
    int end = new ValueScanner(toFill).scan(bytes, at, to);
    if (end < 0) {
      fail("it ends early");
    }
    return end;
  }

  private int skipSpace(int offset) {
    int at = offset;
    while (at < to && ValueScanner.isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  @CanIgnoreReturnValue
  private static String fail(String why) {
    throw ValueScanner.malformed(why);
  }
}
