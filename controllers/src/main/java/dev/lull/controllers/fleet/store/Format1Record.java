package dev.lull.controllers.fleet.store;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.PlacementSpec;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Baseline;
import dev.lull.controllers.fleet.model.Contents;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Member;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Progress;
import dev.lull.controllers.fleet.model.Revision;
import dev.lull.controllers.fleet.schedule.Picks;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record as format 1 stored it. It is migrated on reading, and replaced at the next write. */
record Format1Record(
    Picks picks,
    List<StoredRevision> revisions,
    Map<String, StoredAssignment> members,
    Footprint footprint,
    @Nullable String selectors) {

  Format1Record {
    requireNonNull(picks);
    requireNonNull(footprint);
    revisions = List.copyOf(revisions);
    members = Map.copyOf(members);
  }

  record StoredRevision(long number, String digest, List<String> chunks) {
    StoredRevision {
      requireNonNull(digest);
      chunks = List.copyOf(chunks);
    }
  }

  record StoredAssignment(long revision, Instant since, boolean leaving, boolean admitted) {
    StoredAssignment {
      requireNonNull(since);
    }

    /** It knows no stamp, so an object that differs after all is changed only in a wave. */
    Assignment migrate(Desired desired) {
      Assignment.Phase phase = leaving ? Assignment.Phase.LEAVING : Assignment.Phase.HOLDING;
      History history = leaving ? History.before(since) : History.none(false);
      return Assignment.of(desired, since, phase, admitted, history);
    }
  }

  /** Format 1 used the spec's apply strategy and the members' labels as they were at any moment. */
  PlacementRecord migrate(PlacementSpec spec, Map<String, Member> fleet, Contents contents) {
    ApplyStrategy strategy = spec.strategy().applyStrategy();
    PlacementRecord record = whereabouts();
    long stable =
        members.values().stream()
            .filter(held -> !held.leaving())
            .mapToLong(StoredAssignment::revision)
            .min()
            .orElse(revisions.isEmpty() ? 0 : revisions.get(revisions.size() - 1).number());
    for (StoredRevision old : revisions) {
      record =
          record.with(
              Revision.inherited(
                  old.number(), old.digest(), old.chunks(), strategy, old.number() == stable));
    }
    Map<String, Assignment> assignments = new HashMap<>();
    for (Map.Entry<String, StoredAssignment> entry : members.entrySet()) {
      String name = entry.getKey();
      long number = entry.getValue().revision();
      Member member = fleet.get(name);
      Map<String, String> labels = member == null ? Map.of() : member.candidate().labels();
      Desired desired =
          record
              .revision(number)
              .flatMap(contents::of)
              .map(content -> Desired.of(number, content, name, labels, Map.of()))
              .orElse(Desired.unknown(number));
      assignments.put(name, entry.getValue().migrate(desired));
    }
    return record
        .with(Assignment.withTrialsForThoseAhead(assignments))
        .with(new Progress(record.newestNumber(), stable, 0))
        .with(Baseline.of(Strings.nullToEmpty(selectors)));
  }

  /** Only which members it is on, and where there. */
  PlacementRecord whereabouts() {
    return PlacementRecord.EMPTY
        .with(picks)
        .with(Maps.transformValues(members, held -> held.migrate(Desired.unknown(held.revision()))))
        .with(footprint, Set.of());
  }
}
