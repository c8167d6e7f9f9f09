package dev.lull.internal.object;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A base, unpacked and indexed once for all that is packed against it in a row, as the siblings in
 * a list are. Not for several threads.
 */
final class Dictionary {
  private final @Nullable Packed base;
  private final int end;
  private final int[] index;
  private final int[] seenAt;
  private byte[] window;

  /** With room for an object of this length, which grows if need be. */
  Dictionary(@Nullable Packed base, int room) {
    this.base = base;
    this.end = base == null ? 0 : base.end();
    this.window = base == null ? new byte[room] : base.window(room);
    this.index = Lz.index(window, end);
    this.seenAt = new int[index.length];
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isOf(@Nullable Packed other) {
    return base == other;
  }

  Packed pack(byte[] bytes) {
    if (window.length < end + bytes.length) {
      window = Arrays.copyOf(window, end + bytes.length);
    }
    System.arraycopy(bytes, 0, window, end, bytes.length);
    System.arraycopy(index, 0, seenAt, 0, index.length);
    return Packed.of(base, bytes.length, Lz.pack(window, end, end + bytes.length, seenAt));
  }
}
