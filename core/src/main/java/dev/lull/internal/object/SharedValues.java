package dev.lull.internal.object;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.primitives.Ints;
import org.jspecify.annotations.Nullable;

/**
 * The deeply immutable records that objects were decoded into, for all their readers to share.
 *
 * <p>A value is kept from an object's second read, so one pass over a large cache keeps next to
 * nothing. It goes when the limit is reached, when its object is collected, or when the heap runs
 * short. Objects are immutable and are told apart by identity, so no value can be out of date.
 */
final class SharedValues {
  /** For all of the JVM's caches together. */
  static final SharedValues INSTANCE =
      new SharedValues(Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32));

  /** A read counts as repeated if it comes before this many other objects have been read. */
  private static final int REMEMBERED_READS = 16_384;

  private static final int ENTRY_BYTES = 160;

  /**
   * One object's values, each of another class.
   *
   * @param bytes of this value and the others
   */
  private record Values(Object value, long bytes, @Nullable Values others) {}

  private final Cache<StoredObject, Values> kept;
  private BloomFilter<Integer> readOnce = newFilter();
  private int firstReads;

  SharedValues(long limitBytes) {
    this.kept =
        CacheBuilder.newBuilder()
            .weakKeys()
            .softValues()
            .maximumWeight(limitBytes)
            .<StoredObject, Values>weigher((object, values) -> Ints.saturatedCast(values.bytes()))
            .build();
  }

  /** The object's value of this class, if one is kept. */
  <T> @Nullable T find(StoredObject object, Class<T> type) {
    for (Values each = kept.getIfPresent(object); each != null; each = each.others()) {
      if (each.value().getClass() == type) {
        return type.cast(each.value());
      }
    }
    return null;
  }

  /** Keeps a value that was just decoded, if it is immutable and the object was read before. */
  void offer(StoredObject object, Object value) {
    if (isRepeated(object)) {
      Immutables.weigh(value).ifPresent(bytes -> keep(object, value, bytes + ENTRY_BYTES));
    }
  }

  private synchronized void keep(StoredObject object, Object value, long bytes) {
    if (find(object, value.getClass()) == null) {
      Values others = kept.getIfPresent(object);
      kept.put(object, new Values(value, bytes + (others == null ? 0 : others.bytes()), others));
    }
  }

  private synchronized boolean isRepeated(StoredObject object) {
    if (firstReads == REMEMBERED_READS) {
      readOnce = newFilter();
      firstReads = 0;
    }
    boolean first = readOnce.put(System.identityHashCode(object));
    firstReads += first ? 1 : 0;
    return !first;
  }

  private static BloomFilter<Integer> newFilter() {
    return BloomFilter.create(Funnels.integerFunnel(), REMEMBERED_READS, 0.001);
  }
}
