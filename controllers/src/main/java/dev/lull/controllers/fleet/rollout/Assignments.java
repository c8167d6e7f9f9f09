package dev.lull.controllers.fleet.rollout;

import static java.util.Objects.requireNonNull;

import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.Desired;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What each member is to hold, while one {@link Wave} works it out. */
final class Assignments {
  private final Inputs in;
  private final Map<String, Assignment> byMember = new HashMap<>();

  /**
   * Starts from what the members hold. It admits those whose namespace has arrived, and ends the
   * searches that have left nothing to remove.
   */
  Assignments(Inputs in, List<MemberState> states) {
    this.in = in;
    for (MemberState state : states) {
      Assignment held = state.assignment();
      if (isSearchOver(state)) {
        held = held.withUnknownWrite(null);
      }
      boolean admit = !held.admitted() && !held.isLeaving() && admits(state.name());
      byMember.put(state.name(), admit ? held.admit() : held);
    }
  }

  private static boolean isSearchOver(MemberState state) {
    return state.work().searches() && state.report().filter(MemberReport::swept).isPresent();
  }

  /** A ResourcePlacement may write to a member only once its namespace is placed there. */
  boolean admits(String member) {
    String namespace = in.placement().metadata().namespace();
    return namespace.isEmpty() || in.reports().hasPlaced(member, namespace);
  }

  /** A live view. */
  Map<String, Assignment> byMember() {
    return byMember;
  }

  Assignment of(String member) {
    return requireNonNull(byMember.get(member));
  }

  void put(String member, Assignment assignment) {
    byMember.put(member, assignment);
  }

  void assign(MemberState state, Desired desired) {
    boolean checked = state.problems().isPresent();
    put(state.name(), of(state.name()).next(desired, in.now(), checked));
  }

  /** A revision that changes nothing on a member is its revision at once, and costs no budget. */
  void renumber(String member, Target target) {
    Assignment held = of(member);
    if (held.revision() != target.number() && target.isHeld(member, held)) {
      put(member, held.with(target.desiredFor(member)));
    }
  }

  List<MemberState> outdated(List<MemberState> among, Target target) {
    return among.stream().filter(it -> !target.isHeld(it.name(), of(it.name()))).toList();
  }
}
