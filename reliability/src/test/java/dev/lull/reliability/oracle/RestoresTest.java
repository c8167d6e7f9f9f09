package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.Story.APP;
import static dev.lull.reliability.oracle.Story.MARKED;
import static dev.lull.reliability.oracle.Story.PLACEMENT;
import static dev.lull.reliability.oracle.Story.PRICES;
import static dev.lull.reliability.oracle.World.HUB;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RestoresTest {
  private static final String DEARER = "data: {tea: '2'}";

  private final Story story =
      Story.everywhere()
          .put(HUB, PRICES, DEARER)
          .put("east", PRICES, MARKED, DEARER)
          .restore(hub -> hub.put(HUB, PRICES));

  private static List<String> check(Story story) {
    return Restores.check(story.history());
  }

  @Test
  void aLostEditIsNotUndoneUnasked() {
    assertThat(check(story.put("east", PRICES, MARKED)))
        .singleElement()
        .asString()
        .startsWith("ConfigMap shop/prices on east was newer than the restored hub");
  }

  @Test
  void norIsItsObjectDeleted() {
    assertThat(check(story.remove("east", PRICES, MARKED, DEARER))).hasSize(1);
  }

  @Test
  void aConfirmationAllowsIt() {
    story.put(HUB, PLACEMENT, "metadata: {annotations: {%s: x}}".formatted(World.CONFIRM));
    assertThat(check(story.put("east", PRICES, MARKED))).isEmpty();
  }

  @Test
  void whatTheRestoreKeptIsNotJudged() {
    assertThat(check(story.put("east", APP, MARKED, "spec: {replicas: 3}"))).isEmpty();
  }
}
