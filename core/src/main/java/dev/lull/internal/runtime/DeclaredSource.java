package dev.lull.internal.runtime;

import dev.lull.Cache;
import dev.lull.Declared;
import dev.lull.Loop;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.internal.codec.Models;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.OwnerReference;
import dev.lull.model.RawObject;
import dev.lull.spi.Informers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One declared source: what it allows, what it triggers and, once started, its cache. */
final class DeclaredSource<U> implements Declared<U> {
  static final String BY_OWNER = "lull.dev/owner";

  private static final Freshness NOT_STARTED =
      new Freshness(Freshness.State.SYNCING, "its controller has not started");

  private final Source<U> source;
  private final @Nullable Function<RawObject, ? extends Collection<Key>> mapping;
  private final boolean owned;
  private final CacheView<U> cache;
  private Predicate<Change> filter = change -> true;
  private boolean writable;
  private boolean statusWritable;
  private volatile Informers.@Nullable Registration registration;

  DeclaredSource(
      Source<U> source,
      @Nullable Function<RawObject, ? extends Collection<Key>> mapping,
      boolean owned) {
    this.source = source;
    this.mapping = mapping;
    this.owned = owned;
    this.writable = owned;
    this.cache = new CacheView<>(source.type(), this::registration);
  }

  @Override
  public Declared<U> filter(Predicate<Change> more) {
    filter = filter.and(more);
    return this;
  }

  @Override
  public Declared<U> writable() {
    writable = true;
    return this;
  }

  @Override
  public Declared<U> statusWritable() {
    statusWritable = true;
    return this;
  }

  @Override
  public Optional<U> get(Key key) {
    return cache.get(key);
  }

  @Override
  public List<U> all() {
    return cache.all();
  }

  @Override
  public List<U> inNamespace(String namespace) {
    return cache.inNamespace(namespace);
  }

  @Override
  public List<U> byIndex(String index, String value) {
    return cache.byIndex(index, value);
  }

  @Override
  public Cache<RawObject> raw() {
    return cache.raw();
  }

  @Override
  public Freshness freshness() {
    return registration == null ? NOT_STARTED : cache.freshness();
  }

  Source<U> source() {
    return source;
  }

  boolean isOwned() {
    return owned;
  }

  String plural() {
    return Models.pluralOf(source.kind(), source.type());
  }

  RbacRule rule(String subresource, String... verbs) {
    return RbacRule.of(source.kind().group(), plural() + subresource, verbs)
        .inNamespace(source.selection().namespace());
  }

  List<RbacRule> rules(boolean readOnly) {
    List<RbacRule> rules = new ArrayList<>(List.of(rule("", "get", "list", "watch")));
    if (writable && !readOnly) {
      rules.add(rule("", "create", "patch", "delete"));
    }
    if (statusWritable && !readOnly) {
      rules.add(rule("/status", "patch"));
    }
    return rules;
  }

  void register(Informers informers) {
    Map<String, Function<RawObject, Collection<String>>> indexes = source.indexes();
    if (owned) {
      indexes.put(
          BY_OWNER,
          object ->
              object.owners().stream()
                  .filter(OwnerReference::controller)
                  .map(OwnerReference::uid)
                  .toList());
    }
    registration = informers.register(this, source.selection(), indexes);
  }

  /** Triggers the loop for every present object and each later change. */
  void feed(Loop loop, Runnable onMerged) {
    if (mapping == null) {
      return;
    }
    registration()
        .listen(
            new Informers.Handler() {
              @Override
              public void changed(Change change) {
                if (filter.test(change)) {
                  trigger(loop, change);
                }
              }

              @Override
              public void merged() {
                onMerged.run();
              }
            });
  }

  void stopFeeding() {
    registration().stopListening();
  }

  private void trigger(Loop loop, Change change) {
    Set<Key> keys = new LinkedHashSet<>();
    try {
      addKeys(change.after(), keys);
    } finally {
      // Each state is mapped even if the other is broken, and what was found is triggered.
      try {
        addKeys(change.before(), keys);
      } finally {
        keys.forEach(key -> loop.trigger(key, change));
      }
    }
  }

  private void addKeys(@Nullable RawObject object, Set<Key> keys) {
    if (object != null && mapping != null) {
      keys.addAll(mapping.apply(object));
    }
  }

  private Informers.Registration registration() {
    Informers.Registration present = registration;
    if (present == null) {
      throw new IllegalStateException(source + " cannot be read: " + NOT_STARTED.reason());
    }
    return present;
  }
}
