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

  /** 1, plus the number of this object's attempts in a row that failed or asked for a retry. */
  int attempt();

  /** Whether {@link Declaration#maxAttempts} allows no retry after this attempt. */
  boolean isLastAttempt();

  /** The declared cache that decodes into this type. Several sources of one type read as one. */
  <U> Cache<U> cache(Class<U> type);

  /** The cached objects of an {@link Declaration#owns owned} type that this object controls. */
  <U> List<U> owned(Class<U> type);

  /**
   * As {@link Cluster#apply}, with this object as the child's controlling owner. A child without a
   * namespace gets this object's.
   *
   * @throws dev.lull.model.AlreadyOwnedException if an object of that name exists that another
   *     object controls, or that this controller did not make
   */
  @CanIgnoreReturnValue
  <U> U apply(U child);

  /**
   * As {@link #apply}, but also takes an existing object that nothing controls. Whoever may create
   * the reconciled kind can then have such an object overwritten, and deleted with its owner.
   */
  @CanIgnoreReturnValue
  <U> U adopt(U child);

  /**
   * As {@link #apply}, but leaves a child that exists as it is, as for a generated password. No
   * restart or stale cache replaces it; if somebody deletes it, it is created afresh. It is never
   * {@link #prune pruned}.
   *
   * @return the stored child, whole, so use its values and not the ones that you passed
   */
  @CanIgnoreReturnValue
  <U> U createOnce(U child);

  /**
   * Once this reconcile has succeeded, deletes the children that this controller applied earlier
   * and has not applied in it. Call it where every child has been applied, so that an early return
   * deletes nothing. Nothing is deleted after a failed apply, or from a stale cache.
   *
   * @param types {@link Declaration#owns owned} types; none for all
   */
  void prune(Class<?>... types);

  /** As {@link Cluster#patch}. This reconcile's earlier writes to its object cause no conflict. */
  @CanIgnoreReturnValue
  <U> U patch(U target, JsonNode mergePatch);

  /** As {@link Cluster#delete}. */
  default void delete(Object target) {
    cluster().delete(target);
  }

  /** As {@link Cluster#status}, for this object. */
  @CanIgnoreReturnValue
  boolean status(Object status);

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
