package dev.lull.controllers.fleet.hub;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.CountOrPercent;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.content.Overrides;
import dev.lull.controllers.fleet.content.Selection;
import dev.lull.controllers.fleet.kinds.Cleaning;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.store.Content;
import dev.lull.controllers.fleet.store.Footprint;
import dev.lull.controllers.fleet.store.Item;
import dev.lull.controllers.fleet.watch.Alarm;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.controllers.fleet.watch.Watches;
import dev.lull.discovery.ApiCatalog;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Watches the kinds and namespaces that placements select, and no others, and wakes a placement
 * when what it would send has changed. It follows discovery, so a CRD that is installed later is
 * picked up, and a kind that moves to another version is followed there.
 */
public final class ChangeDetector {
  private static final String OWNER = "fleet-hub";
  private static final Source<RawObject> DEFINITIONS =
      Source.of(Kind.of("apiextensions.k8s.io/v1", "CustomResourceDefinition")).metadataOnly();

  private final Cluster hub;
  private final Exclusions exclusions;
  private final FleetSettings.Intervals intervals;
  private final Waker waker;
  private final Map<Key, Interest> interests = new ConcurrentHashMap<>();
  private final Watches watches;
  private final Watch definitions;

  /** Starts following the hub's discovery. */
  public ChangeDetector(Cluster hub, FleetSettings settings, Waker waker) {
    this.hub = hub;
    this.exclusions = settings.exclusions();
    this.intervals = settings.intervals();
    this.waker = waker;
    this.watches = new Watches(hub, OWNER, this::source, this::changed, this::recheck);
    this.definitions = new Watch(hub.watch(OWNER, DEFINITIONS, new DefinitionListener()));
    hub.followApis(OWNER, this::recheckAll);
  }

  private Source<RawObject> source(Kind kind, String namespace) {
    Source<RawObject> source = Watches.within(namespace, Source.of(kind));
    if (namespace.isEmpty() && kind.group().isEmpty() && kind.name().equals("Secret")) {
      // Or the stored revisions would be cached twice.
      source = source.whereNot("metadata.namespace", exclusions.agentNamespace());
    }
    return Cleaning.needsManagedFields(kind) ? source.withManagedFields() : source;
  }

  /**
   * What a placement selects now. One thread at a time may ask for one placement.
   *
   * @param overrides gives those that may bear on objects in these namespaces
   * @param last the objects of the newest revision, which stand in for what cannot be read
   * @param alarm is set if the answer is empty
   * @return empty while a burst of edits goes on, or a cache is still worth waiting for
   */
  public Optional<Snapshot> look(
      Placement placement,
      Function<Set<String>, List<OverridePolicy>> overrides,
      Supplier<List<Item>> last,
      Alarm alarm) {
    Key key = Key.of(placement.metadata().namespace(), placement.metadata().name());
    Interest interest = interests.computeIfAbsent(key, absent -> new Interest(intervals.settle()));
    Snapshot known = interest.snapshot;
    if (known != null && interest.selectors.equals(placement.spec().resourceSelectors())) {
      Optional<Instant> later = interest.burst.postponedUntil(Instant.now(), isUnpaced(placement));
      if (later.isPresent()) {
        alarm.at(later.get());
        return Optional.empty();
      }
      if (!interest.changes.any()) {
        return Optional.of(known);
      }
    }
    Snapshot.Changes changes = interest.beginLook(placement.spec().resourceSelectors());
    ApiCatalog apis = hub.apis().groupVersions().isEmpty() ? hub.refreshApis() : hub.apis();
    checkState(
        !apis.groupVersions().isEmpty(),
        "The hub's discovery failed: %s",
        apis.failure().orElse(""));
    Watches.Use use = watches.use(key);
    HubReader reader = new HubReader(apis, use, intervals.connectDeadline());
    Selection selection = Selection.of(placement, reader, exclusions);
    Optional<Instant> awaited =
        reader.awaitedUntil().or(() -> definitions.awaitedUntil(intervals.connectDeadline()));
    if (awaited.isPresent()) {
      alarm.at(awaited.get());
      return Optional.empty();
    }
    use.releaseTheRest();

    Doubts doubts = new Doubts(apis, reader.blind(), dormantGroups(apis));
    List<Item> objects = new ArrayList<>();
    selection.objects().values().forEach(object -> objects.add(reader.item(object)));
    Optional<String> incomplete = doubts.first();
    for (Item item : last.get()) {
      Optional<String> doubt =
          selection.objects().containsKey(item.id()) ? Optional.empty() : doubts.about(item.id());
      if (doubt.isPresent()) {
        objects.add(item);
        incomplete = incomplete.or(() -> Optional.of(item.id().kind() + ": " + doubt.get()));
      }
    }
    List<ObjectId> ids = Lists.transform(objects, Item::id);
    Overrides bearing =
        Overrides.of(placement, overrides.apply(Footprint.of(ids).namespaces()), ids);
    Snapshot snapshot =
        new Snapshot(Content.of(objects, bearing), selection, doubts, incomplete, changes);
    interest.snapshot = snapshot;
    return Optional.of(snapshot);
  }

