package dev.lull.internal.informer;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.lull.internal.json.Slice;
import dev.lull.internal.object.StoredObject;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Proves by a list of metadata that a store's watch has shown every change so far. For large
 * objects that costs both sides far less than a whole list.
 */
final class VersionCheck {
  /** A smaller store is listed again, which takes one request and cannot fail to settle it. */
  static final int FEWEST_OBJECTS = 200;

  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int POLL_MILLIS = 50;

  private VersionCheck() {}

  /** False if the store is still behind after a short wait. */
  static boolean passes(Store store, String cluster, PagedList pages) throws InterruptedException {

    int most = 2 * store.size();
    Map<Key, Long> listed = new HashMap<>();
    long listVersion =
        StoredObject.versionOf(
            pages.readAll(
                item -> {
                  Map<String, Slice> metadata =
                      requireNonNull(item.fields().get("metadata")).fields();
                  listed.put(
                      new Key(cluster, text(metadata, "namespace"), text(metadata, "name")),
                      StoredObject.versionOf(text(metadata, "resourceVersion")));
                  checkState(listed.size() <= most, "The list is far longer than the cache");
                }));

    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!store.hasReached(listed, listVersion)) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
    }
    return true;
  }

  private static String text(Map<String, Slice> fields, String name) {
    Slice value = fields.get(name);
    return value == null ? "" : value.text();
  }
}
