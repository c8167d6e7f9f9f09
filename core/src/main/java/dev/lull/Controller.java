package dev.lull;

import dev.lull.model.Key;

/**
 * Brings the world in line with objects of one type.
 *
 * @param <T> a record with {@link dev.lull.model.ApiKind}, a client's model class, or {@link
 *     dev.lull.model.RawObject} for a kind that is named in {@link #declare}
 */
public interface Controller<T> {
  /**
   * Says what this controller watches, reads and writes. It must do nothing else, since it is also
   * called to derive RBAC rules.
   */
  default void declare(Declaration<T> declaration) {}

  /**
   * Reconciles one object. Several objects are reconciled at once, but no object twice at once. An
   * exception is logged, and the object is retried with back-off, unless it is a {@link
   * TerminalException}.
   */
  Outcome reconcile(T object, Context<T> context) throws Exception;

  /**
   * Runs after {@link #reconcile} or a clean-up has thrown, to report that in a status. Its writes
   * do not cut the back-off short. It is not told of what the next attempt mends: a write conflict,
   * a stale cache or a lost Lease. If it fails, the object is retried whatever the limits, unless
   * it throws a {@link TerminalException}.
   */
  default void onError(T object, Exception error, Context<T> context) throws Exception {}

  /**
   * Takes the place of {@link #reconcile} for a key whose object is certainly absent. A deletion
   * while no replica leads is missed, unless a watch maps something to the key; for work that must
   * happen, declare a {@link Declaration#cleanUp clean-up}.
   */
  default Outcome gone(Key key, Cluster cluster) throws Exception {
    return Outcome.done();
  }

  /**
   * Runs for a key that was reconciled here and no longer is, though its object may exist: its
   * namespace has left the manager's, or it has gone to another {@link Manager.Builder#sharding
   * shard}. Drop what you keep for it in memory, and write nothing.
   */
  default void released(Key key) {}

  /**
   * Runs once, on standby replicas too, when the declared caches have synced and before the first
   * reconcile.
   *
   * @param loop this controller's queue, for triggers from outside Kubernetes
   */
  default void start(Cluster cluster, Loop loop) {}

  /** Runs once if {@link #start} did, after the last reconcile has ended. */
  default void stop() {}

  /**
   * The class that gives the default name and the reconciled type. A proxy forwards this call, so
   * it answers with its target's class. Override it only in a wrapper of your own.
   */
  default Class<?> controllerClass() {
    return getClass();
  }
}
