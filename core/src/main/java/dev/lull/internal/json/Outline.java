package dev.lull.internal.json;

import java.util.Arrays;

/**
 * Where the outer objects and arrays of one value begin and end, noted while it is first scanned so
 * that taking it apart need not scan them again. Offsets count from the value's first byte.
 */
final class Outline {
  /** Down to {@code managedFields} in the metadata of a watch event's object. */
  private static final int MAX_DEPTH = 4;

  private static final int MAX_ENTRIES = 96;

  private final int[] starts = new int[MAX_ENTRIES];
  private final int[] ends = new int[MAX_ENTRIES];
  private final int[] openEntryAtDepth = new int[MAX_DEPTH + 1];
  private int count;

  void opened(int depth, int start) {
    if (depth <= MAX_DEPTH) {
      openEntryAtDepth[depth] = count;
      if (count < MAX_ENTRIES) {
        starts[count++] = start;
      }
    }
  }

  void closed(int depth, int end) {
    if (depth <= MAX_DEPTH && openEntryAtDepth[depth] < MAX_ENTRIES) {
      ends[openEntryAtDepth[depth]] = end;
    }
  }

  /** The end of the object or array that starts here, or -1 if it was not noted. */
  int endOf(int start) {
    int entry = Arrays.binarySearch(starts, 0, count, start);
    return entry < 0 ? -1 : ends[entry];
  }
}
