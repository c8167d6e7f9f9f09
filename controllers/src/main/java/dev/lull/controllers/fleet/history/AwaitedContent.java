package dev.lull.controllers.fleet.history;

import dev.lull.Cache;
import dev.lull.Cluster;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.MemberCluster;
import dev.lull.controllers.fleet.api.Placement;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.model.WakeTime;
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

  /** The agent has made no revision of it yet. */
  public record Unseen() implements State {}

  /** A later edit has changed it. */
  public record Replaced() implements State {}

  /**
   * It is this revision.
   *
   * @param assigned whether every picked member is assigned what it makes for that member now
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
    clusters.forEach(cluster -> members.put(cluster.metadata().name(), Member.of(cluster)));
    PlacementRecord record = stored.record(members);
    Content content = awaited.content();
    ApplyStrategy strategy = placement.spec().strategy().applyStrategy();
    Optional<Revision> revision = record.ofHub().filter(it -> it.has(content.digest(), strategy));
    if (revision.isPresent()) {
      boolean whole = awaited.usable() && awaited.hold().isEmpty();
      return new Stored(
          revision.get().number(),
          whole
              && record.picks().members().stream()
                  .allMatch(name -> isAssigned(record.members().get(name), members.get(name))));
    }
    boolean changed =
        !now.spec().strategy().applyStrategy().equals(strategy)
            || detector
                .propose(now, record, stored::find, new WakeTime())
                .filter(it -> it.usable() && !it.content().equals(content))
                .isPresent();
    return changed ? new Replaced() : new Unseen();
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
