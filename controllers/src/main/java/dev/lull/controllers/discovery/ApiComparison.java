package dev.lull.controllers.discovery;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
                .thenComparing(Kind::version, Merge.VERSION_ORDER));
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

  /** Tables for a terminal, ending in a line break. */
  public String text() {
    String differing =
        differences.isEmpty()
            ? doubts.isEmpty() ? "All clusters serve the same APIs.\n" : "No difference is known.\n"
            : table(
                List.of("APIVERSION", "KIND", "SERVED BY", "MISSING FROM", "UNKNOWN IN"),
                differences.stream()
                    .map(
                        each ->
                            List.of(
                                each.kind.apiVersion(),
                                each.kind.name(),
                                names(each.servedBy),
                                names(each.missingFrom),
                                names(each.unknownIn))));
    return doubts.isEmpty()
        ? differing
        : differing
            + "\n"
            + table(
                List.of("CLUSTER", "STALE", "REASON"),
                doubts.stream()
                    .map(
                        each ->
                            List.of(
                                each.cluster,
                                each.apiVersion.isEmpty() ? "(all)" : each.apiVersion,
                                each.reason)));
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

  private static String names(List<String> clusters) {
    return clusters.isEmpty() ? "-" : String.join(",", clusters);
  }

  private static String table(List<String> heading, Stream<List<String>> body) {
    List<List<String>> rows = Stream.concat(Stream.of(heading), body).toList();
    int[] widths = new int[heading.size()];
    rows.forEach(row -> Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length())));
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      String line =
          IntStream.range(0, widths.length)
              .mapToObj(i -> Strings.padEnd(row.get(i), widths[i], ' '))
              .collect(Collectors.joining("   "));
      // Names come from servers, and must not steer the terminal.
      text.append(CharMatcher.javaIsoControl().replaceFrom(line, ' ').stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
