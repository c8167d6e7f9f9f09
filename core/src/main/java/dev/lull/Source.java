package dev.lull;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.internal.codec.Models;
import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import dev.lull.model.RawObject;
import dev.lull.spi.Selection;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Which objects to cache, how much of each, and the type to decode them into. Immutable. Sources
 * that differ only in type or indexes share one informer.
 *
 * @param <U> the type that objects are decoded into
 */
public final class Source<U> {
  private final Class<U> type;
  private final Selection selection;
  private final String name;
  private final Map<String, Function<U, ? extends Collection<String>>> indexes;

  private Source(
      Class<U> type,
      Selection selection,
      String name,
      Map<String, Function<U, ? extends Collection<String>>> indexes) {
    this.type = type;
    this.name = name;
    this.selection = selection;
    this.indexes = indexes;
  }

  /** Every object of a record type or a client's model class. */
  public static <U> Source<U> of(Class<U> type) {
    return of(Models.kindOf(type), type);
  }

  /** Every object of a kind that is known only at run time. */
  public static Source<RawObject> of(Kind kind) {
    return of(kind, RawObject.class);
  }

  /** Every object of a kind, decoded into a class that does not name the kind itself. */
  public static <U> Source<U> of(Kind kind, Class<U> type) {
    return new Source<>(type, Selection.all(kind), "", Map.of());
  }

  /**
   * Only one namespace.
   *
   * @throws IllegalArgumentException if this source is limited to another one already
   */
  public Source<U> inNamespace(String namespace) {
    checkArgument(!namespace.isEmpty(), "The namespace of a source cannot be empty");
    checkArgument(
        List.of("", namespace).contains(selection.namespace()),
        "inNamespace(\"%s\") was called on %s. A source has one namespace or all; declare one source for each",
        namespace,
        this);
    return with(selection.inNamespace(namespace));
  }

  /**
   * Only objects whose labels match this selector, and any earlier one. An object that stops
   * matching looks deleted.
   */
  public Source<U> labelled(LabelSelector selector) {
    Map<String, String> labels = new HashMap<>(selection.labels().matchLabels());
    Set<LabelSelector.Requirement> expressions =
        new LinkedHashSet<>(selection.labels().matchExpressions());
    expressions.addAll(selector.matchExpressions());
    selector
        .matchLabels()
        .forEach(
            (label, value) ->
                checkArgument(
                    labels.computeIfAbsent(label, first -> value).equals(value),
                    "labelled(%s) contradicts %s, so no object could match",
                    selector,
                    this));
    return with(selection.labelled(new LabelSelector(labels, List.copyOf(expressions))));
  }

  /** Only the object of this name, with RBAC rules that reach no other. */
  public Source<U> named(String only) {
    checkArgument(!only.isEmpty(), "The name of a source cannot be empty");
    checkArgument(
        List.of("", only).contains(name),
        "named(\"%s\") was called on %s. A source has one name or all; declare one source for each",
        only,
        this);
    return new Source<>(type, where("metadata.name", only).selection, only, indexes);
  }

  /** Only objects whose field, such as {@code spec.nodeName}, has this value. */
  public Source<U> where(String field, String value) {
    return with(selection.where(new Selection.Field(field, true, value)));
  }

  /** Only objects whose field does not have this value. */
  public Source<U> whereNot(String field, String value) {
    return with(selection.where(new Selection.Field(field, false, value)));
  }

  /** Only {@code metadata}; the server sends nothing else. Such an object cannot be applied. */
  public Source<U> metadataOnly() {
    return keeping("/metadata");
  }

  /**
   * Only these fields, beside finalizers and what {@link RawObject} shows. The others read as
   * absent, so such an object cannot be applied.
   *
   * @param pointers JSON pointers; one that leads through a list applies to each of its items
   */
  public Source<U> keeping(String... pointers) {
    return with(selection.keeping(List.of(pointers)));
  }

  /** With {@code metadata.managedFields}, which is otherwise dropped. */
  public Source<U> withManagedFields() {
    return with(selection.withManagedFields());
  }

  /**
   * With an index for {@link Cache#byIndex}.
   *
   * @param values a quick function of the object alone
   */
  public Source<U> indexedBy(String index, Function<U, ? extends Collection<String>> values) {
    checkArgument(!indexes.containsKey(index), "%s already has an index '%s'", this, index);
    Map<String, Function<U, ? extends Collection<String>>> more = new HashMap<>(indexes);
    more.put(index, values);
    return new Source<>(type, selection, name, Map.copyOf(more));
  }

  /** The kind of the objects. */
  public Kind kind() {
    return selection.kind();
  }

  @Override
  public String toString() {
    return selection.toString();
  }

  /** The type that objects are decoded into. */
  public Class<U> type() {
    return type;
  }

  /** The argument of {@link #named}; empty if it was not called. */
  public String name() {
    return name;
  }

  /** What an informer is asked for. */
  public Selection selection() {
    return selection;
  }

  /** The index functions, by name. */
  public Map<String, Function<U, ? extends Collection<String>>> indexes() {
    return indexes;
  }

  private Source<U> with(Selection narrower) {
    return new Source<>(type, narrower, name, indexes);
  }
}
