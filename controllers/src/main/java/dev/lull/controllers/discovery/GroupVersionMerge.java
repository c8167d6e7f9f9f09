package dev.lull.controllers.discovery;

import dev.lull.controllers.discovery.ApiService.Spec;
import dev.lull.discovery.ApiCatalog;
import dev.lull.discovery.ApiGroupVersion;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the hub's own group-versions and the extensions' into one list, in Kubernetes' order. */
final class GroupVersionMerge {
  /** Stable before beta before alpha, then the highest numbers; other names last, by alphabet. */
  static final Comparator<String> VERSION_ORDER = GroupVersionMerge::compareVersions;

  private static final Pattern VERSION =
      Pattern.compile("v(\\d{1,18})(?:(alpha|beta)(\\d{1,18}))?");

  /** The aggregator lists its own group first, and has no APIService for it. */
  private static final String AGGREGATOR = "apiregistration.k8s.io";

  /** What a CRD's APIService will say, once it has been made. */
  private static final int CRD_GROUP_PRIORITY = 1000;

  private static final int CRD_VERSION_PRIORITY = 100;

  private GroupVersionMerge() {}

  /**
   * The merged list.
   *
   * @param checked what the extension servers said, by {@code apiVersion}
   */
  static List<ApiGroupVersion> of(
      ApiCatalog hub, List<Spec> apiServices, Map<String, ApiGroupVersion> checked) {
    Map<String, Ranked> all = new HashMap<>();
    for (ApiGroupVersion local : hub.groupVersions()) {
      ApiGroupVersion known =
          new ApiGroupVersion(
              local.group(), local.version(), local.entries(), hub.failure().or(local::doubt));
      all.put(local.apiVersion(), new Ranked(known, CRD_GROUP_PRIORITY, CRD_VERSION_PRIORITY));
    }
    for (Spec spec : apiServices) {
      ApiGroupVersion unchecked =
          ApiGroupVersion.unknown(spec.group(), spec.version(), "It has not been checked yet");
      String name = unchecked.apiVersion();
      Optional<ApiGroupVersion> served =
          spec.service() == null
              ? Optional.ofNullable(all.get(name)).map(Ranked::served)
              : Optional.of(checked.getOrDefault(name, unchecked));
      served.ifPresent(
          each ->
              all.put(name, new Ranked(each, spec.groupPriorityMinimum(), spec.versionPriority())));
    }
    Map<String, Integer> groupPriority = new HashMap<>(Map.of(AGGREGATOR, Integer.MAX_VALUE));
    all.values().forEach(each -> groupPriority.merge(each.group(), each.groupPriority, Math::max));
    return all.values().stream()
        .sorted(
            Comparator.comparingInt((Ranked each) -> groupPriority.getOrDefault(each.group(), 0))
                .reversed()
                .thenComparing(Ranked::group)
                .thenComparing(Ranked::versionPriority, Comparator.reverseOrder())
                .thenComparing(each -> each.served.version(), VERSION_ORDER))
        .map(Ranked::served)
        .toList();
  }

  private static int compareVersions(String one, String other) {
    int byRank = Arrays.compare(rank(other), rank(one));
    return byRank != 0 ? byRank : one.compareTo(other);
  }

  private static long[] rank(String version) {
    Matcher parts = VERSION.matcher(version);
    if (!parts.matches()) {
      return new long[] {0};
    }
    long major = Long.parseLong(parts.group(1));
    return parts.group(2) == null
        ? new long[] {3, major}
        : new long[] {parts.group(2).equals("beta") ? 2 : 1, major, Long.parseLong(parts.group(3))};
  }

  private record Ranked(ApiGroupVersion served, int groupPriority, int versionPriority) {
    String group() {
      return served.group();
    }
  }
}
