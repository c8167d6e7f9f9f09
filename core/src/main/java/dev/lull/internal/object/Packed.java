package dev.lull.internal.object;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * Immutable bytes, kept as their difference from a base. Holding the base is all the bookkeeping
 * there is: the garbage collector frees it with the last of those that need it.
 */
final class Packed {
  /** Below this, Deflater saves too little to pay for setting it up at each read. */
  private static final int WORTH_DEFLATING = 512;

  private final @Nullable Packed base;
  private final int length;
  private final int tokensLength;

  /** {@link Lz}'s tokens; deflated if they are shorter than {@link #tokensLength}. */
  private final byte[] stored;

  private Packed(@Nullable Packed base, int length, int tokensLength, byte[] stored) {
    this.base = base;
    this.length = length;
    this.tokensLength = tokensLength;
    this.stored = stored;
  }

  /** Not compressed, for a base that many will unpack. */
  static Packed verbatim(byte[] bytes) {
    byte[] tokens = Lz.verbatim(bytes);
    return new Packed(null, bytes.length, tokens.length, tokens);
  }

  /** Bytes of this length, given as tokens that copy from a base and the bases beneath it. */
  static Packed of(@Nullable Packed base, int length, byte[] tokens) {
    // Text and base64 repeat little, but use few of the 256 bytes, which Deflater's codes exploit.
    boolean deflates = tokens.length >= WORTH_DEFLATING && tokens.length > length / 3;
    return new Packed(base, length, tokens.length, deflates ? deflated(tokens) : tokens);
  }

  /** The bytes, in a new array. */
  byte[] unpack() {
    byte[] window = window(0);
    return base == null ? window : Arrays.copyOfRange(window, base.end(), window.length);
  }

  /** The number of bytes when unpacked. */
  int length() {
    return length;
  }

  /** The number of bytes held, the base's aside. */
  int size() {
    return stored.length;
  }

  /** A new array with every base, then these bytes, then some room. */
  byte[] window(int room) {
    byte[] window = base == null ? new byte[length + room] : base.window(length + room);
    Lz.unpack(stored.length < tokensLength ? inflated() : stored, window, end() - length);
    return window;
  }

  /** Where these bytes end in their window. */
  int end() {
    return length + (base == null ? 0 : base.end());
  }

  /** The tokens themselves, if deflating does not shorten them. */
  private static byte[] deflated(byte[] tokens) {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED, /* nowrap= */ true);
    try {
      deflater.setInput(tokens);
      deflater.finish();
      byte[] shorter = new byte[tokens.length - 1];
      int size = deflater.deflate(shorter);
      return deflater.finished() ? Arrays.copyOf(shorter, size) : tokens;
    } finally {
      deflater.end();
    }
  }

  private byte[] inflated() {
    Inflater inflater = new Inflater(/* nowrap= */ true);
    try {
      inflater.setInput(stored);
      byte[] tokens = new byte[tokensLength];
      inflater.inflate(tokens);
      return tokens;
    } catch (DataFormatException e) {
      throw new AssertionError("Deflater's own output does not inflate", e);
    } finally {
      inflater.end();
    }
  }
}
