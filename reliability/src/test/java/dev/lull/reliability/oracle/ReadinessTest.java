package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.Story.APP;
import static dev.lull.reliability.oracle.Story.MARKED;
import static dev.lull.reliability.oracle.Story.PLACEMENT;
import static dev.lull.reliability.oracle.Story.PRICES;
import static dev.lull.reliability.oracle.Story.READY;
import static dev.lull.reliability.oracle.Story.SHOP;
import static dev.lull.reliability.oracle.World.HUB;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** In {@link Story#READY}, east and west are picked. */
class ReadinessTest {
  private static final String DEARER = "data: {tea: '2'}";
  private static final String UPDATED = "metadata: {generation: 2}";
  private static final String OBSERVED = "status: {observedGeneration: 2}";

  private final Story story = Story.everywhere();

  private static List<String> check(Story story) {
    return Readiness.check(story.history());
  }

  private Story halfRolledOut() {
    return story.put(HUB, PRICES, DEARER).put("east", PRICES, MARKED, DEARER);
  }

  @Test
  void readyIsTrueOnceEveryPickedMemberHasTheEdit() {
    halfRolledOut().put("west", PRICES, MARKED, DEARER).put(HUB, PLACEMENT, READY);
    assertThat(check(story)).isEmpty();
    assertThat(Readiness.judged(story.history())).isOne();
  }

  @Test
  void itIsFalseInMidRolloutHoweverSoonThatEnds() {
    halfRolledOut().put(HUB, PLACEMENT, READY).put("west", PRICES, MARKED, DEARER);
    assertThat(check(story))
        .singleElement()
        .asString()
        .endsWith("at 3, but the members hold no one version of ConfigMap shop/prices on hub");
  }

  @Test
  void aChangeThatMayHaveComeFirstCounts() {
    halfRolledOut().put(HUB, PLACEMENT, READY).perhapsAfter(1).put("west", PRICES, MARKED, DEARER);
    assertThat(check(story)).isEmpty();
  }

  @Test
  void theAgentMayNotHaveSeenAnEditYet() {
    assertThat(check(story.put(HUB, PRICES, DEARER).put(HUB, PLACEMENT, READY))).isEmpty();
  }

  @Test
  void butItMayNotGoBackBeforeAnEarlierReady() {
    halfRolledOut().put("west", PRICES, MARKED, DEARER).put(HUB, PLACEMENT, READY);
    story.put("east", PRICES, MARKED).put("west", PRICES, MARKED);
    assertThat(check(story.put(HUB, PLACEMENT, READY, "status: {revision: 3}"))).hasSize(1);
  }

  @Test
  void aNewObjectOnOneMemberMustBeOnAll() {
    String other = "metadata: {name: other}";
    story.put(HUB, PRICES, other).put("east", PRICES, MARKED, other).put(HUB, PLACEMENT, READY);
    assertThat(check(story)).singleElement().asString().contains("shop/other");
  }

  @Test
  void oldPodsDoNotMakeADeploymentAvailable() {
    story.put("west", APP, MARKED, UPDATED, OBSERVED, "status: {replicas: 3, updatedReplicas: 1}");
    assertThat(check(story.put(HUB, PLACEMENT, READY)))
        .singleElement()
        .asString()
        .endsWith("Deployment shop/app on west was not available");
  }

  @Test
  void onlyWhatTheDriverTouchedIsExcused() {
    story.remove("west", PRICES, Story.signed(Hand.DELETED)).put(HUB, PLACEMENT, READY);
    assertThat(check(story)).isEmpty();
    story.remove("west", APP).put(HUB, PLACEMENT, READY, "status: {revision: 2}");
    assertThat(check(story)).hasSize(1);
  }

  @Test
  void aStatusThatTheAgentDidNotWriteIsNotJudged() {
    story.put(HUB, PLACEMENT, READY);
    halfRolledOut().put(HUB, PLACEMENT, READY, "metadata: {labels: {by: user}}");
    story.restore(hub -> hub.put(HUB, PLACEMENT, READY, "status: {revision: 1}"));
    assertThat(check(story)).isEmpty();
  }

  @Test
  void aBundleAllowsNoLag() {
    String dearer = Story.bundle(SHOP, APP, PRICES.replace("'1'", "'2'"));
    assertThat(check(Story.bundled().put(HUB, Story.bundle(SHOP, APP, PRICES), READY))).isEmpty();
    assertThat(check(Story.bundled().put(HUB, dearer, READY))).hasSize(1);
  }
}
