package dev.lull.reliability.oracle;

import static dev.lull.reliability.oracle.Story.APP;
import static dev.lull.reliability.oracle.Story.MARKED;
import static dev.lull.reliability.oracle.Story.PLACEMENT;
import static dev.lull.reliability.oracle.Story.PRICES;
import static dev.lull.reliability.oracle.Story.SHOP;
import static dev.lull.reliability.oracle.Story.signed;
import static dev.lull.reliability.oracle.World.HUB;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HoldingsTest {
  private static final String EAST = "spec: {policy: {clusterNames: [east]}}";

  private final Story story = new Story(EAST, List.of("east"));

  private static List<String> check(Story story) {
    return Holdings.check(story.history());
  }

  @Test
  void aSettledFleetPasses() {
    assertThat(check(Story.everywhere())).isEmpty();
  }

  @Test
  void findsWhatIsMissingWrongOrOnTheWrongMember() {
    story.remove("east", APP).put(HUB, PRICES, "data: {tea: '2'}").put("west", PRICES, MARKED);
    assertThat(check(story))
        .hasSize(3)
        .contains(
            "Deployment shop/app on east is missing",
            "ConfigMap shop/prices on east is {'labels':{},'data':{'tea':'1'}}, not {'labels':{},'data':{'tea':'2'}}"
                .replace('\'', '"'),
            "ConfigMap shop/prices on west is left over, marked");
  }

  @Test
  void appliesOverrides() {
    String override =
        """
        kind: ResourceOverride
        metadata: {namespace: shop, name: local}
        spec:
          resourceSelectors: [{kind: ConfigMap, name: prices}]
          policy: {overrideRules: [{jsonPatchOverrides: [{path: /data/tea, value: "${MEMBER-CLUSTER-NAME}"}]}]}
        """;
    assertThat(check(story.put(HUB, override))).hasSize(1);
    assertThat(check(story.put("east", PRICES, MARKED, "data: {tea: east}"))).isEmpty();
  }

  @Test
  void onlyANamespaceOrTheMembersOwnObjectIsReleased() {
    story
        .remove(HUB, PLACEMENT)
        .put("east", SHOP)
        .put("east", APP, signed(Hand.CREATED))
        .put("east", PRICES);
    assertThat(check(story))
        .containsExactly("ConfigMap shop/prices on east is left over, released");
  }

  @Test
  void aMemberThatLeftKeepsWhatItHad() {
    assertThat(check(story.remove(HUB, PLACEMENT))).hasSize(3);
    assertThat(check(story.remove(HUB, Story.member("east")))).isEmpty();
  }

  @Test
  void aMembersOwnObjectIsRefusedOnlyIfItDiffers() {
    assertThat(check(story.put("east", PRICES, signed(Hand.CREATED), "data: {tea: '9'}")))
        .isEmpty();
    assertThat(check(story.put("east", PRICES, signed(Hand.CREATED))))
        .containsExactly("ConfigMap shop/prices on east is not marked");
  }

  @Test
  void aBundlesCopyMayHaveDefaultsButNoOtherValue() {
    Story bundled = Story.bundled().put("east", APP, MARKED, "spec: {revisionHistoryLimit: 10}");
    assertThat(check(bundled)).isEmpty();
    bundled.put("east", APP, MARKED, "spec: {replicas: 1}");
    assertThat(check(bundled.put("west", PRICES, MARKED, "data: {coffee: '1'}"))).hasSize(2);
  }

  @Test
  void aBundlesNamespaceStaysOnlyIfItHoldsSomething() {
    Story bundled = Story.bundled().remove(HUB, PLACEMENT);
    World.MEMBERS.forEach(it -> bundled.remove(it, APP).remove(it, PRICES).remove(it, SHOP));
    assertThat(check(bundled.put("east", SHOP)))
        .containsExactly("Namespace shop on east is left over, released");
    assertThat(check(bundled.put("east", PRICES, signed(Hand.CREATED)))).isEmpty();
  }

  @Test
  void statusMustSayReady() {
    story.put(HUB, PLACEMENT, EAST, "spec: {strategy: {applyStrategy: {whenToTakeOver: Always}}}");
    assertThat(check(story)).singleElement().asString().contains("is not Ready");
  }
}
