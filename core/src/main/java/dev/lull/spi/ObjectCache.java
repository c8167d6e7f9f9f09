package dev.lull.spi;

import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * All the informers' caches, as the writers use them. A write compares with the cached object, so
 * that it is skipped if it changes nothing, and then records the server's answer, so that the next
 * read sees it before the watch does. Called from any thread.
 */
public interface ObjectCache {
  /**
   * The newest cached copy of an object, a whole one if there is a choice. If it is empty, the
   * writer asks {@link #wouldCache} or the server.
   *
   * @param keepsEnough whether the cache of a selection has the fields that the writer needs
   */
  Optional<RawObject> cached(Kind kind, Key key, Predicate<Selection> keepsEnough);

  /** Whether a cache that has listed would hold this object, if it existed as described. */
  boolean wouldCache(Kind kind, Key key, JsonNode manifest);

  /** Shows the server's answer to a write or live read, until the watch has reached its version. */
  void wrote(Kind kind, Key key, byte[] json);

  /** Hides the object with this UID, until the watch has shown its deletion. */
  void deleted(Kind kind, Key key, String uid);
}
