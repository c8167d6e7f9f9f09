package dev.lull.controllers.fleet.kinds;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.lull.controllers.fleet.api.ObjectId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

/** The rules of each built-in kind, against the table that real servers confirm. */
class KindsTest {
  static List<KindSample> samples() {
    return KindSample.all();
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aKindHasItsStepAndAvailabilityAndItsReplacementsAreForeseen(KindSample sample) {
    ObjectNode live = Normalization.of(sample.manifest());
    assertThat(Normalization.of(live)).isEqualTo(live);
    if (Kinds.builtInName(live).equals("Service")) {
      live.withObject("/spec").putIfAbsent("clusterIP", live.stringNode("127.1.0.9"));
    }

    assertThat(Exclusions.defaults("lull-system").ofObject(live)).isEmpty();
    assertThat(ApplyOrder.removalStep(live))
        .hasToString(sample.entry().path("step").asString("WORKLOADS"));
    assertThat(Availability.of(live).state())
        .hasToString(sample.entry().path("fresh").asString("AVAILABLE"));
    for (KindSample.Change change : sample.changes()) {
      if (!change.outcome().equals(KindSample.INVALID)) {
        List<String> refused = Replacement.foreseenRefusals(change.wanted(), live);
        assertThat(
                Replacement.after(refused, change.wanted(), live)
                    .map(Enum::name)
                    .orElse(KindSample.UPDATE))
            .as("%s", change.patch())
            .isEqualTo(change.outcome());
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps/v1 Deployment    | ''              | spec.selector               | PLAIN
          apps/v1 Deployment    | ''              | spec.selector spec.selector | ''
          apps/v1 Deployment    | ''              | spec.selector spec.replicas | ''
          apps/v1 Deployment    | ''              | ''                          | ''
          v1 Secret             | ''              | data                        | ''
          v1 Secret             | immutable: true | data                        | PLAIN
          v1 Service            | ''              | spec.loadBalancerClass      | ''
          v1 Service            | spec: {clusterIP: None} | spec.clusterIPs[0]  | ''
          apps/v1 StatefulSet   | ''              | spec.volumeClaimTemplates   | KEEPING_DEPENDENTS
          example.com/v1 Job    | ''              | spec.template               | ''
          """)
  void nothingIsDeletedForAnObjectThatTheMemberWouldRefuseToo(
      String kind, String fields, String refused, String outcome) {
    ObjectNode object = object(kind + " a", fields);
    assertThat(
            Replacement.after(
                    Splitter.on(' ').omitEmptyStrings().splitToList(refused), object, object)
                .map(Enum::name)
                .orElse(""))
        .isEqualTo(outcome);
  }

  @Test
  void aServiceThatIsNoLongerHeadlessIsReplacedThoughTheMemberWouldNotObject() {
    ObjectNode live = object("v1 Service a", "spec: {clusterIP: None}");
    ObjectNode wanted = object("v1 Service a", "spec: {}");
    assertThat(Replacement.after(Replacement.silentRefusals(wanted, live, Set.of()), wanted, live))
        .contains(Replacement.PLAIN);
    assertThat(Replacement.silentRefusals(wanted, live, Set.of("/spec/clusterIP"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "example.com/v1 Widget, OPERANDS, true",
    "v1 Service, FINALIZED, true",
    "v1 Secret, FINALIZED, true",
    "rbac.authorization.k8s.io/v1 RoleBinding, CONFIGURATION, true",
    "v1 PersistentVolumeClaim, CONFIGURATION, false"
  })
  void whatHasAFinalizerGoesBeforeTheWorkloadThatMayRemoveIt(
      String kind, ApplyOrder.RemovalStep step, boolean awaited) {
    ObjectNode live = object(kind + " a", "metadata: {finalizers: [example.com/a]}");
    assertThat(ApplyOrder.removalStep(live)).isEqualTo(step);
    assertThat(ApplyOrder.holdsLaterSteps(live)).isEqualTo(awaited);
    assertThat(ApplyOrder.holdsLaterSteps(object(kind + " a"))).isFalse();
  }

  @Test
  void anAccountIsWrittenBeforeItsToken() {
    assertThat(
            Stream.of("v1 Secret a", "v1 ServiceAccount a", "v1 Namespace a")
                .map(identity -> ObjectId.of(object(identity)))
                .sorted(ApplyOrder.WRITE))
        .extracting(ObjectId::kind)
        .containsExactly("Namespace", "ServiceAccount", "Secret");
  }
}
