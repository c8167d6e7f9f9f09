package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.Story.PLACEMENT;
import static dev.lull.reliability.oracle.Story.PRICES;
import static dev.lull.reliability.oracle.Story.SHOP;
import static dev.lull.reliability.oracle.Story.signed;
import static dev.lull.reliability.oracle.World.HUB;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DeletionsTest {
  private static final String OWN = "{kind: Secret, metadata: {namespace: shop, name: own}}";
  private static final String TERMINATING = "metadata: {deletionTimestamp: now}";
  private static final String ONE_OF_ANY =
      "{spec: {policy: {numberOfClusters: 1}}, status: {decisions: [{clusterName: east, picked: true}]}}";

  private static List<String> check(Story story) {
    return Deletions.check(story.history());
  }

  @Test
  void aWantedObjectMustStayEvenIfItIsPutBack() {
    assertThat(check(Story.everywhere().remove("east", PRICES).put("east", PRICES)))
        .containsExactly(
            "ConfigMap shop/prices on east was deleted at 1, but it was wanted throughout");
  }

  @Test
  void anObjectThatWasUnwantedForAMomentMayGoLater() {
    assertThat(
            check(Story.everywhere().remove(HUB, PRICES).put(HUB, PRICES).remove("east", PRICES)))
        .isEmpty();
  }

  @Test
  void aLaterReasonIsNoExcuse() {
    assertThat(check(Story.everywhere().remove("east", PRICES).remove(HUB, PRICES))).hasSize(1);
  }

  @Test
  void aMembersOwnObjectMustSurviveACascade() {
    Story story =
        Story.everywhere()
            .put("east", OWN, signed(Hand.CREATED))
            .remove(HUB, PLACEMENT)
            .put("east", SHOP, TERMINATING)
            .remove("east", OWN, signed(Hand.CREATED));
    assertThat(check(story))
        .containsExactly("Secret shop/own on east was deleted at 4, but Lull did not create it");
  }

  @Test
  void theDriversCascadeIsNotTheAgentsAndReachesOneMember() {
    Story story =
        Story.everywhere()
            .put("east", SHOP, signed(Hand.DELETED), TERMINATING)
            .remove("east", PRICES);
    assertThat(check(story)).isEmpty();
    assertThat(check(story.remove("west", PRICES))).hasSize(1);
  }

  @Test
  void aDeletionIsJudgedOnceAndTheDriversNever() {
    Story story =
        Story.everywhere()
            .remove(HUB, PLACEMENT)
            .put("east", SHOP, TERMINATING)
            .remove("east", SHOP, TERMINATING)
            .remove("west", PRICES, signed(Hand.DELETED));
    assertThat(Deletions.judged(story.history())).isEqualTo(1);
  }

  @Test
  void anAbandonedPlacementDeletesNothing() {
    String abandons = "spec: {strategy: {deleteStrategy: {propagationPolicy: Abandon}}}";
    assertThat(
            check(
                new Story(abandons, World.MEMBERS)
                    .remove(HUB, PLACEMENT, abandons)
                    .remove("east", PRICES)))
        .hasSize(1);
  }

  @Test
  void aMemberThatLeavesKeepsItsObjects() {
    assertThat(check(Story.everywhere().remove(HUB, Story.member("east")).remove("east", PRICES)))
        .hasSize(1);
  }

  @Test
  void aPickEndsOnlyWhenTheNumberFalls() {
    String two = "spec: {policy: {numberOfClusters: 2}}";
    Story raised = new Story(ONE_OF_ANY, List.of("east")).put(HUB, PLACEMENT, two);
    assertThat(check(raised.remove("east", PRICES))).hasSize(1);
    Story lowered =
        new Story(ONE_OF_ANY, List.of("east"))
            .put(HUB, PLACEMENT, two)
            .put(HUB, PLACEMENT, ONE_OF_ANY);
    assertThat(check(lowered.remove("east", PRICES))).isEmpty();
  }
}
