package dev.lull.controllers.fleet.schedule;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.Strategy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The next step of a rollout. Store it, carry it out, and ask again whenever a member's state
 * changes, or at {@code lookAgain}.
 *
 * <p>A member whose state is unknown does not count as ready and is not changed. So an outage or a
 * restart can pause a rollout, but can neither advance nor undo it.
 *
 * @param add members that begin to hold the placement, at the newest revision
 * @param update holders that are assigned the newest revision
 * @param remove holders whose removal begins
 * @param heldBack members that need one of those three, and must wait
 * @param lookAgain when time alone may allow another step
 */
public record Rollout(
    Set<String> add,
    Set<String> update,
    Set<String> remove,
    Set<String> heldBack,
    Optional<Instant> lookAgain) {

  /** Whether the step changes any member. */
  public boolean moves() {
    return !(add.isEmpty() && update.isEmpty() && remove.isEmpty());
  }

  /**
   * Decides the step.
   *
   * @param target see {@link Schedule}
   * @param holders without members whose MemberCluster is gone
   */
  public static Rollout next(
      Strategy.RollingUpdate budget,
      Set<String> picks,
      int target,
      long newestRevision,
      Collection<Holder> holders,
      Instant now) {
    Set<String> add = new TreeSet<>();
    Set<String> change = new TreeSet<>();
    Set<String> heldBack = new TreeSet<>();
    Set<String> newcomers = new TreeSet<>(picks);
    List<Holder> readyButDue = new ArrayList<>();
    List<Instant> waits = new ArrayList<>();
    List<String> doubtful = new ArrayList<>();
    int readyAndCurrent = 0;
    boolean mayBeAFix =
        !worksNowhere(
            holders.stream()
                .filter(each -> each.revision() == newestRevision && picks.contains(each.member()))
                .toList());

    for (Holder holder : holders) {
      String member = holder.member();
      newcomers.remove(member);
      if (holder.state() == Holder.State.LEAVING) {
        if (picks.contains(member)) {
          add.add(member);
        }
      } else if (!picks.contains(member) || holder.revision() != newestRevision) {
        switch (holder.state()) {
          // Not without a limit, or a bad revision would creep to each member that is unready for a
          // moment.
          case NOT_READY -> (mayBeAFix || !picks.contains(member) ? change : doubtful).add(member);
          case UNREADABLE -> (picks.contains(member) ? doubtful : heldBack).add(member);
          case UNKNOWN -> heldBack.add(member);
          default -> readyButDue.add(holder);
        }
      } else if (onProbation(holder, budget, now)) {
        waits.add(probationEnd(holder, budget));
      } else if (isReady(holder)) {
        readyAndCurrent++;
      }
    }

    // Those on probation go first: they are the least proven, and a fix is most likely for them.
    readyButDue.sort(
        Comparator.<Holder, Boolean>comparing(holder -> !onProbation(holder, budget, now))
            .thenComparing(holder -> picks.contains(holder.member()))
            .thenComparing(Comparator.comparingLong(Holder::revision).reversed())
            .thenComparing(Holder::member));
    long floor = (long) target - Math.max(1, budget.maxUnavailable().of(target));
    long spare = readyAndCurrent + readyButDue.size() - floor;
    // These may be serving, or soon be, so they are changed only if the others keep the floor
    // without them.
    (spare >= 0 ? change : heldBack).addAll(doubtful);
    for (Holder holder : readyButDue) {
      (spare-- > 0 ? change : heldBack).add(holder.member());
    }
    long room = (long) target + budget.maxSurge().of(target) - holders.size();
    for (String member : newcomers) {
      (room-- > 0 ? add : heldBack).add(member);
    }

    return new Rollout(
        add,
        Sets.intersection(change, picks).immutableCopy(),
        Sets.difference(change, picks).immutableCopy(),
        heldBack,
        heldBack.isEmpty() ? Optional.empty() : waits.stream().min(Comparator.naturalOrder()));
  }

  /** Whether a revision has failed to become ready on some member, and is ready on none. */
  private static boolean worksNowhere(List<Holder> trying) {
    return trying.stream().noneMatch(Rollout::isReady)
        && trying.stream()
            .map(Holder::state)
            .anyMatch(state -> state == Holder.State.NOT_READY || state == Holder.State.UNREADABLE);
  }

  private static boolean isReady(Holder holder) {
    return holder.state() == Holder.State.READY || holder.state() == Holder.State.PRESUMED_READY;
  }

  private static boolean onProbation(Holder holder, Strategy.RollingUpdate budget, Instant now) {
    return holder.state() == Holder.State.PRESUMED_READY
        && now.isBefore(probationEnd(holder, budget));
  }

  private static Instant probationEnd(Holder holder, Strategy.RollingUpdate budget) {
    return holder.since().plusSeconds(budget.unavailablePeriodSeconds());
  }
}
