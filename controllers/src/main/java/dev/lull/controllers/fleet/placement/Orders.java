package dev.lull.controllers.fleet.placement;

import com.google.common.base.Strings;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.delivery.Dispatch;
import dev.lull.controllers.fleet.delivery.Order;
import dev.lull.controllers.fleet.delivery.Work;
import dev.lull.controllers.fleet.hub.Snapshot;
import dev.lull.controllers.fleet.schedule.Candidate;
import dev.lull.controllers.fleet.store.Content;
import dev.lull.controllers.fleet.store.DamagedStateException;
import dev.lull.controllers.fleet.store.PlacementRecord;
import dev.lull.controllers.fleet.store.PlacementRecord.Assignment;
import dev.lull.controllers.fleet.store.PlacementRecord.Revision;
import dev.lull.controllers.fleet.store.Store;
import dev.lull.model.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out, from one record, what each member is to do, and how it stands with that. */
final class Orders {
  private final Key key;
  private final Store store;
  private final Dispatch dispatch;
  private final Map<String, Candidate> members;
  private final PlacementSpec spec;
  private final Work.Goal goal;
  private final Map<Long, Optional<Content>> contents = new HashMap<>();
  private final Map<Long, String> damage = new TreeMap<>();

  /**
   * Serves one reconcile.
   *
   * @param goal of the members that are not leaving
   */
  Orders(
      Key key,
      Store store,
      Dispatch dispatch,
      Map<String, Candidate> members,
      PlacementSpec spec,
      Work.Goal goal) {
    this.key = key;
    this.store = store;
    this.dispatch = dispatch;
    this.members = members;
    this.spec = spec;
    this.goal = goal;
  }

  /** A member whose MemberCluster is gone has none: its objects stay where they are. */
  List<Standing> standings(PlacementRecord record) {
    List<Standing> standings = new ArrayList<>();
    record
        .members()
        .forEach(
            (name, assignment) -> {
              Candidate member = members.get(name);
              if (member != null) {
                Work work = work(record, member, assignment);
                standings.add(
                    new Standing(
                        name, assignment, work, member.ready(), dispatch.report(key, name, work)));
              }
            });
    return standings;
  }

  private Work work(PlacementRecord record, Candidate member, Assignment assignment) {
    Work.Goal own = goal == Work.Goal.PLACE && assignment.leaving() ? Work.Goal.REMOVE : goal;
    return new Work(
        own,
        own == Work.Goal.PLACE ? content(record, assignment.revision()) : Optional.empty(),
        member.labels(),
        record.footprint().kinds(),
        spec.strategy(),
        spec.suspend(),
        assignment.admitted());
  }

  /** What a revision holds, unless it cannot be read. */
  Optional<Content> content(PlacementRecord record, long number) {
    return contents.computeIfAbsent(
        number,
        absent -> {
          try {
            Optional<Revision> revision = record.revision(number);
            return revision.isEmpty() ? Optional.empty() : Optional.of(store.load(revision.get()));
          } catch (DamagedStateException e) {
            damage.put(number, Strings.nullToEmpty(e.getMessage()));
            return Optional.empty();
          }
        });
  }

  /** Why one of the revisions that members are assigned could not be read. */
  Optional<String> damage(PlacementRecord record) {
    return record.members().values().stream()
        .flatMap(assignment -> Stream.ofNullable(damage.get(assignment.revision())))
        .findFirst();
  }

  /**
   * Hands the members their work. The record must have been stored.
   *
   * @param specIsCurrent whether the placement still is as it was read
   */
  void publish(List<Standing> standings, Optional<Snapshot> hub, BooleanSupplier specIsCurrent) {
    BooleanSupplier recordIsCurrent = store.recordVersion();
    dispatch.publish(
        key,
        new Order(
            standings.stream().collect(Collectors.toMap(Standing::member, Standing::work)),
            hub,
            () -> recordIsCurrent.getAsBoolean() && specIsCurrent.getAsBoolean(),
            store::othersDependOn));
  }
}
