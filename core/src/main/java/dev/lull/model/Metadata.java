package dev.lull.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code metadata} of a record type. Absent strings and collections read as empty, and empty
 * ones are not sent.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Metadata(
    String name,
    String namespace,
    Map<String, String> labels,
    Map<String, String> annotations,
    List<OwnerReference> ownerReferences,
    List<String> finalizers,
    String uid,
    String resourceVersion,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) long generation,
    @Nullable Instant creationTimestamp,
    @Nullable Instant deletionTimestamp) {

  /** Turns what JSON left out into empty values. */
  public Metadata {
    name = Strings.nullToEmpty(name);
    namespace = Strings.nullToEmpty(namespace);
    labels = labels == null ? Map.of() : ImmutableMap.copyOf(labels);
    annotations = annotations == null ? Map.of() : ImmutableMap.copyOf(annotations);
    ownerReferences = ownerReferences == null ? List.of() : List.copyOf(ownerReferences);
    finalizers = finalizers == null ? List.of() : List.copyOf(finalizers);
    uid = Strings.nullToEmpty(uid);
    resourceVersion = Strings.nullToEmpty(resourceVersion);
  }

  /** For a cluster-scoped object, or one that takes its owner's namespace. */
  public static Metadata named(String name) {
    return named("", name);
  }

  /** For a namespaced object. */
  public static Metadata named(String namespace, String name) {
    return new Metadata(
        name, namespace, Map.of(), Map.of(), List.of(), List.of(), "", "", 0, null, null);
  }

  /** A copy with these labels in place of the present ones. */
  public Metadata withLabels(Map<String, String> newLabels) {
    return with(newLabels, annotations);
  }

  /** A copy with these annotations in place of the present ones. */
  public Metadata withAnnotations(Map<String, String> newAnnotations) {
    return with(labels, newAnnotations);
  }

  private Metadata with(Map<String, String> newLabels, Map<String, String> newAnnotations) {
    return new Metadata(
        name,
        namespace,
        newLabels,
        newAnnotations,
        ownerReferences,
        finalizers,
        uid,
        resourceVersion,
        generation,
        creationTimestamp,
        deletionTimestamp);
  }
}
