package dev.lull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Function;

/**
 * What a controller watches, reads and writes. Its caches and its RBAC rules both follow from this,
 * so reading or writing anything else is an error.
 *
 * @param <T> the reconciled type
 */
public interface Declaration<T> {
  /**
   * Names the controller in metrics and logs, and as field manager. The default is the class's
   * name, as {@code site-builder} for {@code SiteBuilder}. After a rename, the controller takes
   * over the fields that it applied to its children.
   */
  void name(String name);

  /**
   * Takes over the fields that were applied under these earlier names or field managers. Needed for
   * objects that are not children, on which nothing shows that both names are one controller.
   */
  void formerNames(String... names);

  /** Narrows the reconciled objects, or names their kind. By default they are all of type T. */
  @CanIgnoreReturnValue
  Declared<T> reconciles(Source<T> source);

  /** As {@link #reconciles(Source)}, for every object of the type. */
  @CanIgnoreReturnValue
  default Declared<T> reconciles(Class<T> type) {
    return reconciles(Source.of(type));
  }

  /**
   * Caches and may write these objects, and reconciles their controlling owner when they change. An
   * owner is not reconciled while the garbage collector deletes or orphans its children.
   */
  @CanIgnoreReturnValue
  <U> Declared<U> owns(Source<U> source);

  /** As {@link #owns(Source)}, for every object of a type. */
  @CanIgnoreReturnValue
  default <U> Declared<U> owns(Class<U> type) {
    return owns(Source.of(type));
  }

  /**
   * Caches these objects, and reconciles the keys that their old and new states map to. The mapping
   * may read the declared caches.
   */
  @CanIgnoreReturnValue
  <U> Declared<U> watches(Source<U> source, Function<U, ? extends Collection<Key>> mapping);

  /** As {@link #watches(Source, Function)}, for every object of a type. */
  @CanIgnoreReturnValue
  default <U> Declared<U> watches(Class<U> type, Function<U, ? extends Collection<Key>> mapping) {
    return watches(Source.of(type), mapping);
  }

  /** Caches these objects without reconciling anything when they change. */
  @CanIgnoreReturnValue
  <U> Declared<U> reads(Source<U> source);

  /** As {@link #reads(Source)}, for every object of a type. */
  @CanIgnoreReturnValue
  default <U> Declared<U> reads(Class<U> type) {
    return reads(Source.of(type));
  }

  /**
   * Puts a finalizer on each object before its first reconcile. Once the object is being deleted,
   * the clean-up runs in place of reconciles, and the finalizer goes when it returns {@link
   * Outcome#done}.
   *
   * @param finalizer such as {@code example.com/dns}; stored on objects, so never rename it
   */
  void cleanUp(String finalizer, CleanUp<T> cleanUp);

  /**
   * Allows what no cache shows: watches added at run time, live reads, token requests,
   * subresources. A rule with no namespace holds in the {@link Manager.Builder#namespaces
   * manager's}.
   */
  void needs(RbacRule rule);

  /** As {@link #needs}, but in the whole cluster whatever the manager's namespaces. */
  void needsClusterWide(RbacRule rule);

  /** Allows {@link Cluster#followApis} on the manager's own cluster. */
  void followsApis();

  /** Overrides the manager's number of workers for this controller. */
  void workers(int workers);

  /** Overrides the manager's delays before a retry, which double from the first to the longest. */
  void backOff(Duration first, Duration longest);

  /**
   * Stops retrying an object after this many failed attempts in a row, until something changes. By
   * default retries never end.
   */
  void maxAttempts(int attempts);

  /** Starts at most this many reconciles in any period, retries included. The others wait. */
  void rateLimit(int reconciles, Duration period);

  /** As {@link #rateLimit}, but counted for each object alone. */
  void rateLimitPerObject(int reconciles, Duration period);

  /**
   * With {@link Manager.Builder#sharding}, gives each replica about the same number of the
   * reconciled objects. For few objects that each cost much, which a hash would divide unevenly.
   */
  void balanceShards();

  /** Gives up the right to write the reconciled objects' status, as for someone else's kind. */
  void withoutStatus();

  /** Gives up status and Events, and in return runs on standby replicas too. */
  void readOnly();

  /**
   * Undoes what lives outside the object before it disappears.
   *
   * @param <T> the reconciled type
   */
  @FunctionalInterface
  interface CleanUp<T> {
    /** May run more than once for one object. */
    Outcome cleanUp(T object, Context<T> context) throws Exception;
  }
}
