package dev.lull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * What one reconcile can do for its object.
 *
 * @param <T> the reconciled type
 */
public interface Context<T> {
  /** The object being reconciled, undecoded. */
  RawObject object();

  /** The key of the object being reconciled. */
  default Key key() {
    return object().key();
  }

  /** The declared cache that decodes into this type. */
  <U> Cache<U> cache(Class<U> type);

  /** The cached objects of an {@link Declaration#owns owned} type that this object controls. */
  <U> List<U> owned(Class<U> type);

  /**
   * As {@link Cluster#apply}, with this object as the child's controlling owner. A child without a
   * namespace gets this object's.
   */
  @CanIgnoreReturnValue
  <U> U apply(U child);

  /** As {@link Cluster#patch}. */
  @CanIgnoreReturnValue
  default <U> U patch(U target, JsonNode mergePatch) {
    return cluster().patch(target, mergePatch);
  }

  /** As {@link Cluster#delete}. */
  default void delete(Object target) {
    cluster().delete(target);
  }

  /** As {@link Cluster#status}, for this object. */
  @CanIgnoreReturnValue
  default boolean status(Object status) {
    return cluster().status(object(), status);
  }

  /** As {@link Cluster#event}, about this object. */
  default void event(String reason, String message) {
    cluster().event(object(), reason, message);
  }

  /** As {@link Cluster#warning}, about this object. */
  default void warning(String reason, String message) {
    cluster().warning(object(), reason, message);
  }

  /** The object's cluster, for everything else. */
  Cluster cluster();
}
