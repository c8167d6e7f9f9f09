package dev.lull.controllers.fleet.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.lull.controllers.fleet.api.ApplyStrategy.Comparison;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.model.Kind;
import dev.lull.testkit.Admin;
import dev.lull.testkit.Reply;
import dev.lull.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

/**
 * The table of built-in kinds, against the validation and defaulting of the oldest and newest
 * server.
 */
@Tag("long")
class KindsOnServerTest {
  /** A cluster's own controllers and nodes write these, and nobody ships them. */
  private static final Set<String> NOT_SHIPPED =
      Set.of(
          "ControllerRevision",
          "CertificateSigningRequest",
          "CSINode",
          "IPAddress",
          "ResourceSlice",
          "VolumeAttachment");

  private static final String DRY_RUN = "&dryRun=All";

  private static TestCluster recent;
  private static TestCluster old;

  @BeforeAll
  static void start() {
    List<TestCluster> clusters =
        TestCluster.startAll(
            List.of(TestCluster.named("recent"), TestCluster.named("old").version("1.25.3")));
    recent = clusters.get(0);
    old = clusters.get(1);
  }

  @AfterAll
  static void stop() {
    recent.close();
    old.close();
  }

  static List<KindSample> samples() {
    return KindSample.all();
  }

  @Test
  void everyKindThatCanBePlacedHasASample() {
    List<String> sampled = samples().stream().map(it -> ObjectId.of(it.manifest()).kind()).toList();
    Exclusions exclusions = Exclusions.defaults("lull-system");

    assertThat(
            recent
                .kubectl("api-resources", "--verbs=watch", "--no-headers")
                .lines()
                .map(line -> List.of(line.strip().split("\\s+")))
                .map(words -> Kind.of(words.get(words.size() - 3), words.get(words.size() - 1)))
                .filter(
                    kind ->
                        !kind.group().endsWith("example.com") && exclusions.ofKind(kind).isEmpty())
                .map(Kind::name))
        .hasSizeGreaterThan(40)
        .allMatch(name -> sampled.contains(name) || NOT_SHIPPED.contains(name));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aKindArrivesExactlyAndChangesAsTheTableSays(KindSample sample) {
    ObjectNode onHub = sample.manifest();
    ObjectNode fromHub = Normalization.of(Cleaning.clean(accepted(create(recent.admin(), onHub))));
    assertSoftly(
        softly -> {
          for (TestCluster member : sample.isRecent() ? List.of(recent) : List.of(recent, old)) {
            check(softly, member, sample, fromHub);
          }
        });
  }

  private static void check(
      SoftAssertions softly, TestCluster member, KindSample sample, ObjectNode fromHub) {
    Admin admin = member.admin();
    ObjectNode copy = accepted(apply(admin, fromHub, DRY_RUN));
    softly
        .assertThat(
            Differences.between(fromHub, copy, Comparison.PartialComparison, List.of()).first())
        .as("from the hub, on %s", member.name())
        .isEmpty();

    ObjectNode typed = Normalization.of(sample.manifest());
    accepted(apply(admin, typed, ""));
    if (Kinds.builtInName(typed).equals("CustomResourceDefinition")) {
      member.kubectl("wait", "--for=condition=Established", "crd/" + ObjectId.of(typed).name());
    }
    ObjectNode live = accepted(apply(admin, typed, ""));
    softly
        .assertThat(
            Differences.between(typed, live, Comparison.PartialComparison, List.of()).first())
        .as("as typed, on %s", member.name())
        .isEmpty();

    for (KindSample.Change change : sample.changes()) {
      takeConflictingFields(admin, change.wanted());
      Reply reply = apply(admin, change.wanted(), DRY_RUN);
      accepted(apply(admin, typed, ""));
      List<String> refused =
          reply
              .json()
              .at("/details/causes")
              .valueStream()
              .map(it -> it.path("field").asString(""))
              .toList();
      String outcome =
          reply.code() == 200
              ? KindSample.UPDATE
              : Replacement.after(refused, change.wanted(), live)
                  .map(Enum::name)
                  .orElse(KindSample.INVALID);
      softly
          .assertThat(outcome)
          .as("%s on %s: %s %s", change.patch(), member.name(), reply.code(), refused)
          .isEqualTo(change.outcome());
      // A valid object fails only because its name is taken.
      softly
          .assertThat(create(admin, change.wanted()).code() == 409)
          .as("whether %s can be created on %s", change.patch(), member.name())
          .isEqualTo(!change.outcome().equals(KindSample.INVALID));
    }
  }

  private static Reply create(Admin admin, ObjectNode object) {
    String collection = admin.path(object).replaceFirst("/[^/]*$", "");
    return admin.request(
        "POST",
        collection + "?dryRun=All",
        Map.of("Content-Type", "application/json"),
        object.toString());
  }

  private static void takeConflictingFields(Admin admin, ObjectNode wanted) {
    String path = admin.path(wanted);
    FieldTakeover.rewrite(
            wanted, admin.get(path), FieldTakeover.Extent.CONFLICTS, /* force= */ true)
        .ifPresent(
            entries -> admin.patch(path, "{\"metadata\": {\"managedFields\": " + entries + "}}"));
  }

  private static Reply apply(Admin admin, ObjectNode normalized, String query) {
    return admin.request(
        "PATCH",
        admin.path(normalized) + "?force=true&fieldManager=lull" + query,
        Map.of("Content-Type", "application/apply-patch+yaml"),
        Normalization.forApply(normalized).toString());
  }

  private static ObjectNode accepted(Reply reply) {
    assertThat(reply.code()).as(reply.body()).isLessThan(300);
    return reply.json();
  }
}
