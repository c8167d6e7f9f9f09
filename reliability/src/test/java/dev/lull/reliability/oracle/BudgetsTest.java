package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.Story.APP;
import static dev.lull.reliability.oracle.Story.MARKED;
import static dev.lull.reliability.oracle.Story.PLACEMENT;
import static dev.lull.reliability.oracle.World.HUB;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BudgetsTest {
  private static final String UPDATED = "metadata: {generation: 2}";
  private static final String AVAILABLE = "status: {observedGeneration: 2}";

  private static List<String> check(Story story) {
    return Budgets.check(story.history());
  }

  private static String only(String member) {
    return "spec: {policy: {clusterNames: [%s]}}".formatted(member);
  }

  @Test
  void oneAtATimeIsWithinBudget() {
    Story story = Story.everywhere();
    for (String member : World.MEMBERS) {
      story.put(member, APP, MARKED, UPDATED).put(member, APP, MARKED, UPDATED, AVAILABLE);
    }
    assertThat(check(story)).isEmpty();
  }

  @Test
  void twoAtOnceAreNotHoweverBriefly() {
    Story story =
        Story.everywhere()
            .put("east", APP, MARKED, UPDATED)
            .put("west", APP, MARKED, UPDATED)
            .put("east", APP, MARKED, UPDATED, AVAILABLE);
    assertThat(check(story))
        .singleElement()
        .asString()
        .endsWith("went past its budget at 2: 2 must be available, and only [north] were");
  }

  @Test
  void whatTheDriverTookDownIsNotCounted() {
    Story story =
        Story.everywhere()
            .put("east", APP, MARKED, UPDATED, Story.signed(Hand.EDITED))
            .put("west", APP, MARKED, UPDATED);
    assertThat(check(story)).isEmpty();
    assertThat(check(story.remove("north", APP))).hasSize(1);
  }

  @Test
  void aMoveMaySurgeByOne() {
    Story story =
        new Story(only("east"), List.of("east"))
            .put(HUB, PLACEMENT, only("west"))
            .put("west", APP, MARKED);
    assertThat(check(story)).isEmpty();
    assertThat(check(story.put(HUB, PLACEMENT, only("north")).put("north", APP, MARKED)))
        .singleElement()
        .asString()
        .endsWith("2 may hold it, and [east, north, west] did");
  }

  @Test
  void aChangeCountsAsJudgedOnlyAgainstABoundThatCouldFail() {
    Story rollout =
        Story.everywhere()
            .put(HUB, APP, UPDATED)
            .put("east", Story.PRICES, MARKED)
            .put("east", APP, MARKED, UPDATED)
            .remove(HUB, Story.member("east"))
            .remove(HUB, Story.member("west"))
            .put("north", APP, MARKED, UPDATED);
    assertThat(Budgets.judged(rollout.history())).isEqualTo(new Budgets.Judged(1, 0));
    Story move =
        new Story(only("east"), List.of("east"))
            .put(HUB, PLACEMENT, only("west"))
            .put("west", APP, MARKED)
            .remove(HUB, PLACEMENT)
            .remove("west", APP);
    assertThat(Budgets.judged(move.history())).isEqualTo(new Budgets.Judged(0, 1));
  }

  @Test
  void aBundleHasOneToo() {
    Story story = Story.bundled().put("east", APP, MARKED, UPDATED);
    assertThat(check(story)).isEmpty();
    assertThat(check(story.put("west", APP, MARKED, UPDATED))).hasSize(1);
  }

  @Test
  void aDeletedPlacementHasNoBudget() {
    assertThat(
            check(
                Story.everywhere().remove(HUB, PLACEMENT).remove("east", APP).remove("west", APP)))
        .isEmpty();
  }
}
