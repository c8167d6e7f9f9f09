package dev.lull.controllers.fleet.source;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.discovery.ApiCatalog;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one look at the hub could not find out.
 *
 * @param dormantGroups those with a CRD that exists and is not served, as while its versions change
 */
record Unreadable(ApiCatalog apis, Map<HubReader.Blind, String> blind, Set<String> dormantGroups) {
  /** Stands for any group, when the hub's CRDs cannot be read. */
  static final Set<String> EVERY_GROUP = Set.of("*");

  /** Why this object may be on the hub although it was not found. */
  Optional<String> about(ObjectId id) {
    boolean dormant = dormantGroups.contains(id.group()) || dormantGroups.equals(EVERY_GROUP);
    if (dormant && apis.versions(id.group(), id.kind()).isEmpty()) {
      return Optional.of("no version of it is served, yet its CRD is not known to be gone");
    }
    return apis.doubtAboutGroup(id.group())
        .or(
            () ->
                blind.entrySet().stream()
                    .filter(entry -> entry.getKey().hides(id))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }

  /** Why objects of this footprint may be on the hub although they were not found. */
  Optional<String> about(Footprint footprint) {
    return first()
        .filter(any -> !footprint.kinds().isEmpty())
        .or(
            () ->
                footprint.kinds().stream()
                    .flatMap(
                        kind ->
                            about(ObjectId.of(kind, "", ""))
                                .map(why -> kind.name() + ": " + why)
                                .stream())
                    .findFirst());
  }

  /** One of the kinds that could not be read, with the cause. */
  Optional<String> first() {
    return blind.entrySet().stream()
        .map(entry -> entry.getKey().kind() + ": " + entry.getValue())
        .min(Comparator.naturalOrder());
  }
}
