package dev.lull.internal.runtime;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.Declared;
import dev.lull.Loop;
import dev.lull.RbacRule;
import dev.lull.Source;
import dev.lull.internal.codec.Models;
import dev.lull.model.Change;
import dev.lull.model.Freshness;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.OwnerReference;
import dev.lull.model.RawObject;
import dev.lull.spi.Informers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One declared source: what it allows, what it triggers and, once started, its cache. */
final class DeclaredSource<U> extends CacheView<U> implements Declared<U> {
  static final String BY_OWNER = "lull.dev/owner";

  private static final Logger log = LoggerFactory.getLogger(DeclaredSource.class);

  private final Source<U> source;
  private final String plural;
  private final boolean owned;
  private @Nullable Function<RawObject, ? extends Collection<Key>> mapping;
  private Predicate<Change> filter = change -> true;
  private boolean writable;
  private boolean statusWritable;
  private boolean scalable;
  private boolean evictable;
  private boolean optional;
  private boolean clusterWide;

  DeclaredSource(Source<U> source, boolean owned) {
    super(source.type(), new CopyOnWriteArrayList<>());
    this.source = source;
    this.plural = Models.pluralOf(source.kind(), source.type());
    this.owned = owned;
    this.writable = owned;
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
  public Declared<U> scalable() {
    scalable = true;
    return this;
  }

  @Override
  public Declared<U> evictable() {
    checkArgument(
        source.kind().equals(Kind.of("v1", "Pod")),
        "Only Pods can be evicted; remove evictable() from %s",
        source);
    evictable = true;
    return this;
  }

  @Override
  public Declared<U> optional() {
    optional = true;
    return this;
  }

  @Override
  public Declared<U> clusterWide() {
    checkArgument(
        source.selection().namespace().isEmpty(),
        "%s cannot be cluster-wide; remove inNamespace() or clusterWide()",
        source);
    clusterWide = true;
    return this;
  }

  /** Has each change trigger the keys that its old and new states map to. */
  DeclaredSource<U> triggering(Function<RawObject, ? extends Collection<Key>> keys) {
    mapping = keys;
    return this;
  }

  Source<U> source() {
    return source;
  }

  boolean isOwned() {
    return owned;
  }

  boolean isOptional() {
    return optional;
  }

  boolean isClusterScoped() {
    return Models.isClusterScoped(source.kind(), source.type());
  }

  /** Whether the manager's namespaces limit it. */
  boolean followsNamespaces() {
    return !clusterWide && source.selection().namespace().isEmpty() && !isClusterScoped();
  }

  /** Whether it reads as empty because its optional kind is not served. */
  boolean isAbsent() {
    return optional
        && !watches().isEmpty()
        && first().registration() instanceof InformerGroup group
        && group.isAbsent();
  }

  /** The state of each part that is not current, by the manager's namespace that it covers. */
  Map<String, Freshness> outOfStep() {
    if (!watches().isEmpty() && first().registration() instanceof InformerGroup group) {
      return group.outOfStep();
    }
    Freshness freshness = freshness();
    return freshness.isCurrent() ? Map.of() : Map.of("", freshness);
  }

  boolean isWhole() {
    return source.selection().kept().isEmpty();
  }

  String plural() {
    return plural;
  }

  RbacRule rule(String subresource, String... verbs) {
    RbacRule rule =
        RbacRule.of(source.kind().group(), plural() + subresource, verbs)
            .inNamespace(source.selection().namespace());
    return source.name().isEmpty() ? rule : rule.named(source.name());
  }

  List<RbacRule> rules(boolean readOnly) {
    List<RbacRule> rules = new ArrayList<>(List.of(rule("", "get", "list", "watch")));
    if (writable && !readOnly) {
      rules.add(rule("", "create", "patch", "delete"));
    }
    if (statusWritable && !readOnly) {
      rules.add(rule("/status", "patch"));
    }
    if (scalable && !readOnly) {
      rules.add(rule("/scale", "get", "patch"));
    }
    if (evictable && !readOnly) {
      rules.add(rule("/eviction", "create"));
    }
    return rules;
  }

  /** Starts the cache. If the source keeps only some fields, it keeps these too. */
  void open(ClusterRuntime cluster, Coverage coverage, String... alsoKept) {
    Source<U> widened = isWhole() ? source : source.keeping(alsoKept);
    Function<RawObject, Collection<String>> byOwner =
        object -> Parent.controllerOf(object).map(OwnerReference::uid).stream().toList();
    Informers informers = cluster.connection().informers();
    boolean perNamespace = cluster.namespaces().limited() && followsNamespaces();
    Watch watch =
        Watch.open(
            cluster,
            widened,
            owned ? Map.of(BY_OWNER, byOwner) : Map.of(),
            indexes ->
                perNamespace || optional
                    ? new InformerGroup(
                        informers, widened.selection(), indexes, perNamespace, optional)
                    : informers.register(this, widened.selection(), indexes));
    if (watch.registration() instanceof InformerGroup group) {
      coverage.add(group);
    }
    watches().add(watch);
  }

  /**
   * Triggers the loop for every present object and each later change.
   *
   * @param onChange hears of each change, whatever the filter says
   * @param onMerged is run if changes were missed
   */
  void listen(Loop loop, Consumer<Change> onChange, Runnable onMerged) {
    if (mapping == null) {
      return;
    }
    Informers.Handler handler =
        new Informers.Handler() {
          @Override
          public void changed(Change change) {
            onChange.accept(change);
            if (filter.test(change)) {
              trigger(loop, change);
            }
          }

          @Override
          public void merged() {
            onMerged.run();
          }
        };
    first().registration().listen(handler);
  }

  /** Empty if an optional kind has come but not listed yet. Its list will trigger them all. */
  List<RawObject> listedObjects() {
    try {
      return raw().all();
    } catch (IllegalStateException notListed) {
      return List.of();
    }
  }

  /** Adds the keys that a first list would trigger. */
  void addPresentKeys(Set<Key> keys) {
    for (RawObject object : mapping == null ? List.<RawObject>of() : listedObjects()) {
      try {
        if (filter.test(new Change(null, object, true))) {
          addKeys(object, keys);
        }
      } catch (RuntimeException e) {
        log.error("The filter or mapping of {} failed on {}", source, object, e);
      }
    }
  }

  void stopListening() {
    first().registration().stopListening();
  }

  private void trigger(Loop loop, Change change) {
    Set<Key> keys = new LinkedHashSet<>();
    try {
      addKeys(change.after(), keys);
    } finally {
      // If the mapping throws for one state, the keys of the other are still triggered.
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
}
