package dev.lull.controllers.identity;

import dev.lull.Cache;
import dev.lull.Source;
import dev.lull.model.Key;
import dev.lull.model.LabelSelector;
import dev.lull.model.Metadata;
import dev.lull.model.RawObject;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The Pods that a binding or an exception means.
 *
 * <p>Each selection is indexed by one label that it requires, or by its namespace if it requires
 * none. So a Pod's own labels lead to the few that may match it, however many there are.
 */
record PodSelection(String namespace, LabelSelector selector) {
  private static final String INDEX = "selection";

  /** The source, with the index that {@link #selecting} reads. */
  static <U> Source<U> indexed(Source<U> source, Function<U, PodSelection> selection) {
    return source.indexedBy(INDEX, object -> List.of(selection.apply(object).indexValue()));
  }

  /** The cached objects whose selection holds a Pod. */
  static <U> Stream<U> selecting(
      Metadata pod, Cache<U> cache, Function<U, PodSelection> selection) {
    return indexValues(pod.namespace(), pod.labels())
        .flatMap(indexValue -> cache.byIndex(INDEX, indexValue).stream())
        .filter(object -> selection.apply(object).selector().matches(pod.labels()));
  }

  /** The keys of the selected Pods. None is decoded. */
  List<Key> keysIn(Cache<Pod> pods) {
    return pods.raw().inNamespace(namespace).stream()
        .filter(pod -> selector.matches(pod.labels()))
        .map(RawObject::key)
        .toList();
  }

  private String indexValue() {
    return indexValues(namespace, selector.matchLabels()).findFirst().orElseThrow();
  }

  private static Stream<String> indexValues(String namespace, Map<String, String> labels) {
    return Stream.concat(
        labels.entrySet().stream().map(label -> namespace + " " + label), Stream.of(namespace));
  }
}
