package dev.lull.controllers.fleet.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Differing;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.controllers.fleet.model.MemberReport.Listed;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemberEntriesTest {
  private static final String LONG = "x".repeat(400);
  private static final ObjectId OBJECT =
      ObjectId.of(Kind.of("v1", "ConfigMap"), "shop", "x".repeat(253));

  private static MemberPlacementStatus entry(int number, boolean ready) {
    List<Condition> conditions =
        Stream.of("Applied", "Available")
            .map(type -> Condition.of(type, ready, "Reason", ready ? "" : LONG))
            .toList();
    int listed = ready ? 0 : 20;
    List<Differing> differing =
        Collections.nCopies(
            listed,
            new Differing(OBJECT, Collections.nCopies(10, new Difference(LONG, LONG, LONG)), 99));
    return new MemberPlacementStatus(
        "member-%0246d".formatted(number),
        1,
        Instant.EPOCH,
        conditions,
        Collections.nCopies(listed, new Failed(OBJECT, "Reason", LONG)),
        listed,
        differing,
        listed,
        differing,
        listed,
        List.of(),
        0,
        Collections.nCopies(20, new WorkloadStatus(OBJECT, 3, 1, 1, ready ? "" : LONG)),
        50,
        List.of(
            new MemberPlacementStatus.BackReported(
                OBJECT, Json.object().put("a", "x".repeat(number == 0 ? 1 << 20 : 100)))),
        1);
  }

  @Test
  void aThousandMembersInTroubleFitEtcdAndKeepTheirTotals() {
    List<MemberPlacementStatus> capped =
        MemberEntries.capped(
            IntStream.range(0, 1_000).mapToObj(number -> entry(number, false)).toList());

    assertThat(Json.MAPPER.writeValueAsBytes(capped).length).isLessThan(768 << 10);
    assertThat(capped).allMatch(entry -> entry.workloadTotal() == 50);
    assertThat(capped.get(0).backReportedStatuses()).as("too large").isEmpty();
    assertThat(capped.get(1).backReportedStatuses()).hasSize(1);
    assertThat(capped).hasSize(500).allMatch(entry -> entry.failedTotal() == 20);
  }

  @ParameterizedTest
  @CsvSource({"0, 3", "5, 15", "5, 30", "19, 2", "25, 0"})
  void aRestartForgetsNoReleasedObject(int hooks, int released) {
    Listed<Failed> stored = skipped(hooks, released);

    assertThat(MemberEntries.withReleased(skipped(hooks, 0), stored)).isEqualTo(stored);
    assertThat(MemberEntries.withReleased(stored, stored)).isEqualTo(stored);
  }

  @Test
  void onlyReleasedObjectsOutliveTheirReport() {
    assertThat(MemberEntries.withReleased(skipped(1, 0), skipped(5, 30)))
        .isEqualTo(new Listed<>(skipped(1, 15).first(), 31));
  }

  private static Listed<Failed> skipped(int hooks, int released) {
    return Listed.of(
        Stream.concat(failures(hooks, "HookNotDue"), failures(released, Reasons.RELEASED))
            .toList());
  }

  private static Stream<Failed> failures(int count, String reason) {
    return IntStream.range(0, count).mapToObj(number -> new Failed(OBJECT, reason, "" + number));
  }

  @Test
  void aMemberInTroubleIsTheLastToBeLeftOut() {
    List<MemberPlacementStatus> capped =
        MemberEntries.capped(
            IntStream.range(0, 1_000).mapToObj(number -> entry(number, number != 999)).toList());

    assertThat(capped).last().extracting(MemberPlacementStatus::failedTotal).isEqualTo(20);
    assertThat(capped.get(499).workloads()).hasSize(20);
    assertThat(capped.get(498).workloads()).isEmpty();
  }
}
