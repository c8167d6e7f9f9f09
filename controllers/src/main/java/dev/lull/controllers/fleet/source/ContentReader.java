package dev.lull.controllers.fleet.source;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.controllers.fleet.watch.Watches;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a placement's proposal from the hub's caches. */
final class ContentReader {
  private static final int MOST_INVALID = 20;

  private final Cluster hub;
  private final Exclusions exclusions;
  private final Duration patience;
  private final Watch definitions;
  private final HubOverrides overrides;
  private final HubBundles bundles;

  ContentReader(
      Cluster hub,
      FleetSettings settings,
      Watch definitions,
      HubOverrides overrides,
      HubBundles bundles) {
    this.hub = hub;
    this.exclusions = settings.exclusions();
    this.patience = settings.intervals().connectDeadline();
    this.definitions = definitions;
    this.overrides = overrides;
    this.bundles = bundles;
  }

  /**
   * Empty while a cache is still worth waiting for, and then {@code wake} is set.
   *
   * @param last what the newest revision holds, if there is one and it can be read
   * @param unread is given the test for objects that may be on the hub and are not in the proposal
   */
  Optional<Proposal> read(
      Placement placement,
      PlacementRecord record,
      Optional<Content> last,
      Watches.Use use,
      WakeTime wake,
      Consumer<Predicate<ObjectId>> unread) {
    ApiCatalog apis = hub.apis().groupVersions().isEmpty() ? hub.refreshApis() : hub.apis();
    checkState(
        !apis.groupVersions().isEmpty(),
        "The hub's discovery failed: %s",
        apis.failure().orElse(""));
    HubReader reader = new HubReader(apis, use, patience);
    Selection selection = Selection.of(placement, reader, exclusions);
    Optional<Instant> awaited =
        reader
            .awaitedUntil()
            .or(() -> definitions.awaitedUntil(patience))
            .or(() -> overrides.awaitedUntil(patience));
    if (awaited.isPresent()) {
      wake.at(awaited.get());
      return Optional.empty();
    }
    use.releaseTheRest();
    Content before = last.orElse(Content.NONE);
    if (!placement.spec().hasSource()) {
      return Optional.of(unusable(record, before, Optional.empty()));
    }
    HubBundles.Bundle bundle;
    try {
      bundle = bundles.of(placement);
    } catch (DamagedStateException e) {
      String cause =
          e.getMessage()
              + ", so the bundle cannot be read and members keep what they have; run lull apply again";
      unread.accept(any -> true);
      return Optional.of(unusable(record, before, Optional.of(cause)));
    }
    Assembly assembly =
        new Assembly(
            placement,
            selection.objects().values().stream().map(reader::item).toList(),
            bundle,
            before,
            reader::describe,
            exclusions);

    Unreadable unreadable = new Unreadable(apis, reader.blind(), dormantGroups(apis));
    unread.accept(id -> unreadable.about(id).isPresent());
    Optional<String> overridesUnreadable = overrides.trouble();
    Retention.Result kept =
        new Retention(
                placement,
                selection,
                unreadable::about,
                new HubContainers(hub, apis, reader, definitions),
                record.baseline().containers(),
                exclusions)
            .apply(
                assembly,
                before.overrides(),
                namespaces ->
                    overridesUnreadable.isPresent() ? List.of() : overrides.in(namespaces));
    // Without the newest revision, nothing stands in for what members have and the hub cannot show.
    Optional<String> irreplaceable =
        overridesUnreadable
            .or(overrides::trouble)
            .or(
                () ->
                    last.isPresent() || placement.spec().resourceSelectors().isEmpty()
                        ? Optional.empty()
                        : unreadable.about(record.footprint()));
    Map<ObjectId, String> skipped =
        new TreeMap<>(
            Maps.filterValues(selection.skipped(), reason -> !Exclusions.isGenerated(reason)));
    skipped.putAll(assembly.skipped());
    return Optional.of(
        new Proposal(
            kept.content(),
            Stream.concat(
                    selection.problems().stream(), assembly.problems().stream().limit(MOST_INVALID))
                .toList(),
            ImmutableMap.copyOf(skipped),
            kept.released(),
            kept.containers(),
            irreplaceable.or(unreadable::first).or(kept::unreadable),
            irreplaceable.isEmpty(),
            kept.hold(),
            true));
  }

  /** Says that what the placement is to hold is unknown, which is not the same as nothing. */
  private static Proposal unusable(PlacementRecord record, Content last, Optional<String> cause) {
    return new Proposal(
        last,
        List.of(),
        Map.of(),
        Set.of(),
        record.baseline().containers(),
        cause,
        false,
        Optional.empty(),
        true);
  }

  private Set<String> dormantGroups(ApiCatalog apis) {
    if (!definitions.isCurrent()) {
      return Unreadable.EVERY_GROUP;
    }
    Set<String> served = new HashSet<>();
    apis.resources().forEach(each -> served.add(each.plural() + "." + each.kind().group()));
    return definitions.cache().all().stream()
        .map(RawObject::name)
        .filter(name -> !served.contains(name))
        .map(name -> name.substring(name.indexOf('.') + 1))
        .collect(Collectors.toUnmodifiableSet());
  }
}
