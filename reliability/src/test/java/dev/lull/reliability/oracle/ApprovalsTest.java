package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.Story.APP;
import static dev.lull.reliability.oracle.Story.MARKED;
import static dev.lull.reliability.oracle.World.HUB;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ApprovalsTest {
  private static final String IMAGE = "spec: {template: {spec: {containers: [{image: new}]}}}";
  private static final String APPROVED =
      "{kind: ClusterApprovalRequest, metadata: {name: a}, status: {conditions: [{type: Approved}]}}";

  private final Story story =
      new Story("spec: {strategy: {stagedUpdateStrategyName: canary}}", World.MEMBERS);

  private static List<String> check(Story story) {
    return Approvals.check(story.history());
  }

  @Test
  void theCanaryGoesFirstAndTheRestAfterAnApproval() {
    story.put(HUB, APP, IMAGE).put(Approvals.CANARY, APP, MARKED, IMAGE);
    assertThat(check(story.put(HUB, APPROVED).put("west", APP, MARKED, IMAGE))).isEmpty();
  }

  @Test
  void anEarlierApprovalDoesNotCount() {
    story.put(HUB, APPROVED).put(HUB, APP, IMAGE).put(HUB, APPROVED);
    assertThat(check(story.put("west", APP, MARKED, IMAGE)))
        .containsExactly("Deployment shop/app on west got new at 4, with no approval");
  }

  @Test
  void aPlacementWithoutStagesNeedsNone() {
    assertThat(check(Story.everywhere().put(HUB, APP, IMAGE).put("west", APP, MARKED, IMAGE)))
        .isEmpty();
  }
}
