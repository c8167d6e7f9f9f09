package dev.lull.controllers.fleet.history;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.api.PlacementStatus;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.WakeTime;
import dev.lull.controllers.fleet.rollout.UndoneContent;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.schedule.Scheduler;
import dev.lull.controllers.fleet.source.ChangeDetector;
import dev.lull.controllers.fleet.watch.Signal;
import dev.lull.model.RawObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the hub held for a placement at one moment, read as the agent reads it. A status alone
 * cannot show that the agent has seen an edit that was made a moment ago; this can. Not for several
 * threads.
 */
public final class AwaitedContent implements AutoCloseable {
  private final Signal signal = new Signal();
  private final Placement placement;
  private final StoredRevisions stored;
  private final ChangeDetector detector;
  private final Proposal awaited;

  /** What has become of the content. */
  public sealed interface State {}

  /**
   * The agent has made no revision of it yet.
   *
   * @param suspect whether it has the very flaw for which the status says that an edit is held
   */
  public record Unseen(boolean suspect) implements State {}

  /** A later edit has changed it. */
  public record Replaced() implements State {}

  /**
   * It is this revision.
   *
   * @param assigned whether the members are picked as they are labelled now, each is assigned what
   *     it makes for that member, and the status is about those assignments
   */
  public record Stored(long revision, boolean assigned) implements State {}

  /**
   * Reads the hub.
   *
   * @param secrets the cache of {@link StateSecrets#source}
   * @param onChange is called, on any thread, when the hub's content may have changed
   */
  public AwaitedContent(
      Cluster hub,
      FleetSettings settings,
      Cache<RawObject> secrets,
      Placement placement,
      Runnable onChange)
      throws InterruptedException {
    this.placement = placement;
    this.stored = new StoredRevisions(hub, secrets, settings.namespace(), placement);
    this.detector =
        new ChangeDetector(
            hub,
            settings,
            (key, cause, background) -> {
              signal.raise();
              onChange.run();
            },
            List.of());
    this.awaited = detector.await(placement, stored.record(Map.of()), stored::find, signal);
  }

  /** How it stands, given the placement and the members as they are now. */
  public State state(Placement now, Collection<MemberCluster> clusters) {
    Map<String, Member> members = new HashMap<>();
    clusters.stream()
        .filter(cluster -> cluster.metadata().deletionTimestamp() == null)
        .forEach(cluster -> members.put(cluster.metadata().name(), Member.of(cluster)));
    PlacementRecord record = stored.record(members);
    Content content = awaited.content();
    ApplyStrategy strategy = placement.spec().strategy().applyStrategy();
    Optional<Revision> revision = record.ofHub().filter(it -> it.has(content.digest(), strategy));
    if (revision.isPresent()) {
      boolean whole = awaited.usable() && awaited.hold().isEmpty();
      return new Stored(
          revision.get().number(),
          whole
              && isScheduled(now, record, members)
              && isReported(now.status(), record)
              && record.picks().members().stream()
                  .allMatch(name -> isAssigned(record.members().get(name), members.get(name))));
    }
    boolean changed =
        !now.spec().strategy().applyStrategy().equals(strategy)
            || detector
                .propose(now, record, stored::find, new WakeTime())
                .filter(it -> it.usable() && !it.content().equals(content))
                .isPresent();
    boolean suspect =
        awaited.hold().isPresent()
            || UndoneContent.hold(now, record, stored::find, content).isPresent()
            || (!awaited.problems().isEmpty()
                && awaited.problems().equals(now.status().selectorProblems()));
    return changed ? new Replaced() : new Unseen(suspect);
  }

  /** A member may have joined, or been relabelled, a moment ago. */
  private static boolean isScheduled(
      Placement now, PlacementRecord record, Map<String, Member> members) {
    List<Candidate> candidates =
        members.values().stream()
            .map(Member::candidate)
            .filter(it -> !record.distribution().departures().containsKey(it.name()))
            .toList();
    return record
        .picks()
        .members()
        .containsAll(
            Scheduler.schedule(now.spec().policy(), candidates, record.picks()).picks().members());
  }

  /** The record is stored before the status, which may still say Ready of the last assignments. */
  private static boolean isReported(PlacementStatus status, PlacementRecord record) {
    return status.totals().picked() == record.picks().members().size()
        && status.placementStatuses().stream()
            .allMatch(
                entry -> {
                  Assignment held = record.members().get(entry.clusterName());
                  return held == null || held.since().equals(entry.assignedAt());
                });
  }

  /** A member's labels may have been edited a moment ago too. */
  private boolean isAssigned(@Nullable Assignment held, @Nullable Member member) {
    return held != null
        && member != null
        && awaited
            .content()
            .renderFor(
                member.candidate().name(), member.candidate().labels(), held.desired().replicas())
            .digest()
            .equals(held.desired().digest());
  }

  @Override
  public void close() {
    detector.forget(placement.key());
  }
}
