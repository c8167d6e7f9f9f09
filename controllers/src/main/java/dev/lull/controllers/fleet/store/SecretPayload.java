package dev.lull.controllers.fleet.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.lull.model.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Puts bytes into the {@code data} of Secrets, and takes them out. The keys are {@code format},
 * {@code parts} and {@code gzip}: the last holds this part's slice of the compressed bytes.
 */
public final class SecretPayload {
  /** Past this, nothing is unpacked: a chunk or a record is far smaller. */
  public static final int MOST_BYTES = 16 << 20;

  /** The newest format. Each Secret has the lowest that can express it, and all are read. */
  static final int FORMAT = 2;

  private static final int PART_BYTES = 960 << 10;
  private static final int MOST_PARTS = MOST_BYTES / PART_BYTES + 1;

  private SecretPayload() {}

  /** The data of each part. */
  public static List<ObjectNode> pack(byte[] bytes, int format) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(compressed)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<List<Byte>> slices = Lists.partition(Bytes.asList(compressed.toByteArray()), PART_BYTES);
    return slices.stream()
        .map(
            slice ->
                Json.object()
                    .put("format", encode(String.valueOf(format).getBytes(UTF_8)))
                    .put("parts", encode(String.valueOf(slices.size()).getBytes(UTF_8)))
                    .put("gzip", encode(Bytes.toArray(slice))))
        .toList();
  }

  /**
   * Unpacks and parses what {@link #pack} made.
   *
   * @param name of the first part, for messages
   * @param parts the data of a part by its number, if it exists
   */
  public static <T> T unpack(
      String name, IntFunction<Optional<JsonNode>> parts, Function<byte[], @Nullable T> parser)
      throws DamagedStateException {
    return unpack(name, parts, MOST_BYTES, parser);
  }

  /** The same, with a lower limit, in whole MiB. */
  public static <T> T unpack(
      String name,
      IntFunction<Optional<JsonNode>> parts,
      int mostBytes,
      Function<byte[], @Nullable T> parser)
      throws DamagedStateException {
    try {
      JsonNode first =
          parts.apply(0).orElseThrow(() -> new DamagedStateException(name, "is missing"));
      if (format(first) < 1 || format(first) > FORMAT) {
        throw new DamagedStateException(name, "is not in a format up to " + FORMAT);
      }
      int count = Integer.parseInt(text(first, "parts"));
      checkArgument(count <= MOST_PARTS);
      ByteArrayOutputStream compressed = new ByteArrayOutputStream();
      for (int number = 0; number < count; number++) {
        Optional<JsonNode> part = number == 0 ? Optional.of(first) : parts.apply(number);
        compressed.writeBytes(
            decode(
                part.orElseThrow(() -> new DamagedStateException(name, "lacks a part")), "gzip"));
      }
      byte[] bytes;
      try (InputStream in =
          new GZIPInputStream(new ByteArrayInputStream(compressed.toByteArray()))) {
        bytes = in.readNBytes(mostBytes + 1);
      }
      if (bytes.length > mostBytes) {
        throw new DamagedStateException(name, "unpacks to more than " + (mostBytes >> 20) + " MiB");
      }
      return Optional.ofNullable(parser.apply(bytes))
          .orElseThrow(() -> new DamagedStateException(name, "is empty"));
    } catch (IOException | JacksonException | IllegalArgumentException e) {
      // The cause is left out, since its message may quote a placed Secret.
      throw new DamagedStateException(name, "is damaged");
    }
  }

  /** The format of a part; 0 if it names none. */
  static int format(JsonNode data) {
    return requireNonNullElse(Ints.tryParse(text(data, "format")), 0);
  }

  static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  static String text(JsonNode data, String key) {
    return new String(decode(data, key), UTF_8);
  }

  private static byte[] decode(JsonNode data, String key) {
    return Base64.getDecoder().decode(data.path(key).asString(""));
  }
}
