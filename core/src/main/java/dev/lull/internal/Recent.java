package dev.lull.internal;

import com.google.common.cache.CacheBuilder;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Concurrent collections of bounded size, which forget what was used longest ago. */
public final class Recent {
  private Recent() {}

  /** A map of at most this many entries. */
  public static <K, V> Map<K, V> map(int limit) {
    return CacheBuilder.newBuilder().maximumSize(limit).<K, V>build().asMap();
  }

  /** A set of at most this many elements. */
  public static <E> Set<E> set(int limit) {
    return Collections.newSetFromMap(map(limit));
  }
}
