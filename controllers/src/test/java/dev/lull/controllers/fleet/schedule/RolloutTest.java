package dev.lull.controllers.fleet.schedule;

import static dev.lull.controllers.fleet.api.Manifests.read;
import static dev.lull.controllers.fleet.schedule.Holder.State.LEAVING;
import static dev.lull.controllers.fleet.schedule.Holder.State.NOT_READY;
import static dev.lull.controllers.fleet.schedule.Holder.State.PRESUMED_READY;
import static dev.lull.controllers.fleet.schedule.Holder.State.READY;
import static dev.lull.controllers.fleet.schedule.Holder.State.UNKNOWN;
import static dev.lull.controllers.fleet.schedule.Holder.State.UNREADABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.lull.controllers.fleet.api.CountOrPercent;
import dev.lull.controllers.fleet.api.Strategy.RollingUpdate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final RollingUpdate DEFAULTS = budget("");
  private static final Set<String> ABC = Set.of("a", "b", "c");

  private static RollingUpdate budget(String fields) {
    return read(RollingUpdate.class, "{" + fields + "}");
  }

  private static Holder holder(String member, long revision, Holder.State state) {
    return new Holder(member, revision, START, state);
  }

  private static Rollout toRevision(long newest, Holder... holders) {
    return Rollout.next(DEFAULTS, ABC, 3, newest, List.of(holders), START);
  }

  @Test
  void aFirstPlacementGoesToAllAtOnce() {
    assertThat(Rollout.next(budget("maxSurge: 0"), ABC, 3, 1, List.of(), START).add())
        .isEqualTo(ABC);
  }

  @ParameterizedTest
  @CsvSource({"25%, 3", "1%, 1", "0%, 1", "0, 1", "4, 4", "100%, 10", "99, 10"})
  void percentagesRoundUpAndAtLeastOneMayBeUnavailable(String maxUnavailable, int wave) {
    Set<String> picks = names(10);
    List<Holder> holders = picks.stream().map(name -> holder(name, 1, READY)).toList();

    Rollout step =
        Rollout.next(budget("maxUnavailable: " + maxUnavailable), picks, 10, 2, holders, START);

    assertThat(step.update()).hasSize(wave);
    assertThat(step.heldBack()).hasSize(10 - wave);
  }

  @Test
  void aBadRevisionStopsAndItsFixGoesOutsideTheBudget() {
    Holder[] stuck = {holder("a", 2, NOT_READY), holder("b", 1, READY), holder("c", 1, READY)};

    assertThat(toRevision(2, stuck).moves()).isFalse();
    assertThat(toRevision(3, stuck).update()).containsExactly("a");
  }

  @Test
  void aBadRevisionDoesNotCreepToAMemberThatIsUnreadyForAMoment() {
    Holder blip = holder("b", 1, NOT_READY);
    List<Holder> allUnready = List.of(holder("a", 2, NOT_READY), blip, holder("c", 2, NOT_READY));

    assertThat(Rollout.next(budget("maxUnavailable: 100%"), ABC, 3, 2, allUnready, START).update())
        .containsExactly("b");
    assertThat(toRevision(2, holder("a", 2, NOT_READY), blip, holder("c", 1, READY)).moves())
        .isFalse();
    assertThat(toRevision(2, holder("a", 2, READY), blip, holder("c", 1, READY)).update())
        .containsExactly("b");
    assertThat(toRevision(3, holder("a", 2, NOT_READY), blip, holder("c", 1, READY)).update())
        .containsExactly("a", "b");
  }

  @Test
  void aMemberThatItsRevisionMadeUnreadableGetsTheFixIfTheOthersKeepTheFloor() {
    Holder broken = holder("a", 2, UNREADABLE);

    assertThat(toRevision(3, broken, holder("b", 1, READY), holder("c", 1, READY)).update())
        .containsExactly("a");
    assertThat(toRevision(3, broken, holder("b", 1, UNREADABLE), holder("c", 1, READY)).moves())
        .isFalse();
  }

  @Test
  void unknownMembersNeitherAdvanceNorUndoARollout() {
    Rollout restarted =
        toRevision(
            2,
            holder("a", 2, UNKNOWN),
            holder("b", 1, UNKNOWN),
            holder("c", 1, READY),
            holder("d", 1, UNKNOWN));

    assertThat(restarted.moves()).isFalse();
    assertThat(restarted.heldBack()).containsExactly("b", "c", "d");
  }

  @Test
  void waitsOutThePeriodWhereAvailabilityCannotBeSeen() {
    List<Holder> holders =
        List.of(holder("a", 2, PRESUMED_READY), holder("b", 1, READY), holder("c", 1, READY));

    Rollout early = Rollout.next(DEFAULTS, ABC, 3, 2, holders, START.plusSeconds(59));

    assertThat(early.moves()).isFalse();
    assertThat(early.lookAgain()).contains(START.plusSeconds(60));
    assertThat(Rollout.next(DEFAULTS, ABC, 3, 2, holders, START.plusSeconds(60)).update())
        .containsExactly("b");
  }

  @Test
  void anEditDuringThatPeriodStaysWithinTheBudget() {
    Holder waiting = holder("c", 1, PRESUMED_READY);

    assertThat(toRevision(2, holder("a", 1, READY), holder("b", 1, READY), waiting).update())
        .containsExactly("c");
    assertThat(
            toRevision(2, holder("a", 1, PRESUMED_READY), holder("b", 1, PRESUMED_READY), waiting)
                .update())
        .hasSize(1);
  }

  @Test
  void aLeavingMemberFillsTheSurgeUntilItIsClearOrPickedAgain() {
    RollingUpdate noSurge = budget("maxSurge: 0");
    List<Holder> leaving = List.of(holder("a", 1, LEAVING));

    assertThat(Rollout.next(noSurge, Set.of("b"), 1, 1, leaving, START).moves()).isFalse();
    assertThat(Rollout.next(noSurge, Set.of("a"), 1, 1, leaving, START).add()).containsExactly("a");
  }

  @Test
  void randomHistoriesKeepTheBudgetAndFinish() {
    for (int seed = 0; seed < 400; seed++) {
      History history = new History(new Random(seed));
      for (int event = 0; event < 40; event++) {
        history.disturb();
        history.step();
      }
      for (int wave = 0; wave < 40; wave++) {
        history.heal();
        history.step();
      }
      assertThat(history.holders.keySet()).as("seed %s", seed).isEqualTo(history.picks);
      assertThat(history.holders.values()).allMatch(holder -> holder.revision() == history.newest);
    }
  }

  private static Set<String> names(int count) {
    return IntStream.range(0, count).mapToObj(index -> "m" + index).collect(Collectors.toSet());
  }

  /** A fleet that follows every step, and checks each against the budget. */
  private static final class History {
    private final Random random;
    private final int unavailable;
    private final int surge;
    private final RollingUpdate budget;
    private final Map<String, Holder> holders = new TreeMap<>();
    private final Set<String> picks = new TreeSet<>();
    private long newest = 1;
    private Instant now = START;

    History(Random random) {
      this.random = random;
      unavailable = random.nextInt(4);
      surge = random.nextInt(3);
      budget =
          new RollingUpdate(
              new CountOrPercent(unavailable, false), new CountOrPercent(surge, false), 60);
    }

    void disturb() {
      now = now.plusSeconds(random.nextInt(40));
      newest += random.nextInt(5) == 0 ? 1 : 0;
      if (random.nextInt(6) == 0) {
        picks.clear();
        names(12).stream().filter(name -> random.nextBoolean()).forEach(picks::add);
      }
      holders.values().removeIf(holder -> holder.state() == LEAVING && random.nextBoolean());
      List<Holder.State> states =
          List.of(READY, READY, READY, PRESUMED_READY, NOT_READY, UNREADABLE, UNKNOWN);
      holders.replaceAll(
          (name, holder) ->
              holder.state() == LEAVING
                  ? holder
                  : in(holder, states.get(random.nextInt(states.size()))));
    }

    void heal() {
      now = now.plusSeconds(60);
      holders.values().removeIf(holder -> holder.state() == LEAVING);
      holders.replaceAll((name, holder) -> in(holder, PRESUMED_READY));
    }

    void step() {
      List<Holder> before = new ArrayList<>(holders.values());
      Rollout step = next(before);
      Collections.shuffle(before, random);
      assertThat(next(before)).isEqualTo(step);
      long readyBefore = ready();

      Sets.union(step.add(), step.update())
          .forEach(name -> holders.put(name, new Holder(name, newest, now, NOT_READY)));
      step.remove().forEach(name -> holders.put(name, in(holders.get(name), LEAVING)));

      assertThat(ready())
          .isGreaterThanOrEqualTo(Math.min(readyBefore, picks.size() - Math.max(1, unavailable)));
      if (before.stream()
          .anyMatch(held -> held.state() == UNREADABLE && !holders.containsValue(held))) {
        assertThat(ready()).isGreaterThanOrEqualTo(picks.size() - Math.max(1, unavailable));
      }
      assertThat(holders.size()).isLessThanOrEqualTo(Math.max(before.size(), picks.size() + surge));
      assertThat(before.stream().filter(holder -> holder.state() == UNKNOWN))
          .allMatch(holders::containsValue);
      assertThat(next(holders.values()).moves()).isFalse();
    }

    private Rollout next(Collection<Holder> from) {
      return Rollout.next(budget, picks, picks.size(), newest, from, now);
    }

    private long ready() {
      return holders.values().stream()
          .filter(holder -> holder.state() == READY || holder.state() == PRESUMED_READY)
          .count();
    }

    private static Holder in(Holder holder, Holder.State state) {
      return new Holder(holder.member(), holder.revision(), holder.since(), state);
    }
  }
}
