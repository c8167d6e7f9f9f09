package dev.lull.spi;

import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.RawObject;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One cluster's informers, each shared by all that select the same objects. */
public interface Informers {
  /**
   * Uses the informer for a selection, starting it if need be. If this owner already uses it, that
   * registration is returned and nothing changes.
   *
   * @param owner compared by {@code equals}
   */
  Registration register(
      Object owner,
      Selection selection,
      Map<String, Function<RawObject, Collection<String>>> indexes);

  /** Undoes {@link #register}, without blocking. The last release stops the informer. */
  void release(Object owner, Selection selection);

  /** Has every informer list again. None is current until it has. */
  void catchUp();

  /** The state of each running informer. */
  Map<Selection, Freshness> freshness();

  /** Whether every handler has heard of every change that has arrived. */
  boolean isIdle();

  /** Runs a brief action after any informer's state has changed. */
  void onFreshnessChange(Runnable action);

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

    /** Tells a handler of every present object and later change, unless there is one already. */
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
