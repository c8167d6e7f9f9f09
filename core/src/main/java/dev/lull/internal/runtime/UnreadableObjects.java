package dev.lull.internal.runtime;

import com.google.common.collect.MapMaker;
import dev.lull.model.RawObject;
import dev.lull.spi.ObjectCache;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports the objects of one cluster that a read found not to fit their class. */
final class UnreadableObjects {
  private static final Logger log = LoggerFactory.getLogger(UnreadableObjects.class);
  private static final int SHOWN = 10;

  private final ObjectCache caches;

  /** Weak, so that an entry goes when no cache holds that version any more. */
  private final Map<RawObject, String> problems = new MapMaker().weakKeys().makeMap();

  UnreadableObjects(ObjectCache caches) {
    this.caches = caches;
  }

  /** Decodes an object. If it does not fit, logs that once for its version and throws. */
  <U> U decode(RawObject object, Class<U> type) {
    try {
      return object.as(type);
    } catch (IllegalArgumentException e) {
      if (problems.putIfAbsent(object, "" + e.getMessage()) == null) {
        log.warn("{}", e.getMessage());
      }
      throw e;
    }
  }

  /** As {@link #decode}, but empty if it does not fit. */
  <U> Optional<U> tryDecode(RawObject object, Class<U> type) {
    try {
      return Optional.of(decode(object, type));
    } catch (IllegalArgumentException reported) {
      return Optional.empty();
    }
  }

  /** The first few that are still cached as they were found. */
  List<String> problems() {
    return problems.entrySet().stream()
        .filter(problem -> isCurrent(problem.getKey()))
        .map(Map.Entry::getValue)
        .distinct()
        .sorted()
        .limit(SHOWN)
        .toList();
  }

  private boolean isCurrent(RawObject object) {
    return caches
        .cached(object.kind(), object.key(), any -> true)
        .filter(now -> now.resourceVersion().equals(object.resourceVersion()))
        .isPresent();
  }
}
