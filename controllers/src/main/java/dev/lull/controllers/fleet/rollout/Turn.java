package dev.lull.controllers.fleet.rollout;

import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.PlacementRecord;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/**
 * What a strategy allows the next wave.
 *
 * @param record with the revision that waves are to be given now
 * @param eligible the members that may be given it
 * @param order in which they go
 * @param concurrency the most that a stage updates together
 * @param releases whether the revision may count as stable once every member that answers has it
 * @param restores whether broken members may get it outside the budget
 * @param blocker why other members are not eligible
 */
record Turn(
    PlacementRecord record,
    Predicate<MemberState> eligible,
    Comparator<MemberState> order,
    OptionalInt concurrency,
    boolean releases,
    boolean restores,
    Moves moves,
    Optional<Blocker> blocker) {

  /** Which members may begin or cease to hold the placement. */
  enum Moves {
    /** A new member gets the stable revision at once. */
    FREE,
    /** A new member gets nothing until a wave reaches it. */
    ARRIVE_IN_TURN,
    /** The same, and members that the policy dropped stay until the waves are over. */
    ARRIVE_IN_TURN_AND_STAY,
    /** Only a member that is evicted, drained or failed over is replaced and cleared. */
    DEPARTURES_ONLY
  }

  /** One that is open to every member, in this order. */
  static Turn open(PlacementRecord record, Comparator<MemberState> order) {
    return new Turn(
        record, any -> true, order, OptionalInt.empty(), true, false, Moves.FREE, Optional.empty());
  }

  /** One in which no member is given anything new. */
  static Turn closed(PlacementRecord record, Blocker why) {
    return open(record, Comparator.comparing(MemberState::name)).closedBy(why);
  }

  /** The same, but no member is given anything new. */
  Turn closedBy(Blocker why) {
    boolean nothingToGive = moves == Moves.FREE && record.progress().stable() == 0;
    return new Turn(
        record,
        any -> false,
        order,
        concurrency,
        false,
        false,
        nothingToGive ? Moves.ARRIVE_IN_TURN : moves,
        Optional.of(why));
  }

  Turn with(PlacementRecord next) {
    return new Turn(next, eligible, order, concurrency, releases, restores, moves, blocker);
  }

  Turn with(Moves next) {
    return new Turn(record, eligible, order, concurrency, releases, restores, next, blocker);
  }
}