  /** With no budget to spend on half a burst, speed matters more. */
  private static boolean isUnpaced(Placement placement) {
    CountOrPercent unavailable = placement.spec().strategy().rollingUpdate().maxUnavailable();
    return unavailable.percent() && unavailable.amount() >= 100;
  }

  private Set<String> dormantGroups(ApiCatalog apis) {
    if (!definitions.isCurrent()) {
      return Doubts.EVERY_GROUP;
    }
    Set<String> served = new HashSet<>();
    apis.resources().forEach(each -> served.add(each.plural() + "." + each.kind().group()));
    return definitions.cache().all().stream()
        .map(RawObject::name)
        .filter(name -> !served.contains(name))
        .map(name -> name.substring(name.indexOf('.') + 1))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Stops the watches that only this placement needed. */
  public void forget(Key placement) {
    Interest interest = interests.remove(placement);
    if (interest != null) {
      interest.changes.reachedAnything();
    }
    watches.release(placement);
  }

  /** Says that an override in this namespace has changed; the empty one is the cluster's. */
  public void overrideChanged(String namespace) {
    interests.forEach(
        (placement, interest) -> {
          Snapshot known = interest.snapshot;
          if (namespace.isEmpty()
              || known == null
              || known.content().footprint().namespaces().contains(namespace)) {
            interest.burst.edit(Instant.now());
            interest.changes.reachedAnything();
            waker.wake(placement, "an override changed", false);
          }
        });
  }

  private void changed(Change change, Supplier<List<Key>> users) {
    RawObject before = change.before();
    RawObject after = change.after();
    if (before != null
        && after != null
        && HubReader.alike(before.tree(), after.tree(), exclusions)) {
      return;
    }
    RawObject object = change.object();
    ObjectId id = ObjectId.of(object.kind(), object.namespace(), object.name());
    for (Key placement : users.get()) {
      Interest interest = interests.get(placement);
      if (interest != null && (interest.selects(before) || interest.selects(after))) {
        interest.burst.edit(Instant.now());
        interest.changes.reached(id);
        waker.wake(placement, id + " changed on the hub", false);
      }
    }
  }

  private void recheck(Key placement) {
    Interest interest = interests.get(placement);
    if (interest != null) {
      interest.changes.reachedAnything();
      waker.wake(placement, "the hub's caches or discovery changed", true);
    }
  }

  private void recheckAll() {
    interests.keySet().forEach(this::recheck);
  }

  /** A CRD that is not served leaves no trace in discovery when it goes. */
  private final class DefinitionListener implements Listener {
    @Override
    public void changed(Change change) {
      if (change.after() == null) {
        recheckAll();
      }
    }

    @Override
    public void recheck() {
      recheckAll();
    }
  }

  /** What one placement selects, and what is known of it. */
  private static final class Interest {
    final Burst burst;
    volatile List<ResourceSelector> selectors = List.of();
    volatile Snapshot.Changes changes = new Snapshot.Changes();
    volatile @Nullable Snapshot snapshot;

    Interest(Duration settle) {
      burst = new Burst(settle);
    }

    Snapshot.Changes beginLook(List<ResourceSelector> current) {
      snapshot = null;
      selectors = current;
      changes.reachedAnything();
      Snapshot.Changes fresh = new Snapshot.Changes();
      changes = fresh;
      return fresh;
    }

    boolean selects(@Nullable RawObject object) {
      return object != null && selectors.stream().anyMatch(term -> selects(term, object));
    }

    private static boolean selects(ResourceSelector term, RawObject object) {
      if (term.group().equals(object.kind().group()) && term.kind().equals(object.kind().name())) {
        return term.matches(object.name(), object.labels());
      }
      // It is watched for another reason: it is in a selected namespace, or explains Endpoints.
      return !object.namespace().isEmpty()
          && (term.kind().equals("Endpoints")
              || (term.selectsNamespaces()
                  && term.selectionScope() == ResourceSelector.Scope.NamespaceWithResources));
    }
  }
}
