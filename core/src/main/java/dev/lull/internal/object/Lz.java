package dev.lull.internal.object;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Spells the end of a window as copies of what stands earlier in it, in the manner of LZ77. It
 * packs a Pod against its sibling several times faster than Deflater, and unpacks by array copies
 * alone.
 *
 * <p>The tokens alternate between new bytes and a copy, and begin and end with new bytes:
 *
 * <pre>
 * new bytes:  count, bytes
 * copy:       2 * length, distance   or   2 * length + 1, at the distance of the previous copy
 * </pre>
 *
 * Numbers take seven bits a byte, lowest first. The short form matters because siblings differ
 * mostly in values of equal length, such as names, times and IDs. Tokens never leave the process,
 * so the format is free to change.
 */
final class Lz {
  private static final int HASHED_BYTES = 6;
  private static final int HASH_BITS = 12;
  private static final int SHORTEST_REPEAT = 4;

  /** A copy of {@link #HASHED_BYTES} plus this many bytes is sure to cover a hashed position. */
  private static final int DICTIONARY_STRIDE = 3;

  private byte[] tokens;
  private int at;

  private Lz(byte[] tokens) {
    this.tokens = tokens;
  }

  /** A table of where each run of bytes stands in a dictionary, which begins the window. */
  static int[] index(byte[] window, int length) {
    ByteBuffer words = ByteBuffer.wrap(window);
    int[] seenAt = new int[1 << HASH_BITS];
    for (int position = 0; position <= length - Long.BYTES; position += DICTIONARY_STRIDE) {
      seenAt[hash(words, position)] = position;
    }
    return seenAt;
  }

  /**
   * Tokens for a part of the window. What stands before it is the dictionary.
   *
   * @param seenAt the dictionary's {@link #index}, which is used up
   */
  static byte[] pack(byte[] window, int from, int to, int[] seenAt) {
    ByteBuffer words = ByteBuffer.wrap(window);
    int lastWord = to - Long.BYTES;
    Lz out = new Lz(new byte[64 + (to - from) / 4]);
    int written = from;
    int distance = 1;
    for (int position = Math.max(from, 1); position <= lastWord; ) {
      int slot = hash(words, position);
      int candidate = seenAt[slot];
      seenAt[slot] = position;
      int repeated = commonLength(window, position - distance, position, to);
      int found = commonLength(window, candidate, position, to);
      // The short form saves about two bytes.
      boolean repeats = repeated >= SHORTEST_REPEAT && repeated + 2 >= found;
      if (!repeats && found < HASHED_BYTES) {
        position += 1 + ((position - written) >> 7); // Hurries through what has no pattern.
        continue;
      }
      distance = repeats ? distance : position - candidate;
      int end = position + (repeats ? repeated : found);
      while (position > Math.max(written, distance)
          && window[position - 1] == window[position - 1 - distance]) {
        position--;
      }
      out.writeBytes(window, written, position);
      out.writeNumber(2 * (end - position) + (repeats ? 1 : 0));
      if (!repeats) {
        out.writeNumber(distance);
      }
      position = end;
      written = end;
    }
    out.writeBytes(window, written, to);
    return out.written();
  }

  /** Tokens that hold these bytes as they are, which is the quickest to unpack. */
  static byte[] verbatim(byte[] bytes) {
    Lz out = new Lz(new byte[0]);
    out.writeBytes(bytes, 0, bytes.length);
    return out.written();
  }

  /** Fills a window from this offset on. Before it must stand the same dictionary as in packing. */
  static void unpack(byte[] tokens, byte[] window, int from) {
    Lz in = new Lz(tokens);
    int position = from + in.readBytes(window, from);
    int distance = 1;
    while (in.at < tokens.length) {
      int copy = in.readNumber();
      distance = copy % 2 == 1 ? distance : in.readNumber();
      int source = position - distance;
      // A copy may overlap itself. Then each pass doubles what there is to copy from.
      for (int end = position + copy / 2; position < end; ) {
        int length = Math.min(end - position, position - source);
        System.arraycopy(window, source, window, position, length);
        position += length;
      }
      position += in.readBytes(window, position);
    }
  }

  private static int hash(ByteBuffer words, int position) {
    long bytes = words.getLong(position) >>> (Byte.SIZE * (Long.BYTES - HASHED_BYTES));
    return (int) ((bytes * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - HASH_BITS));
  }

  private static int commonLength(byte[] window, int earlier, int later, int to) {
    if (window[earlier] != window[later]) {
      return 0;
    }
    int most = to - later;
    int length = Arrays.mismatch(window, earlier, earlier + most, window, later, to);
    return length < 0 ? most : length;
  }

  private void writeBytes(byte[] source, int from, int to) {
    int room = at + (to - from) + 16; // For these bytes and the next three numbers.
    if (room > tokens.length) {
      tokens = Arrays.copyOf(tokens, Math.max(room, 2 * tokens.length));
    }
    writeNumber(to - from);
    System.arraycopy(source, from, tokens, at, to - from);
    at += to - from;
  }

  private void writeNumber(int number) {
    int rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      tokens[at++] = (byte) (rest | 0x80);
    }
    tokens[at++] = (byte) rest;
  }

  private byte[] written() {
    return Arrays.copyOf(tokens, at);
  }

  private int readBytes(byte[] window, int position) {
    int count = readNumber();
    System.arraycopy(tokens, at, window, position, count);
    at += count;
    return count;
  }

  private int readNumber() {
    int number = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = tokens[at++];
      number |= (next & 0x7F) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }
}
