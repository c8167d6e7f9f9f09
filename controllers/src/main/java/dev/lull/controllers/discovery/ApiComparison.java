package dev.lull.controllers.discovery;

import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * How the APIs of some clusters differ. A cluster whose discovery is in doubt is never said to lack
 * a kind.
 *
 * @param differences by group, kind and version
 * @param doubts in the order of the clusters
 */
public record ApiComparison(List<Difference> differences, List<Doubt> doubts) {
  /** Copies the lists. */
  public ApiComparison {
    differences = List.copyOf(differences);
    doubts = List.copyOf(doubts);
  }

  /** A kind at one version that some clusters serve, or last did, and others certainly do not. */
  public record Difference(
      Kind kind, List<String> servedBy, List<String> missingFrom, List<String> unknownIn) {}

  /**
   * Discovery that cannot be trusted.
   *
   * @param apiVersion empty if it is all of the cluster's
   */
  public record Doubt(String cluster, String apiVersion, String reason) {}

  /** Compares catalogs, which are given by cluster name in the order in which to show them. */
  public static ApiComparison of(Map<String, ApiCatalog> clusters) {
    Set<Kind> kinds =
        new TreeSet<>(
            Comparator.comparing(Kind::group)
                .thenComparing(Kind::name)
                .thenComparing(Kind::version, GroupVersionMerge.VERSION_ORDER));
    List<Doubt> doubts = new ArrayList<>();
    clusters.forEach(
        (cluster, catalog) -> {
          kinds.addAll(catalog.kinds());
          catalog
              .failure()
              .map(reason -> Map.of("", reason))
              .orElseGet(catalog::stale)
              .forEach((apiVersion, reason) -> doubts.add(new Doubt(cluster, apiVersion, reason)));
        });
    return new ApiComparison(
        kinds.stream()
            .map(kind -> compare(kind, clusters))
            .filter(difference -> !difference.missingFrom.isEmpty())
            .toList(),
        doubts);
  }

  private static Difference compare(Kind kind, Map<String, ApiCatalog> clusters) {
    List<String> served = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    clusters.forEach(
        (cluster, catalog) -> {
          if (catalog.doubt(kind).isPresent()) {
            unknown.add(cluster);
          } else {
            (catalog.find(kind).isPresent() ? served : missing).add(cluster);
          }
        });
    return new Difference(kind, List.copyOf(served), List.copyOf(missing), List.copyOf(unknown));
  }
}
