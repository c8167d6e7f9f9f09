package dev.lull.controllers.fleet.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.config.FleetSettings;
import dev.lull.controllers.fleet.model.Chunk;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.sync.OtherPlacements;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class MemberWorkTest {
  private static final Key SHOP = Key.of("shop", "web");

  private static MemberWork of(Work work) {
    return new MemberWork(
        MemberWork.Header.of("east", "cluster", "hub", FleetSettings.defaults("hub-system")),
        Map.of(
            SHOP,
            Order.of(SHOP, work, "key"),
            Key.of("all"),
            Order.of(Key.of("all"), work, "other")),
        Map.of(SHOP, List.of(new Answer(Samples.OLD, Key.of("all"), false))));
  }

  @Test
  void workArrivesAsItWasSent() {
    Work work = Samples.work("one");

    MemberWork read =
        MemberWork.parse(Chunk.parse(new Chunk(of(work).items()).lines()).items(), Map.of());

    assertThat(read).isEqualTo(of(work));
    Work arrived = read.orders().get(SHOP).work();
    assertThat(arrived).isEqualTo(work);
    assertThat(arrived.wanted().objects()).isEqualTo(work.wanted().objects());
    assertThat(arrived.wanted().autoscaled()).containsExactly(Samples.WEB);
    assertThat(arrived.released().contains(new ObjectId("batch", "v2", "Job", "shop", "old")))
        .as("at any version")
        .isTrue();
    assertThat(
            read.header()
                .settings("edge")
                .exclusions()
                .denial(ObjectId.of(Samples.CONFIG.type(), "edge", "a")))
        .isPresent();
  }

  @Test
  void anOrderThatLacksAnObjectIsRefusedSinceTheMemberWouldDeleteIt() {
    List<Item> items =
        of(Samples.work("one")).items().stream()
            .filter(item -> !item.id().equals(Samples.WEB))
            .toList();

    assertThatThrownBy(() -> MemberWork.parse(items, Map.of()))
        .isInstanceOf(NullPointerException.class);
  }

  @Test
  void aTokenChangesWithTheWorkAndWithNothingElse() {
    String token = Terms.of(Samples.work("one")).token();

    assertThat(Terms.of(Terms.of(Samples.work("one")).toWork(List.of())).token()).isEqualTo(token);
    assertThat(Terms.of(Samples.work("two")).token()).isNotEqualTo(token);
    assertThat(Terms.of(Samples.work("one").asDryRun()).token()).isNotEqualTo(token);
  }

  @Test
  void theHubAnswersForACrdAsItWouldForThePushedObject() {
    Footprint others =
        Footprint.of(List.of(new ObjectId("example.com", "v1", "Widget", "shop", "a")));
    OtherPlacements hub =
        OtherPlacements.of(
            (member, container) -> others.dependsOn(container),
            (member, id) -> new OtherPlacements.Claim.None());
    Function<String, Boolean> needed =
        kind ->
            Answer.to(
                    Question.about(
                        Json.object(
                            """
                            {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
                             "metadata": {"name": "things.example.com"}, "spec": {"names": {"kind": "%s"}}}"""
                                .formatted(kind))),
                    "east",
                    hub)
                .orElseThrow()
                .needed();

    assertThat(needed.apply("Widget")).isTrue();
    assertThat(needed.apply("Gadget")).isFalse();
    assertThat(Answer.to(new Question(Samples.WEB, ""), "east", OtherPlacements.UNKNOWN)).isEmpty();
  }
}
