package dev.lull.controllers.fleet.source;

import dev.lull.Cluster;
import dev.lull.Listener;
import dev.lull.Source;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.BundleReference;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.OverridePolicy;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.api.ResourceSelector;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.kinds.Cleaning;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Contents;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.store.BundleSecrets;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.controllers.fleet.watch.Waker;
import dev.lull.controllers.fleet.watch.Watch;
import dev.lull.controllers.fleet.watch.Watches;
import dev.lull.model.Change;
import dev.lull.model.Key;
import dev.lull.model.Kind;
import dev.lull.model.RawObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches the kinds and namespaces that placements select, and no others, and wakes a placement
 * when what it would send has changed. It follows discovery, so a CRD that is installed later is
 * picked up, and a kind that moves to another version is followed there.
 */
public final class ChangeDetector {
  private static final String OWNER = "fleet-hub";

  /** How often in one quiet period a run of edits is read again before it is over. */
  private static final int READS_PER_SETTLE = 4;

  private final Cluster hub;
  private final Exclusions exclusions;
  private final FleetSettings.Intervals intervals;
  private final Waker waker;
  private final Map<Key, Interest> interests = new ConcurrentHashMap<>();
  private final Watches watches;
  private final HubBundles bundles;
  private final ContentReader reader;

  /**
   * Starts following the hub's discovery and overrides.
   *
   * @param assumed overrides to treat as if they were on the hub
   */
  public ChangeDetector(
      Cluster hub, FleetSettings settings, Waker waker, List<OverridePolicy> assumed) {
    this.hub = hub;
    this.exclusions = settings.exclusions();
    this.intervals = settings.intervals();
    this.waker = waker;
    this.watches = new Watches(hub, OWNER, this::source, this::changed, this::recheck);
    // A CRD that is not served leaves no trace in discovery when it goes.
    Listener onDefinition =
        listener(
            change -> {
              if (change.after() == null) {
                recheckAll();
              }
            });
    Source<RawObject> definitions = Source.of(HubContainers.DEFINITION).metadataOnly();
    this.bundles = new HubBundles(hub, settings, listener(this::secretChanged));
    this.reader =
        new ContentReader(
            hub,
            settings,
            new Watch(hub.watch(OWNER, definitions, onDefinition), hub.clock()),
            new HubOverrides(hub, assumed, listener(this::overrideChanged)),
            bundles);
    hub.followApis(OWNER, this::recheckAll);
  }

  private Listener listener(Consumer<Change> onChange) {
    return new Listener() {
      @Override
      public void changed(Change change) {
        onChange.accept(change);
      }

      @Override
      public void recheck() {
        recheckAll();
      }
    };
  }

  private Source<RawObject> source(Kind kind, String namespace) {
    Source<RawObject> source = Watches.within(namespace, Source.of(kind));
    if (namespace.isEmpty() && kind.group().isEmpty() && kind.name().equals("Secret")) {
      // Or the stored revisions would be cached twice.
      source = source.whereNot("metadata.namespace", exclusions.agentNamespace());
    }
    if (exclusions.isOnlyNamed(kind)) {
      return source.metadataOnly();
    }
    return Cleaning.needsManagedFields(kind) ? source.withManagedFields() : source;
  }

  /**
   * What the hub holds now for a placement. One thread at a time may ask for one placement.
   *
   * @param wake is set if the answer is empty or not settled
   * @return empty while a cache is still worth waiting for
   */
  public Optional<Proposal> propose(
      Placement placement, PlacementRecord record, Contents contents, WakeTime wake) {
    Instant now = hub.clock().instant();
    PlacementSpec spec = placement.spec();
    Interest interest = interests.computeIfAbsent(placement.key(), any -> new Interest(intervals));
    interest.follow(spec, now);
    Optional<Instant> unsettled =
        interest.debouncer.unsettledUntil(now, spec.strategy().rollingUpdate().isUnlimited());
    unsettled.ifPresent(wake::at);
    String newest = record.ofHub().map(Revision::digest).orElse("");
    Look look = interest.look;
    if (look != null && look.isFor(placement, record)) {
      boolean pending = unsettled.isPresent() && !look.proposal().content().digest().equals(newest);
      Instant next = look.time().plus(intervals.settle().dividedBy(READS_PER_SETTLE));
      // Status already says that edits are pending, so each further one need not cost a read.
      boolean deferred = interest.changed && pending && !newest.isEmpty() && now.isBefore(next);
      if (deferred) {
        wake.at(next);
      }
      if (deferred || !interest.changed) {
        return Optional.of(look.proposal().asSettled(unsettled.isEmpty()));
      }
    }
    interest.look = null;
    interest.changed = false;
    Optional<Content> last = record.ofHub().flatMap(contents::of);
    Optional<Proposal> proposal =
        reader.read(
            placement,
            record,
            last,
            watches.use(placement.key()),
            wake,
            it -> interest.unread = it);
    interest.look = proposal.map(found -> Look.of(placement, record, found, now)).orElse(null);
    // An edit that came during the read may be in it, and starts a new run.
    boolean settled = unsettled.isEmpty() && !interest.debouncer.isRunning();
    return proposal.map(found -> found.asSettled(settled));
  }

