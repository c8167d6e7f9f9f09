package dev.lull.spi;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.lull.model.Kind;
import dev.lull.model.LabelSelector;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one informer caches. Equal selections share an informer.
 *
 * @param namespace empty for all
 * @param kept JSON pointers to what is kept of each object; empty for all of it
 */
public record Selection(
    Kind kind,
    String namespace,
    LabelSelector labels,
    Set<Field> fields,
    Set<String> kept,
    boolean managedFields) {

  /** Every object of a kind, whole. */
  public static Selection all(Kind kind) {
    return new Selection(kind, "", LabelSelector.EVERYTHING, Set.of(), Set.of(), false);
  }

  /** A copy for one namespace. */
  public Selection inNamespace(String only) {
    return new Selection(kind, only, labels, fields, kept, managedFields);
  }

  /** A copy with this label selector. */
  public Selection labelled(LabelSelector selector) {
    return new Selection(kind, namespace, selector, fields, kept, managedFields);
  }

  /** A copy with one more field requirement. */
  public Selection where(Field field) {
    Set<Field> more = Sets.union(fields, Set.of(field)).immutableCopy();
    return new Selection(kind, namespace, labels, more, kept, managedFields);
  }

  /** A copy that keeps these fields too. */
  public Selection keeping(List<String> pointers) {
    checkArgument(!pointers.isEmpty(), "Name at least one field to keep");
    for (String pointer : pointers) {
      checkArgument(pointer.startsWith("/"), "'%s' is no JSON pointer, such as /spec/x", pointer);
    }
    Set<String> more = ImmutableSet.<String>builder().addAll(kept).addAll(pointers).build();
    return new Selection(kind, namespace, labels, fields, more, managedFields);
  }

  /** A copy that keeps {@code metadata.managedFields}. */
  public Selection withManagedFields() {
    return new Selection(kind, namespace, labels, fields, kept, true);
  }

  /** Whether the server need send nothing but metadata. */
  public boolean metadataOnly() {
    return !kept.isEmpty()
        && kept.stream().allMatch(pointer -> (pointer + "/").startsWith("/metadata/"));
  }

  /** The field selector as the API server spells it. */
  public String fieldSelector() {
    return fields.stream().map(Field::toString).collect(Collectors.joining(","));
  }

  @Override
  public String toString() {
    String narrowed =
        Stream.of(labels.toString(), fieldSelector())
            .filter(selector -> !selector.isEmpty())
            .collect(Collectors.joining(","));
    return kind
        + (namespace.isEmpty() ? "" : " in " + namespace)
        + (narrowed.isEmpty() ? "" : " where " + narrowed)
        + (kept.isEmpty()
            ? ""
            : " ("
                + (metadataOnly() ? "metadata " : "part ")
                + Integer.toHexString(kept.hashCode())
                + ")")
        + (managedFields ? " with managedFields" : "");
  }

  /**
   * One term of a field selector.
   *
   * @param path such as {@code spec.nodeName}
   */
  public record Field(String path, boolean equal, String value) {
    @Override
    public String toString() {
      return path + (equal ? "=" : "!=") + value.replaceAll("[\\\\,=]", "\\\\$0");
    }
  }
}
