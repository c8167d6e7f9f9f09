package dev.lull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.model.Change;
import java.util.function.Predicate;

/**
 * One declared source. Keep it in a field to read its cache anywhere, once the manager has started.
 *
 * @param <U> the type that objects are decoded into
 */
public interface Declared<U> extends Cache<U> {
  /**
   * Lets only some changes cause a reconcile, as in {@code filter(Change::generationChanged)}. The
   * cache sees them all. Several filters must all pass.
   */
  @CanIgnoreReturnValue
  Declared<U> filter(Predicate<Change> filter);

  /** Allows applying, patching and deleting these objects. */
  @CanIgnoreReturnValue
  Declared<U> writable();

  /** Allows writing these objects' status. The reconciled type has this already. */
  @CanIgnoreReturnValue
  Declared<U> statusWritable();

  /** Allows {@link Cluster#scale} on these objects. */
  @CanIgnoreReturnValue
  Declared<U> scalable();

  /** Allows {@link Cluster#evict} on these Pods. */
  @CanIgnoreReturnValue
  Declared<U> evictable();

  /**
   * Lets the controller run while the cluster does not serve the kind. The cache is then empty, and
   * not {@link #isServed served}. When the kind comes or goes, every object is reconciled.
   */
  @CanIgnoreReturnValue
  Declared<U> optional();

  /**
   * Exempts this source from the {@link Manager.Builder#namespaces manager's namespaces}. Also for
   * a cluster-scoped kind whose class does not say that it is.
   */
  @CanIgnoreReturnValue
  Declared<U> clusterWide();
}
