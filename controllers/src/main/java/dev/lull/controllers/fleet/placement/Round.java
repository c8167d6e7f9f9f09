package dev.lull.controllers.fleet.placement;

import dev.lull.Context;
import dev.lull.Outcome;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.delivery.Report;
import dev.lull.controllers.fleet.delivery.Work;
import dev.lull.controllers.fleet.hub.Snapshot;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.schedule.Schedule;
import dev.lull.controllers.fleet.store.Content;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.Item;
import dev.lull.controllers.fleet.store.PlacementRecord;
import dev.lull.controllers.fleet.store.PlacementRecord.Revision;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.controllers.fleet.watch.Alarm;
import dev.lull.model.Condition;
import dev.lull.model.RawObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** One reconcile of a placement that is not being deleted. */
final class Round {
  private final Surroundings around;
  private final Context<RawObject> context;
  private final Session session;
  private final Store store;
  private final Placement placement;
  private final PlacementSpec spec;
  private final Map<String, Candidate> members;
  private final Orders orders;
  private final Alarm alarm = new Alarm();
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);

  Round(Surroundings around, Context<RawObject> context, Session session, Placement placement) {
    this.around = around;
    this.context = context;
    this.session = session;
    this.store = session.store;
    this.placement = placement;
    this.spec = placement.spec();
    this.members = around.roster().members();
    this.orders =
        new Orders(context.key(), store, around.dispatch(), members, spec, Work.Goal.PLACE);
  }

  Outcome run(Optional<PlacementRecord> stored) {
    PlacementRecord before = stored.orElseGet(() -> Recovery.fromStatus(placement, now));
    Optional<Snapshot> hub =
        around.detector().look(placement, around::overrides, () -> newestObjects(before), alarm);
    if (hub.isEmpty()) {
      // Members go on with what is stored, and the stored status stands.
      publish(stored.map(orders::standings).orElse(List.of()), hub);
      return alarm.outcome();
    }
    Content content = hub.get().content();
    Optional<String> tooLarge = around.excess(content);
    Schedule schedule = session.schedule(spec.policy(), members, before.picks());
    PlacementRecord next = before.with(schedule.picks());
    Optional<String> emptied = hub.get().emptiedByAnEdit(spec, before);
    if (tooLarge.isEmpty() && emptied.isEmpty()) {
      next = withRevision(next, content);
      next = content.objects().isEmpty() ? next : next.selectedBy(spec.selectorsDigest());
    }
    List<Standing> standings = orders.standings(before);
    next = withWave(next, schedule.target(), !next.equals(before) || stored.isEmpty(), standings);
    next = withoutWhatIsSwept(next, before, standings).prunedTo(spec.revisionHistoryLimit());

    if (!next.equals(before) || (stored.isEmpty() && next.newest().isPresent())) {
      store.write(next);
      standings = orders.standings(next);
    }
    boolean recorded = stored.isPresent() || next.newest().isPresent();
    publish(recorded ? standings : List.of(), hub);
    announce(stored, before, next, schedule);

    Set<String> inUse = repairRevisions(next);
    StatusComposer composer = new StatusComposer(placement, standings);
    Optional<Condition> obstacle =
        Obstacles.first(hub.get(), tooLarge, emptied, orders.damage(next));
    composer
        .placing(next, schedule, hub.get(), obstacle)
        .ifPresent(status -> session.status.offer(context, placement.status(), status, alarm));
    store.prune(inUse);
    return alarm.outcome();
  }

  private List<Item> newestObjects(PlacementRecord record) {
    try {
      Optional<Revision> newest = record.newest();
      return newest.isEmpty() ? List.of() : store.load(newest.get()).objects();
    } catch (DamagedStateException e) {
      // Nothing stands in for what the hub cannot show, yet the snapshot still forbids deleting it.
      return List.of();
    }
  }

  private PlacementRecord withRevision(PlacementRecord record, Content content) {
    if (record.newest().filter(newest -> newest.digest().equals(content.digest())).isPresent()) {
      store.remember(content);
      return record;
    }
    long last = record.newest().map(Revision::number).orElse(placement.status().revision());
    return record.with(store.save(last + 1, content), content.footprint());
  }

  /**
   * Takes the rollout's next step.
   *
   * @param written whether the record will be written anyway
   */
  private PlacementRecord withWave(
      PlacementRecord record, int target, boolean written, List<Standing> standings) {
    String namespace = context.key().namespace();
    Predicate<String> admits =
        member -> namespace.isEmpty() || around.dispatch().hasPlaced(member, namespace);
    PlacementRecord stepped =
        record.with(Waves.step(spec, record, target, standings, admits, now, alarm));
    if (!written && !stepped.equals(record) && session.waves.shouldGather(standings, now, alarm)) {
      return record;
    }
    session.waves.caughtUp();
    return stepped;
  }

  /** Forgets the kinds and namespaces of older revisions once no member has anything of them. */
  private PlacementRecord withoutWhatIsSwept(
      PlacementRecord record, PlacementRecord before, List<Standing> standings) {
    boolean swept =
        record.newestNumber() == before.newestNumber()
            && standings.stream()
                .allMatch(
                    standing ->
                        standing.assignment().revision() == record.newestNumber()
                            && standing.report().filter(Report::swept).isPresent());
    return swept
        ? orders
            .content(record, record.newestNumber())
            .map(newest -> record.with(newest.footprint()))
            .orElse(record)
        : record;
  }

  private void publish(List<Standing> standings, Optional<Snapshot> hub) {
    orders.publish(standings, hub, around.isUnchanged(context.object()));
  }

  /** Returns the digests of the revisions that are in use. */
  private Set<String> repairRevisions(PlacementRecord record) {
    Set<Long> numbers = new HashSet<>(Set.of(record.newestNumber()));
    record.members().values().forEach(assignment -> numbers.add(assignment.revision()));
    Set<String> digests = new HashSet<>();
    for (Revision revision : record.revisions()) {
      if (numbers.contains(revision.number()) && digests.add(revision.digest())) {
        store
            .repair(revision)
            .ifPresent(
                damage -> context.warning("RevisionRepaired", damage + "; it is stored again"));
      }
    }
    return digests;
  }

  private void announce(
      Optional<PlacementRecord> stored,
      PlacementRecord before,
      PlacementRecord next,
      Schedule schedule) {
    if (stored.isEmpty() && placement.status().revision() > 0 && next.newest().isPresent()) {
      context.warning("RecordLost", "The stored record was missing, and is rebuilt from status");
    }
    if (!before.picks().members().equals(next.picks().members())) {
      context.event("Scheduled", schedule.condition().message());
    }
  }
}
