package dev.lull.controllers.fleet.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.lull.controllers.fleet.api.ObjectId;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Some of a revision's items, one line of JSON each.
 *
 * <p>Items are dealt into chunks by the bits of a hash of their names, halving until each chunk is
 * small. So an edit changes the one chunk that holds the object, whatever comes before it.
 */
public record Chunk(String digest, List<Item> items) {
  private static final int TARGET_BYTES = 512 << 10;

  /** The chunk of these items. */
  public Chunk(List<Item> items) {
    this(Item.digest(items), items);
  }

  /** Deals a revision's items into chunks. */
  public static List<Chunk> split(List<Item> items) {
    return split(items, TARGET_BYTES);
  }

  /** Deals items into chunks of at most this size, but for a larger item, which is alone. */
  public static List<Chunk> split(List<Item> items, long bytes) {
    List<Chunk> chunks = new ArrayList<>();
    split(items, bytes, 0, chunks);
    return chunks;
  }

  private static void split(List<Item> items, long bytes, int bit, List<Chunk> chunks) {
    if (items.size() > 1 && bit < Long.SIZE && items.stream().mapToLong(Item::size).sum() > bytes) {
      items.stream()
          .collect(Collectors.partitioningBy(item -> (hash(item.id()) >>> bit & 1) == 1))
          .values()
          .forEach(half -> split(half, bytes, bit + 1, chunks));
    } else if (!items.isEmpty()) {
      chunks.add(new Chunk(items));
    }
  }

  private static long hash(ObjectId id) {
    return Hashing.sha256().hashString(id.group() + " " + id, UTF_8).asLong();
  }

  /** Reads what {@link #lines} wrote. */
  public static Chunk parse(byte[] lines) {
    List<Item> items = new ArrayList<>();
    int start = 0;
    for (int end = 0; end < lines.length; end++) {
      if (lines[end] == '\n') {
        items.add(Item.parse(Arrays.copyOfRange(lines, start, end)));
        start = end + 1;
      }
    }
    checkArgument(start == lines.length, "The last line has no end");
    return new Chunk(items);
  }

  /** Its stored form. */
  public byte[] lines() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    items.forEach(item -> item.writeLine(out));
    return out.toByteArray();
  }
}
