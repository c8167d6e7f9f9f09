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
}