  /**
   * As {@link #propose}, for a command: it waits for the caches, and not for further edits.
   *
   * @param signal the one that this detector's waker raises
   */
  public Proposal await(
      Placement placement, PlacementRecord record, Contents contents, Signal signal)
      throws InterruptedException {
    while (true) {
      WakeTime wake = new WakeTime();
      Optional<Proposal> proposal = propose(placement, record, contents, wake);
      if (proposal.isPresent()) {
        return proposal.get().asSettled(true);
      }
      signal.await(Duration.between(hub.clock().instant(), wake.time().orElseThrow()));
    }
  }

  /** What a placement selects, as far as that has been read; empty if it has changed since. */
  public Optional<Content> selected(Key placement) {
    return Optional.ofNullable(interests.get(placement))
        .filter(interest -> !interest.changed)
        .map(interest -> interest.look)
        .map(look -> look.proposal().content());
  }

  /** The objects that may be on the hub, and that {@link #selected} could not see. */
  public Predicate<ObjectId> unread(Key placement) {
    Interest interest = interests.get(placement);
    return interest == null ? any -> true : interest.unread;
  }

  /** The objects of a placement's bundle; empty if it cannot be read. Any thread may ask. */
  public Optional<List<ObjectId>> bundled(Key placement, BundleReference bundle) {
    return bundles.names(placement, bundle);
  }

  /** Stops the watches that only this placement needed. */
  public void forget(Key placement) {
    interests.remove(placement);
    watches.release(placement);
    bundles.forget(placement);
  }

  /** Treats these objects as the bundle that a placement names. */
  public void assumeBundle(Key placement, List<Item> objects) {
    bundles.assume(placement, objects);
  }

  private void secretChanged(Change change) {
    BundleSecrets.idOf(change.object())
        .ifPresent(
            id ->
                interests.forEach(
                    (placement, interest) -> {
                      BundleReference bundle = interest.bundle;
                      if (bundle != null && bundle.id().equals(id)) {
                        recheck(placement);
                      }
                    }));
  }

  private void overrideChanged(Change change) {
    if (change.initial() || !change.generationChanged()) {
      return;
    }
    String namespace = change.object().namespace();
    interests.forEach(
        (placement, interest) -> {
          Look look = interest.look;
          if (namespace.isEmpty()
              || look == null
              || look.proposal().content().footprint().namespaces().contains(namespace)) {
            edited(placement, interest, "an override changed");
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
    boolean generated =
        Stream.of(before, after).filter(Objects::nonNull).allMatch(this::isGenerated);
    for (Key placement : users.get()) {
      Interest interest = interests.get(placement);
      if (interest == null || !(interest.selects(before) || interest.selects(after))) {
        continue;
      }
      if (generated) {
        // What controllers make on the hub is never placed, and must not keep a user's edit
        // waiting.
        interest.changed = true;
        waker.wake(placement, id + " changed on the hub", false);
      } else {
        edited(placement, interest, id + " changed on the hub");
      }
    }
  }

  private boolean isGenerated(RawObject object) {
    return exclusions.ofObject(object.tree()).filter(Exclusions::isGenerated).isPresent();
  }

  private void edited(Key placement, Interest interest, String cause) {
    interest.debouncer.edit(hub.clock().instant());
    interest.changed = true;
    waker.wake(placement, cause, false);
  }

  private void recheck(Key placement) {
    Interest interest = interests.get(placement);
    if (interest != null) {
      interest.changed = true;
      waker.wake(placement, "the hub's caches or discovery changed", true);
    }
  }

  private void recheckAll() {
    interests.keySet().forEach(this::recheck);
  }

  /** A proposal, and what beside the hub's objects it was made from. */
  private record Look(
      Proposal proposal, List<Object> ofPlacement, List<Object> ofRecord, Instant time) {
    static Look of(Placement placement, PlacementRecord record, Proposal proposal, Instant time) {
      return new Look(proposal, basis(placement), basis(record), time);
    }

    private static List<Object> basis(Placement placement) {
      return List.of(
          placement.spec().resourceSelectors(),
          Optional.ofNullable(placement.spec().bundle()),
          placement.confirmation());
    }

    private static List<Object> basis(PlacementRecord record) {
      return List.of(
          record.ofHub().map(Revision::digest).orElse(""), record.baseline().containers());
    }

    /** Once the record has taken the proposal in, reading again would give the same. */
    boolean isFor(Placement placement, PlacementRecord record) {
      List<Object> takenIn = List.of(proposal.content().digest(), proposal.containers());
      return ofPlacement.equals(basis(placement))
          && List.of(ofRecord, takenIn).contains(basis(record));
    }
  }

  /** What one placement selects, and what is known of it. */
  private static final class Interest {
    final Debouncer debouncer;
    volatile List<ResourceSelector> selectors = List.of();
    volatile @Nullable BundleReference bundle;
    volatile boolean changed;
    volatile Predicate<ObjectId> unread = any -> true;
    volatile @Nullable Look look;
    private @Nullable ApplyStrategy applyStrategy;

    Interest(FleetSettings.Intervals intervals) {
      debouncer = new Debouncer(intervals);
    }

    /**
     * An edit of the placement is often one of several that make up a change. A new bundle is a
     * whole one.
     */
    void follow(PlacementSpec spec, Instant now) {
      ApplyStrategy strategy = spec.strategy().applyStrategy();
      if (applyStrategy != null
          && !(applyStrategy.equals(strategy) && selectors.equals(spec.resourceSelectors()))) {
        debouncer.edit(now);
      }
      applyStrategy = strategy;
      selectors = spec.resourceSelectors();
      bundle = spec.bundle();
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
