package dev.lull.controllers.fleet.mirror;

import static dev.lull.controllers.fleet.api.Manifests.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.MemberReport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class MirroredStatusTest {
  private static ObjectNode status(String yaml) {
    return object("v1 A a", "status: {" + yaml + "}").withObjectProperty("status");
  }

  @ParameterizedTest
  @CsvSource({"2, true, 7", "1, true, 6", "2, false, 6"})
  void theHubsGenerationIsObservedOnlyIfTheMemberHasObservedThatContent(
      int observed, boolean current, int expected) {
    String shape =
        "observedGeneration: %1$s, conditions: [{type: A, observedGeneration: %1$s}, {type: B}]";
    MemberReport.ObjectStatus member =
        new MemberReport.ObjectStatus(
            new ObjectId("", "v1", "A", "", "a"), 2, status(shape.replace("%1$s", "" + observed)));

    assertThat(MirroredStatus.of(member, 7, current))
        .hasToString(status(shape.replace("%1$s", "" + expected)).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a: 1, b: {c: 1, d: 1}                | b: {c: 2}                     | a: null, b: {c: 2, d: null}
      collisionCount: 2                    | collisionCount: 1, a: 1         | a: 1
      conditions: [{type: A, x: 1}]        | a: 1                          | a: 1, conditions: [{type: A}]
      conditions: [{type: A}, {type: B}]   | conditions: [{type: B, x: 1}] | conditions: [{type: B, x: 1}, {type: A}]
      """)
  void whatTheMemberNoLongerReportsIsCleared(String stored, String wanted, String write) {
    assertThat(MirroredStatus.replacing(status(stored), status(wanted))).isEqualTo(status(write));
  }
}
