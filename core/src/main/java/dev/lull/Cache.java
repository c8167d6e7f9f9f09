package dev.lull;

import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Optional;

/**
 * The objects of one {@link Source}, with this process's own writes already in them. No read sends
 * a request, and no reader can change what another gets: see {@link RawObject#as}.
 *
 * <p>A read throws {@link IllegalStateException} until the first list is complete. An object that
 * does not fit the type never passes for absent: {@link #get} throws, and the lists leave it out,
 * report it in {@link Health#problems}, and have the calling reconcile's deletes refused.
 *
 * @param <U> the type that objects are decoded into
 */
public interface Cache<U> {
  /**
   * One object. The key's cluster is ignored.
   *
   * @throws IllegalArgumentException if it does not fit the type
   * @throws IllegalStateException for a namespace outside the {@link Manager#namespaces manager's}
   */
  Optional<U> get(Key key);

  /** Every object, in no particular order. */
  List<U> all();

  /** The objects of one namespace. */
  List<U> inNamespace(String namespace);

  /** The objects that an index of the source files under this value. */
  List<U> byIndex(String index, String value);

  /** The objects that do not fit the type, which the lists leave out. It decodes every object. */
  List<RawObject> unreadable();

  /** The same cache without decoding, which is far cheaper when metadata is enough. */
  Cache<RawObject> raw();

  /** How far the cache can be trusted now. */
  Freshness freshness();

  /** False while the cluster lacks the kind. A {@link Declared#optional} cache is then empty. */
  default boolean isServed() {
    return freshness().state() != Freshness.State.NOT_SERVED;
  }
}
