package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Hold;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import dev.lull.controllers.fleet.model.Proposal;
import dev.lull.controllers.fleet.model.Trial;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Deals with members that hold objects which the record does not account for, as after a restore
 * from backup. Once that is confirmed, they count as holding an old revision, and waves replace it.
 * They are then searched in every kind, since a lost revision may have had any.
 */
final class UnknownContent {
  private UnknownContent() {}

  /**
   * What came of it.
   *
   * @param blocks whether no wave may start on the reports at hand
   */
  record Result(PlacementRecord record, boolean blocks, Optional<Hold> hold) {}

  static Result resolve(Inputs in, PlacementRecord given, List<MemberState> states) {
    List<MemberState> affected =
        states.stream().filter(state -> state.unknownStamp().isPresent()).toList();
    if (affected.isEmpty()) {
      return new Result(given, false, Optional.empty());
    }
    // Noted at once, since the placement may be deleted while it is held.
    Map<String, Assignment> members = new HashMap<>(given.members());
    affected.stream()
        .filter(state -> state.assignment().unknownWrite() == null)
        .filter(state -> !stamp(state).equals(History.UNSTAMPED))
        .forEach(
            state -> members.put(state.name(), state.assignment().withUnknownWrite(stamp(state))));
    PlacementRecord record = given.with(members);
    List<MemberState> unexpected = affected.stream().filter(UnknownContent::isUnexpected).toList();
    // The token is a time, so it also confirms the members that report later, and no later restore.
    Optional<Instant> latest =
        unexpected.stream().map(UnknownContent::stamp).max(Comparator.naturalOrder());
    if (latest.isPresent() && !confirms(in.placement().confirmation(), latest.get())) {
      List<String> names = Lists.transform(unexpected, MemberState::name);
      String token = String.valueOf(latest.get().toEpochMilli());
      return new Result(
          record, true, Optional.of(new Hold(Hold.Cause.UNKNOWN_CONTENT, names, token)));
    }
    if (in.proposal().flatMap(Proposal::unreadable).isPresent()) {
      // What the members hold may be just what the hub cannot show.
      return new Result(record, true, Optional.empty());
    }
    boolean midRollout = affected.stream().anyMatch(each -> !isFromEarlierStay(each));
    for (MemberState state : states) {
      Assignment held = requireNonNull(members.get(state.name()));
      if (state.unknownStamp().isPresent()) {
        Instant after = Comparators.max(in.now(), stamp(state).plusMillis(1));
        held = held.next(Desired.unknown(0), after, true).with(Assignment.Phase.HOLDING);
      } else if (midRollout && held.trial() == null && held.desired().isKnown()) {
        // The hub's content may be a bad revision that had stopped at this member.
        held = held.withTrial(Trial.unrecorded(held));
      }
      members.put(state.name(), held);
    }
    return new Result(record.with(members), true, Optional.empty());
  }

  private static Instant stamp(MemberState state) {
    return state.unknownStamp().orElseThrow();
  }

  private static boolean isUnexpected(MemberState state) {
    return !isFromEarlierStay(state) && !stamp(state).equals(History.UNSTAMPED);
  }

  private static boolean isFromEarlierStay(MemberState state) {
    return state.assignment().history().precedesJoining(stamp(state), state.assignment().since());
  }

  private static boolean confirms(String confirmation, Instant stamp) {
    Long confirmed = Longs.tryParse(confirmation);
    return confirmed != null && confirmed >= stamp.toEpochMilli();
  }
}
