package dev.lull.discovery;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.lull.discovery.ApiGroupVersion.Entry;
import dev.lull.discovery.ApiGroupVersion.Subresource;
import dev.lull.model.Kind;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable view of what one cluster serves.
 *
 * <p>Unknown is not absent: lookups answer from what was last seen, so ask {@link #doubt} before
 * concluding that something is not served.
 */
public final class ApiCatalog {
  private static final ApiCatalog UNKNOWN = of(List.of()).failed("Discovery has not been fetched");

  private final ImmutableMap<String, ApiGroupVersion> byApiVersion;
  private final Map<Kind, ApiResource> byKind = new LinkedHashMap<>();
  private final Optional<String> failure;

  private ApiCatalog(Collection<ApiGroupVersion> groupVersions, Optional<String> failure) {
    Map<String, ApiGroupVersion> distinct = new LinkedHashMap<>();
    groupVersions.forEach(each -> distinct.putIfAbsent(each.apiVersion(), each));
    this.byApiVersion = ImmutableMap.copyOf(distinct);
    this.failure = failure;
    for (ApiGroupVersion each : distinct.values()) {
      resourcesOf(each, entry -> true).forEach(found -> byKind.putIfAbsent(found.kind(), found));
    }
  }

  /** The catalog before the first fetch, in which everything is in doubt. */
  public static ApiCatalog unknown() {
    return UNKNOWN;
  }

  /** A complete list of group-versions, the most preferred first. */
  public static ApiCatalog of(List<ApiGroupVersion> groupVersions) {
    return new ApiCatalog(groupVersions, Optional.empty());
  }

  /** The same content, with everything in doubt. */
  public ApiCatalog failed(String reason) {
    return new ApiCatalog(byApiVersion.values(), Optional.of(reason));
  }

  /** Why the whole catalog is in doubt: it was never fetched, or the last fetch failed. */
  public Optional<String> failure() {
    return failure;
  }

  /** Every group-version, in the server's order of preference. */
  public List<ApiGroupVersion> groupVersions() {
    return byApiVersion.values().asList();
  }

  /** One group-version, such as {@code v1} or {@code apps/v1}. */
  public Optional<ApiGroupVersion> groupVersion(String apiVersion) {
    return Optional.ofNullable(byApiVersion.get(apiVersion));
  }

  /** The reason for each group-version that is stale on its own, whatever {@link #failure} says. */
  public Map<String, String> stale() {
    ImmutableMap.Builder<String, String> stale = ImmutableMap.builder();
    byApiVersion.forEach((name, each) -> each.doubt().ifPresent(reason -> stale.put(name, reason)));
    return stale.buildOrThrow();
  }

  /** Why what is known of a kind's group-version cannot be trusted; empty if it can. */
  public Optional<String> doubt(Kind kind) {
    return failure.or(() -> groupVersion(kind.apiVersion()).flatMap(ApiGroupVersion::doubt));
  }

  /** Why what is known of some version of a group cannot be trusted; empty if all of it can. */
  public Optional<String> doubtAboutGroup(String group) {
    return failure.or(
        () ->
            groupVersions().stream()
                .filter(each -> each.group().equals(group))
                .flatMap(each -> each.doubt().stream())
                .findFirst());
  }

  /** The resource of a kind, at exactly the kind's version. */
  public Optional<ApiResource> find(Kind kind) {
    return Optional.ofNullable(byKind.get(kind));
  }

  /** A kind at each version that serves it, the preferred one first. */
  public List<ApiResource> versions(String group, String kind) {
    return byKind.values().stream()
        .filter(each -> each.kind().group().equals(group) && each.kind().name().equals(kind))
        .toList();
  }

  /** Every kind, at every version that serves it. */
  public Set<Kind> kinds() {
    return Collections.unmodifiableSet(byKind.keySet());
  }

  /** Every kind once, at the most preferred version that serves it. */
  public List<ApiResource> resources() {
    return preferred(byKind.values().stream());
  }

  /**
   * The kinds that a name means, as kubectl reads it: a kind, plural, singular or short name in any
   * case, with an optional {@code .group} or {@code .version.group}.
   *
   * @return each at its preferred version; if there are several, kubectl would take the first
   */
  public List<ApiResource> resolve(String name) {
    String lower = Ascii.toLowerCase(name.strip());
    int dot = lower.indexOf('.');
    String word = dot < 0 ? lower : lower.substring(0, dot);
    String qualifier = lower.substring(dot + 1);
    List<ApiGroupVersion> searched =
        groupVersions().stream()
            .filter(
                each ->
                    dot < 0
                        || qualifier.equals(each.group())
                        || qualifier.equals(each.version() + "." + each.group()))
            .toList();
    Predicate<Entry> fullName =
        entry ->
            Stream.of(entry.resource(), entry.singularResource(), entry.responseKind().kind())
                .anyMatch(known -> !known.isEmpty() && Ascii.equalsIgnoreCase(known, word));
    Predicate<Entry> shortName = entry -> entry.shortNames().contains(word);
    return preferred(
        Stream.of(fullName, shortName)
            .flatMap(named -> searched.stream().flatMap(each -> resourcesOf(each, named))));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ApiCatalog that
        && failure.equals(that.failure)
        && groupVersions().equals(that.groupVersions());
  }

  @Override
  public int hashCode() {
    return Objects.hash(failure, groupVersions());
  }

  @Override
  public String toString() {
    return byApiVersion.size()
        + " group-versions, "
        + failure.map(reason -> "all in doubt: " + reason).orElseGet(() -> "stale: " + stale());
  }

  private static List<ApiResource> preferred(Stream<ApiResource> resources) {
    Map<List<String>, ApiResource> first = new LinkedHashMap<>();
    resources.forEachOrdered(
        each -> first.putIfAbsent(List.of(each.kind().group(), each.kind().name()), each));
    return List.copyOf(first.values());
  }

  private static Stream<ApiResource> resourcesOf(ApiGroupVersion from, Predicate<Entry> wanted) {
    return from.entries().stream()
        .filter(entry -> !entry.responseKind().kind().isEmpty() && wanted.test(entry))
        .map(
            entry ->
                new ApiResource(
                    new Kind(from.group(), from.version(), entry.responseKind().kind()),
                    entry.resource(),
                    entry.namespaced(),
                    ImmutableSet.copyOf(entry.verbs()),
                    ImmutableSet.copyOf(
                        Lists.transform(entry.subresources(), Subresource::subresource))));
  }
}
