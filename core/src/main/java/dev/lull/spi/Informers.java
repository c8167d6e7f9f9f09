package dev.lull.spi;

import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.RawObject;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One cluster's informers, each shared by all that select the same objects. Every cache read and
 * every change that reaches a controller comes from here. Called from any thread.
 *
 * <p>The objects must be Lull's own: make them with {@code BuildingBlocks.parse}.
 */
public interface Informers {
  /**
   * Uses the informer for a selection, starting it if need be. If this owner already uses it, that
   * registration is returned and nothing changes.
   *
   * @param owner compared by {@code equals}
   * @param indexes by name, the functions that give the values under which an object is found
   */
  Registration register(
      Object owner,
      Selection selection,
      Map<String, Function<RawObject, Collection<String>>> indexes);

  /** Undoes {@link #register}, without blocking. The last release stops the informer. */
  void release(Object owner, Selection selection);

  /**
   * Has every informer list again, without waiting. Each current one reports {@code CATCHING_UP}
   * until it has. A new leader calls this, and writes nothing while any informer is in that state.
   */
  void catchUp();

  /** The state of each running informer. */
  Map<Selection, Freshness> freshness();

  /** Whether every handler has heard of every change that has arrived. */
  boolean isIdle();

  /** Runs a brief action after any informer's state has changed. */
  void onFreshnessChange(Runnable action);

  /** The caches, for the writers. */
  ObjectCache objects();

  /** One owner's use of an informer. Reads fail until it has listed, and after its release. */
  interface Registration {
    /** One object. */
    Optional<RawObject> get(String namespace, String name);

    /** Every object. */
    List<RawObject> all();

    /** The objects of one namespace. */
    List<RawObject> inNamespace(String namespace);

    /** The objects under one value of one of this registration's indexes. */
    List<RawObject> byIndex(String index, String value);

    /** The informer's state. */
    Freshness freshness();

    /**
     * Tells a handler of each present object as an initial change, then calls its {@link
     * Handler#freshnessChanged}, then tells it of later changes. Does nothing if this registration
     * has a handler already.
     */
    void listen(Handler handler);

    /** Drops the handler. */
    void stopListening();
  }

  /** Called by one thread at a time. A slow or failing handler holds up no other. */
  interface Handler {
    /** One object changed. */
    void changed(Change change);

    /** The informer's state changed, or this handler has just heard of the present objects. */
    default void freshnessChanged() {}

    /** The handler fell behind, so it missed the middle states of some objects. */
    default void merged() {}
  }
}
