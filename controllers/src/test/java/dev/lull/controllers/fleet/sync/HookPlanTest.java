package dev.lull.controllers.fleet.sync;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static dev.lull.controllers.fleet.sync.SyncPlannerTest.ASSIGNED;
import static dev.lull.controllers.fleet.sync.SyncPlannerTest.OWNER;
import static dev.lull.controllers.fleet.sync.SyncPlannerTest.work;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.kinds.Availability;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** The order of a chart's objects, and which of its hooks run. */
class HookPlanTest {
  private static final Owner KEYED = OWNER.with("key");

  private static ObjectNode hook(String identity, String events, String weight) {
    return object(
        identity,
        "metadata: {annotations: {helm.sh/hook: '%s', helm.sh/hook-weight: '%s'}}"
            .formatted(events, weight));
  }

  private static Work chart(String password) {
    return work(
        "",
        "",
        object("v1 Namespace shop"),
        object("v1 Secret shop/main", "data: {password: %s}".formatted(password)),
        hook("v1 ServiceAccount shop/runner", "pre-install, post-upgrade", ""),
        hook("batch/v1 Job shop/a-migrate", "pre-install,pre-upgrade", "10"),
        hook("batch/v1 Job shop/backup", "pre-upgrade", "2"),
        hook("batch/v1 Job shop/check", "pre-install", "-1"),
        hook("batch/v1 Job shop/seed", "post-install", ""),
        hook("batch/v1 Job shop/notify", "post-upgrade", ""),
        hook("batch/v1 Job shop/farewell", "pre-delete", ""),
        hook("v1 ConfigMap shop/probe", "test", ""));
  }

  /** The objects as an install leaves them on a member. */
  private static Stream<ObjectNode> installed(Work work) {
    HookPlan plan = new HookPlan(KEYED, work, Stream.empty());
    return plan.order().stream()
        .filter(item -> plan.skipReason(item).isEmpty())
        .map(
            item ->
                new DesiredObject(KEYED, item, work, false, plan.runMark(item), ASSIGNED)
                    .creation());
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', shop check runner a-migrate main seed",
    "new, '', shop check runner a-migrate main seed",
    "old, '', shop backup a-migrate main runner notify",
    "'', pending check, shop check",
    "'', failed a-migrate, shop check runner a-migrate",
    "'', refused runner, shop check runner",
    "'', refused main, shop check runner a-migrate main",
    "'', pending main, shop check runner a-migrate main seed",
    "old, pending backup, shop backup"
  })
  void objectsAreWrittenInOrderAsFarAsTheHooksHaveGot(String held, String trouble, String written) {
    HookPlan plan =
        new HookPlan(KEYED, chart("new"), held.isEmpty() ? Stream.empty() : installed(chart(held)));
    HookPlan.Gate gate = plan.newGate();
    List<String> names = new ArrayList<>();
    for (Item item : plan.order()) {
      if (plan.skipReason(item).isEmpty() && gate.before(item).isEmpty()) {
        names.add(item.id().name());
        gate.after(
            item,
            Optional.of(
                trouble.endsWith(" " + item.id().name()) ? state(trouble) : ObjectState.HEALTHY));
      }
    }

    assertThat(String.join(" ", names)).isEqualTo(written);
    assertThat(gate.holdsPruning()).isEqualTo(!names.contains("main"));
  }

  @ParameterizedTest
  @CsvSource({
    "annotations: {meta.helm.sh/release-name: shop}, backup a-migrate notify",
    "labels: {app.kubernetes.io/managed-by: Helm}, check a-migrate seed"
  })
  void adoptingWhatHelmInstalledIsAnUpgradeAndStaysOne(String metadata, String jobs) {
    Work work = chart("new");
    ObjectNode live = object("v1 Secret shop/main", "metadata: {" + metadata + "}");
    HookPlan before = new HookPlan(KEYED, work, Stream.of(live));
    Item main = work.wanted().find(ObjectId.of(live)).orElseThrow();
    ObjectNode adopted =
        new DesiredObject(KEYED, main, work, false, before.runMark(main), ASSIGNED).update(live);

    for (HookPlan plan : List.of(before, new HookPlan(KEYED, work, Stream.of(adopted)))) {
      assertThat(
              plan.order().stream()
                  .filter(item -> HookPlan.runs(item) && plan.skipReason(item).isEmpty()))
          .map(item -> item.id().name())
          .containsExactly(jobs.split(" ", -1));
    }
  }

  private static ObjectState state(String trouble) {
    return trouble.startsWith("refused")
        ? ObjectState.failed("Forbidden", "")
        : ObjectState.applied(
            new Availability(
                trouble.startsWith("failed")
                    ? Availability.State.FAILED
                    : Availability.State.PENDING,
                ""));
  }

  @Test
  void aJobRunsAgainForOtherContentButNotBecauseTheKeyWasLost() {
    assertThat(HookPlan.isSameRun(runMark("key", "old"), runMark("key", "old"))).isTrue();
    assertThat(HookPlan.isSameRun(runMark("key", "old"), runMark("key", "new"))).isFalse();
    assertThat(HookPlan.isSameRun(runMark("key", "old"), runMark("other", "old"))).isTrue();
  }

  @Test
  void withoutTheKeyARunMarkSaysNothingOfASecret() {
    assertThat(runMark("", "old")).isEqualTo(runMark("", "new"));
    assertThat(runMark("key", "old")).isNotEqualTo(runMark("other", "old"));
  }

  private static String runMark(String key, String password) {
    HookPlan plan = new HookPlan(OWNER.with(key), chart(password), Stream.empty());
    return plan.runMark(plan.order().stream().filter(HookPlan::runs).findFirst().orElseThrow());
  }
}
