package dev.lull.controllers.fleet.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Rendering;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.sync.PlannedChange;
import dev.lull.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class AssignedChangesTest {
  private static final Item SAME = item("ConfigMap", "same", "a");
  private static final Item CLAIM = item("PersistentVolumeClaim", "claim", "a");

  @Test
  void whatDiffersFromTheAssignmentIsCreatedUpdatedOrDeleted() {
    Rendering before = of(SAME, item("ConfigMap", "edited", "a"), item("ConfigMap", "old", "a"));
    Rendering after = of(SAME, item("ConfigMap", "edited", "b"), item("ConfigMap", "new", "a"));

    List<PlannedChange> changes = AssignedChanges.between(before, work(after, "{}", Set.of()));

    assertThat(shown(changes)).containsExactly("Update edited", "Create new", "Delete old");
    assertThat(changes.get(0).differences())
        .extracting(Difference::path)
        .containsExactly("/data/text");
  }

  @Test
  void whatALimitedMemberMayNotWriteIsRefused() {
    Work next = work(of(SAME, item("ResourceQuota", "quota", "a")), "{}", Set.of());
    List<PlannedChange> changes = AssignedChanges.between(of(item("ConfigMap", "old", "a")), next);

    assertThat(AssignedChanges.within(Set.of(), changes)).isEqualTo(changes);
    assertThat(shown(AssignedChanges.within(Set.of("shop"), changes)))
        .containsExactlyInAnyOrder("Create same", "Refuse quota", "Delete old");
    assertThat(shown(AssignedChanges.within(Set.of("blog"), changes)))
        .containsExactlyInAnyOrder("Refuse same", "Refuse quota");
  }

  @Test
  void aSecretsValuesAreNotShown() {
    Work next = work(of(item("Secret", "key", "bmV3")), "{}", Set.of());

    List<PlannedChange> changes = AssignedChanges.between(of(item("Secret", "key", "b2xk")), next);

    assertThat(shown(changes)).containsExactly("Update key");
    assertThat(changes.toString()).doesNotContain("bmV3", "b2xk");
  }

  @Test
  void whatTheMemberWouldKeepIsReleased() {
    Rendering before = of(SAME, CLAIM);
    String cascade = "{\"deleteStrategy\": {\"cascade\": true}}";

    assertThat(shown(AssignedChanges.between(before, work(of(), "{}", Set.of(SAME.id())))))
        .containsExactlyInAnyOrder("Release same", "Release claim");
    assertThat(shown(AssignedChanges.between(before, work(of(), cascade, Set.of()))))
        .containsExactlyInAnyOrder("Delete same", "Delete claim");
  }

  @Test
  void aPlacementThatOnlyReportsChangesNothing() {
    Work next = work(of(SAME), "{\"applyStrategy\": {\"type\": \"ReportDiff\"}}", Set.of());

    assertThat(AssignedChanges.between(of(CLAIM), next)).isEmpty();
  }

  private static List<String> shown(List<PlannedChange> changes) {
    return changes.stream().map(each -> each.action() + " " + each.object().name()).toList();
  }

  private static Item item(String kind, String name, String text) {
    ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", kind);
    object.putObject("metadata").put("namespace", "shop").put("name", name);
    object.putObject("data").put("text", text);
    return Item.of(object);
  }

  private static Rendering of(Item... items) {
    return new Content(List.of(items)).renderFor("edge", Map.of());
  }

  private static Work work(Rendering wanted, String strategyJson, Set<ObjectId> released) {
    Strategy strategy = Json.MAPPER.readValue(strategyJson, Strategy.class);
    return new Work(
        Work.Goal.PLACE,
        Optional.of(wanted),
        strategy.applyStrategy(),
        Instant.EPOCH,
        History.ALL,
        Optional.empty(),
        /* searches= */ false,
        released,
        strategy.deleteStrategy(),
        /* bundleOnly= */ false,
        Duration.ZERO,
        /* suspended= */ false,
        /* admitted= */ true,
        /* inherited= */ false,
        Optional.empty());
  }
}
