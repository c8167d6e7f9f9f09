package dev.lull.controllers.fleet.sync;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ApplyStrategy;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.Strategy;
import dev.lull.controllers.fleet.kinds.Exclusions;
import dev.lull.controllers.fleet.model.Content;
import dev.lull.controllers.fleet.model.History;
import dev.lull.controllers.fleet.model.Item;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.override.Overrides;
import dev.lull.model.Json;
import dev.lull.model.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The step for each pairing of a wanted and a live object, on a fake clock. */
class SyncPlannerTest {
  static final Instant ASSIGNED = Instant.parse("2030-01-01T00:00:00Z");
  static final Owner OWNER = new Owner("hub", Key.of("shop"));
  private static final String CONFIG =
      "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: a}, data: {v: %s}}";
  private static final String WIDGET =
      "{apiVersion: a.example/v1, kind: Widget, metadata: {namespace: shop, name: a}, spec: {v: %s}}";
  private static final String READY = "{conditions: [{type: Ready, status: 'True'}]}";

  private static ObjectNode yaml(String text) {
    return YAMLMapper.shared().readValue(text, ObjectNode.class);
  }

  /** Work whose fields are the defaults, but for those that are named. */
  static Work work(String strategy, String flags, ObjectNode... wanted) {
    Content content = Content.of(Stream.of(wanted).map(Item::of).toList(), Overrides.NONE);
    Work.Goal goal =
        Stream.of(Work.Goal.values())
            .filter(it -> flags.contains(it.name()))
            .findAny()
            .orElse(Work.Goal.PLACE);
    return new Work(
        goal,
        Optional.of(content.renderFor("east", Map.of())).filter(any -> goal == Work.Goal.PLACE),
        Json.MAPPER.treeToValue(yaml("{" + strategy + "}"), ApplyStrategy.class),
        ASSIGNED,
        History.before(ASSIGNED.minusSeconds(60)),
        Optional.of(Set.of()),
        false,
        flags.contains("released") ? Set.of(ObjectId.of(yaml(CONFIG.formatted("x")))) : Set.of(),
        new Strategy.DeleteStrategy(
            null, flags.contains("cascade"), flags.contains("deleteAdopted")),
        flags.contains("bundle"),
        Duration.ofSeconds(60),
        false,
        true,
        flags.contains("inherited"),
        Optional.empty());
  }

  private static SyncPlanner planner(Owner owner, Work work, int second) {
    return new SyncPlanner(
        owner, work, Exclusions.defaults("lull-system"), ASSIGNED.plusSeconds(second));
  }

  private static DesiredObject desired(Owner owner, Work work, ObjectNode object, int second) {
    return planner(owner, work, second)
        .desired(Item.of(object), false, "", ASSIGNED.plusSeconds(second));
  }

  /** The object as this party would have left it on the member. */
  private static ObjectNode live(String party, ObjectNode object) {
    Work work = work("", "", object);
    return switch (party) {
      case "us" -> desired(OWNER, work, object, 0).creation();
      case "adopted" -> desired(OWNER, work, object, 0).update(object);
      case "sibling" -> desired(new Owner("hub", Key.of("other")), work, object, 0).creation();
      case "other hub" -> desired(new Owner("other", Key.of("shop")), work, object, 0).creation();
      default -> object;
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                       | us        | hub | false | NONE   | ''
      ''                       | us        | old | false | UPDATE | Outdated
      ''                       | nobody    | hub | false | ADOPT  | Unmarked
      ''                       | nobody    | old | false | NONE   | NotTakenOver
      whenToTakeOver: Always   | nobody    | old | false | ADOPT  | Unmarked
      whenToTakeOver: Never    | nobody    | hub | false | NONE   | NotTakenOver
      whenToTakeOver: Always   | sibling   | hub | false | NONE   | OwnedByAnother
      whenToTakeOver: Never    | sibling   | old | true  | UPDATE | OwnedByAnother
      ''                       | other hub | hub | true  | NONE   | OwnedByAnother
      type: ReportDiff         | us        | old | false | NONE   | Differs
      type: ReportDiff         | nobody    | hub | false | NONE   | ''
      """)
  void aWantedObject(
      String strategy,
      String party,
      String value,
      boolean offered,
      Step.Action action,
      String reason) {
    ObjectNode wanted = yaml(CONFIG.formatted("hub"));
    Work work = work(strategy, "", wanted);

    Step step =
        planner(OWNER, work, 0)
            .forWanted(
                desired(OWNER, work, wanted, 0),
                live(party, yaml(CONFIG.formatted(value))),
                offered,
                any -> true);

    assertThat(step.action()).isEqualTo(action);
    assertThat(step.state().reason()).isEqualTo(reason);
  }

  @ParameterizedTest
  @CsvSource({"'', REPAIR", "whenToApply: IfNotDrifted, NONE"})
  void anObjectThatWasChangedOnTheMember(String strategy, Step.Action action) {
    ObjectNode wanted = yaml(CONFIG.formatted("hub"));
    Work work = work(strategy, "", wanted);
    ObjectNode live = live("us", wanted);
    live.withObject("/data").put("v", "changed");

    Step step =
        planner(OWNER, work, 0)
            .forWanted(desired(OWNER, work, wanted, 0), live, false, any -> false);

    assertThat(step.action()).isEqualTo(action);
    assertThat(step.state().reason()).isEqualTo("Drifted");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      batch/v1 Job             | spec.template | ''                     | us      | ''        | REPLACE
      batch/v1 Job             | spec.template | ''                     | adopted | ''        | REPLACE
      batch/v1 Job             | spec.template | whenToReplace: Never   | us      | ''        | NONE
      batch/v1 Job             | spec.template | whenToTakeOver: Always | nobody  | ''        | NONE
      batch/v1 Job             | spec.template | ''                     | us      | inherited | NONE
      apps/v1 StatefulSet      | spec          | ''                     | us      | ''        | REPLACE_ALONE
      v1 PersistentVolumeClaim | spec          | ''                     | us      | cascade   | NONE
      v1 PersistentVolumeClaim | spec          | whenToReplace: Always  | us      | ''        | REPLACE
      """)
  void anUpdateThatIsRefusedForAnImmutableField(
      String kind, String field, String strategy, String party, String flags, Step.Action action) {
    ObjectNode wanted = object(kind + " shop/a", "spec: {v: new}");
    ObjectNode live = live(party, object(kind + " shop/a", "spec: {v: old}"));
    Work work = work(strategy, flags, wanted);
    SyncPlanner planner = planner(OWNER, work, 0);
    DesiredObject desired = desired(OWNER, work, wanted, 0);

    Step step =
        planner
            .afterRefusal(
                planner.forWanted(desired, live, false, any -> true), desired, live, List.of(field))
            .orElseThrow();

    assertThat(step.action()).isEqualTo(action);
    assertThat(step.state().reason())
        .isEqualTo(action == Step.Action.NONE ? "Immutable" : "Outdated");
  }

  private static ObjectNode secret(String pin) {
    return object("v1 Secret shop/a", "data: {pin: %s}".formatted(pin));
  }

  private static ObjectNode marked(String key, ObjectNode object) {
    return desired(OWNER.with(key), work("", "", object), object, 0).creation();
  }

  @Test
  void withoutTheKeyASecretsMarksSayNothingOfItsValues() {
    assertThat(marked("", secret("YQ==")).get("metadata"))
        .isEqualTo(marked("", secret("Yg==")).get("metadata"));
    assertThat(marked("key", secret("YQ==")).get("metadata"))
        .isNotEqualTo(marked("other", secret("YQ==")).get("metadata"))
        .asString()
        .doesNotContain(Item.of(secret("YQ==")).digest());
  }

  /** The first release marked a Secret with its plain digest. */
  @ParameterizedTest
  @CsvSource({
    "key, YQ==, NONE, ''",
    "key, Yg==, UPDATE, Outdated",
    "lost, YQ==, UPDATE, ''",
    "lost, Yg==, UPDATE, Outdated",
    "plain, YQ==, UPDATE, ''",
    "plain, Yg==, UPDATE, Outdated"
  })
  void aSecretThatIsMarkedAnotherWayGetsOnlyNewMarks(
      String markedWith, String pin, Step.Action action, String reason) {
    ObjectNode live = marked(markedWith, secret(pin));
    if (markedWith.equals("plain")) {
      live.withObject("/metadata/annotations")
          .put("fleet.lull.dev/content", Item.of(secret(pin)).digest());
    }
    Owner owner = OWNER.with("key");
    Work work = work("", "inherited", secret("YQ=="));

    Step step =
        planner(owner, work, 0)
            .forWanted(desired(owner, work, secret("YQ=="), 0), live, false, any -> true);

    assertThat(step.action()).isEqualTo(action);
    assertThat(step.state().reason()).isEqualTo(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "Namespace, bundle, same, ''",
    "Namespace, bundle, other, OwnedByAnother",
    "Namespace, '', same, OwnedByAnother",
    "ConfigMap, bundle, same, OwnedByAnother"
  })
  void bundlesShareANamespaceThatHasWhatEachSets(
      String kind, String flags, String label, String reason) {
    String manifest = "{apiVersion: v1, kind: %s, metadata: {name: shop, labels: {a: %s}}}";
    ObjectNode wanted = yaml(manifest.formatted(kind, label));
    Work work = work("", flags, wanted);

    Step step =
        planner(OWNER, work, 0)
            .forWanted(
                desired(OWNER, work, wanted, 0),
                live("sibling", yaml(manifest.formatted(kind, "same"))),
                false,
                any -> false);

    assertThat(step.action()).isEqualTo(Step.Action.NONE);
    assertThat(step.state().reason()).isEqualTo(reason);
    assertThat(step.state().foreign()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "default, '', '', ADOPT",
    "default, 'automountServiceAccountToken: true', '', NONE",
    "default, '', 'whenToTakeOver: Never', NONE",
    "other, '', '', NONE"
  })
  void theAccountThatKubernetesMadeIsAdoptedUntilSomeoneHasSetItUp(
      String name, String settings, String strategy, Step.Action action) {
    String manifest =
        "{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: shop, name: %s}, %s}";
    ObjectNode wanted = yaml(manifest.formatted(name, "automountServiceAccountToken: false"));
    Work work = work(strategy, "bundle", wanted);

    Step step =
        planner(OWNER, work, 0)
            .forWanted(
                desired(OWNER, work, wanted, 0),
                yaml(manifest.formatted(name, settings)),
                false,
                any -> false);

    assertThat(step.action()).isEqualTo(action);
  }

  @Test
  void anObjectThatIsHandedOverIsStillKnownAsCreated() {
    ObjectNode wanted = yaml(CONFIG.formatted("hub"));

    ObjectNode taken =
        desired(OWNER, work("", "", wanted), wanted, 0).update(live("sibling", wanted));

    assertThat(Marks.on(taken)).get().matches(marks -> OWNER.owns(marks) && marks.created());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ConfigMap | us      | PLACE          | none    | DELETE
      ConfigMap | us      | REMOVE         | none    | DELETE
      ConfigMap | adopted | REMOVE         | none    | RELEASE
      ConfigMap | adopted | deleteAdopted  | none    | DELETE
      Namespace | adopted | REMOVE cascade deleteAdopted | none | RELEASE
      kept      | us      | REMOVE         | none    | RELEASE
      ConfigMap | sibling | REMOVE         | none    | NONE
      ConfigMap | nobody  | REMOVE         | none    | NONE
      ConfigMap | us      | ABANDON        | by      | RELEASE
      ConfigMap | us      | OBSERVE        | none    | WAIT
      ConfigMap | us      | released       | none    | RELEASE
      ConfigMap | us      | PLACE          | by      | WAIT
      ConfigMap | us      | REMOVE         | unknown | WAIT
      Namespace | us      | REMOVE         | none    | RELEASE
      Namespace | us      | REMOVE cascade | none    | DELETE
      Namespace | us      | REMOVE cascade | depends | RELEASE
      Namespace | us      | REMOVE cascade | staying | WAIT
      Namespace | us      | REMOVE cascade | blind   | WAIT
      Namespace | us      | REMOVE bundle  | none    | DELETE_IF_HARMLESS
      Namespace | us      | PLACE bundle   | none    | DELETE_IF_HARMLESS
      Namespace | us      | REMOVE bundle cascade | none | DELETE
      Namespace | us      | REMOVE bundle  | depends | RELEASE
      Namespace | us      | REMOVE bundle  | staying | WAIT
      Namespace | us      | ABANDON bundle | none    | RELEASE
      Namespace | adopted | REMOVE bundle deleteAdopted | none | RELEASE
      CRD       | us      | REMOVE         | none    | RELEASE
      CRD       | us      | REMOVE bundle  | none    | DELETE_IF_HARMLESS
      CRD       | adopted | REMOVE bundle deleteAdopted | none | RELEASE
      claim     | us      | REMOVE bundle  | none    | RELEASE
      Widget    | us      | PLACE          | none    | DELETE_IF_HARMLESS
      Widget    | us      | REMOVE cascade | none    | DELETE
      """)
  void anUnwantedObject(
      String kind, String party, String flags, String others, Step.Action action) {
    ObjectNode object =
        yaml(
            switch (kind) {
              case "Namespace" -> "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}";
              case "CRD" ->
                  "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.a.example}}";
              case "claim" ->
                  "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: a}}";
              case "Widget" -> WIDGET.formatted("x");
              default -> CONFIG.formatted("x");
            });
    if (kind.equals("kept")) {
      object.withObject("/metadata/annotations").put("helm.sh/resource-policy", "keep");
    }
    OtherPlacements.Claim claim =
        switch (others) {
          case "by" -> new OtherPlacements.Claim.By(Key.of("other"));
          case "unknown" -> new OtherPlacements.Claim.Unknown();
          default -> new OtherPlacements.Claim.None();
        };
    List<ObjectId> staying =
        others.equals("staying") ? List.of(ObjectId.of(yaml(CONFIG.formatted("x")))) : List.of();

    Step step =
        planner(OWNER, work("", flags), 0)
            .forUnwanted(
                live(party, object),
                Optional.of(staying).filter(any -> !others.equals("blind")),
                () -> claim,
                any -> others.equals("depends"));

    assertThat(step.action()).isEqualTo(action);
  }

  @ParameterizedTest
  @CsvSource({
    "old, -90, false",
    "old, 0, false",
    "old, -30, true",
    "old, 30, true",
    "hub, 30, false"
  })
  void anObjectThatAnUnknownAssignmentWroteIsNotChanged(String value, int stamp, boolean held) {
    ObjectNode live = live("us", yaml(CONFIG.formatted(value)));
    Instant time = ASSIGNED.plusSeconds(stamp);
    live.withObject("/metadata/annotations")
        .put("fleet.lull.dev/assigned", "" + time.toEpochMilli());

    Optional<MemberReport.Obstacle> obstacle =
        planner(OWNER, work("", "", yaml(CONFIG.formatted("hub"))), 0).obstacle(Stream.of(live));

    assertThat(obstacle)
        .isEqualTo(held ? Optional.of(new MemberReport.UnknownContent(time)) : Optional.empty());
  }

  /** The Widget is written 100 s after its assignment, and its period is 60 s. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      READY | READY                                                    | 2 | 159 | false | true
      READY | READY                                                    | 2 | 160 | true  | false
      READY | READY                                                    | 1 | 101 | true  | false
      READY | {conditions: [{type: Ready, status: 'True'}], size: 2}   | 2 | 101 | true  | false
      READY | {conditions: [{type: Ready, status: 'False'}]}           | 2 | 999 | false | false
      {}    | {}                                                       | 2 | 159 | true  | true
      {}    | {}                                                       | 2 | 160 | true  | false
      {}    | {observedGeneration: 2, conditions: [{type: Ready, status: 'True'}]} | 2 | 101 | true | false
      """)
  void aStatusThatNamesNoGenerationIsTrustedOnceItMovesOrItsPeriodEnds(
      String before,
      String after,
      int generation,
      int second,
      boolean available,
      boolean unsettled) {
    ObjectNode wanted = yaml(WIDGET.formatted("new"));
    Work work = work("", "", wanted);
    ObjectNode old =
        live("us", yaml(WIDGET.formatted("old")))
            .set("status", yaml(before.replace("READY", READY)));
    old.withObject("/metadata").put("generation", 1);
    ObjectNode written =
        desired(OWNER, work, wanted, 100)
            .update(old)
            .set("status", yaml(after.replace("READY", READY)));
    written.withObject("/metadata").put("generation", generation);

    ObjectState state = planner(OWNER, work, second).working(written);

    assertThat(state.availability().available()).isEqualTo(available);
    assertThat(state.unsettledUntil())
        .isEqualTo(Optional.of(ASSIGNED.plusSeconds(160)).filter(any -> unsettled));
  }
}
