package dev.lull.controllers.fleet.status;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Utf8;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.api.ReportBackStrategy;
import dev.lull.controllers.fleet.model.Assignment;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberState;
import dev.lull.controllers.fleet.model.Reasons;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The entries of {@code placementStatuses}. */
final class MemberEntries {
  /** With this many, and the details below, a status stays far under etcd's 1.5 MiB. */
  static final int MOST = 500;

  private static final int MOST_DETAIL_BYTES = 256 << 10;
  private static final int MOST_OBSERVED_BYTES = 128 << 10;

  private static final Condition APPLIED = Condition.of("Applied", true, "Applied", "");
  private static final Condition AVAILABLE = Condition.of("Available", true, "Available", "");
  private static final Condition NOT_APPLIED =
      Condition.of("Available", false, StatusComposer.NOT_APPLIED, "");
  private static final Condition REMOVING =
      Condition.of("Applied", false, StatusComposer.REMOVING, "");

  private MemberEntries() {}

  /**
   * One member's entry.
   *
   * @param stored its entry in the stored status, if that describes the same generation
   */
  static MemberPlacementStatus of(MemberState state, Optional<MemberPlacementStatus> stored) {
    Assignment held = state.assignment();
    boolean placing = state.work().goal() == Work.Goal.PLACE;
    if (state.report().isPresent()) {
      MemberReport report = state.report().get();
      Condition applied =
          report
              .obstacle()
              .map(Explanations::obstacle)
              .or(() -> report.notApplied().map(failed -> failure("Applied", failed)))
              .orElse(placing ? APPLIED : REMOVING);
      Condition available =
          report.complete()
              ? report.notAvailable().map(failed -> failure("Available", failed)).orElse(AVAILABLE)
              : NOT_APPLIED;
      MemberReport.Listed<MemberPlacementStatus.Failed> skipped =
          stored
              .filter(entry -> held.since().equals(entry.assignedAt()))
              .map(
                  entry ->
                      new MemberReport.Listed<>(entry.skippedPlacements(), entry.skippedTotal()))
              .map(before -> withReleased(report.skipped(), before))
              .orElse(report.skipped());
      MemberReport.Listed<MemberPlacementStatus.BackReported> statuses = backReported(report);
      return new MemberPlacementStatus(
          state.name(),
          held.revision(),
          held.since(),
          placing ? List.of(applied, available) : List.of(applied),
          report.failed().first(),
          report.failed().total(),
          report.drifted().first(),
          report.drifted().total(),
          report.diffed().first(),
          report.diffed().total(),
          skipped.first(),
          skipped.total(),
          report.workloads().first(),
          report.workloads().total(),
          statuses.first(),
          statuses.total());
    }
    if (state.member().unreachableSince().isPresent()) {
      return unknown(state, StatusComposer.UNREACHABLE, "The MemberCluster is not Ready");
    }
    // Until the member has synced, what is stored about the same assignment stands.
    return stored
        .filter(entry -> entry.revision() == held.revision())
        .filter(entry -> requireNonNullElse(entry.assignedAt(), held.since()).equals(held.since()))
        .filter(entry -> placing == (entry.conditions().size() == 2))
        .orElseGet(
            () ->
                placing
                    ? unknown(state, StatusComposer.PENDING, "")
                    : bare(state, List.of(REMOVING)));
  }

  private static MemberReport.Listed<MemberPlacementStatus.BackReported> backReported(
      MemberReport report) {
    boolean wanted =
        report.work().reportBack().equals(Optional.of(ReportBackStrategy.Destination.WorkAPI));
    return MemberReport.Listed.of(
        report.statuses().stream()
            .filter(any -> wanted)
            .map(each -> new MemberPlacementStatus.BackReported(each.object(), each.status()))
            .toList());
  }

  /** A released object has no marks, so after a restart only the stored status knows of it. */
  static MemberReport.Listed<MemberPlacementStatus.Failed> withReleased(
      MemberReport.Listed<MemberPlacementStatus.Failed> reported,
      MemberReport.Listed<MemberPlacementStatus.Failed> stored) {
    List<MemberPlacementStatus.Failed> forgotten =
        stored.first().stream()
            .filter(it -> it.reason().equals(Reasons.RELEASED) && !reported.first().contains(it))
            .toList();
    // A full list may only have pushed them out.
    if (forgotten.isEmpty() || reported.total() > reported.first().size()) {
      return reported;
    }
    // Released objects are listed last, so whatever did not fit after one was released too.
    int unlisted = stored.total() - stored.first().size();
    return new MemberReport.Listed<>(
        MemberReport.Listed.of(
                Stream.concat(reported.first().stream(), forgotten.stream()).toList())
            .first(),
        reported.total() + forgotten.size() + unlisted);
  }

  private static Condition failure(String type, MemberPlacementStatus.Failed failed) {
    return Condition.of(type, false, failed.reason(), failed.object() + ": " + failed.message());
  }

  private static MemberPlacementStatus unknown(MemberState state, String reason, String message) {
    Condition applied = Condition.unknown("Applied", reason, message);
    return bare(
        state,
        state.work().goal() == Work.Goal.PLACE
            ? List.of(applied, Condition.unknown("Available", reason, ""))
            : List.of(applied));
  }

  private static MemberPlacementStatus bare(MemberState state, List<Condition> conditions) {
    Assignment held = state.assignment();
    return new MemberPlacementStatus(
        state.name(),
        held.revision(),
        held.since(),
        conditions,
        List.of(),
        0,
        List.of(),
        0,
        List.of(),
        0,
        List.of(),
        0,
        List.of(),
        0,
        List.of(),
        0);
  }

  static boolean isReady(MemberPlacementStatus entry) {
    return entry.conditions().stream().allMatch(Condition::holds);
  }

  /** As many as fit, by name. Members in trouble are the last to be left out. */
  static List<MemberPlacementStatus> capped(List<MemberPlacementStatus> entries) {
    List<MemberPlacementStatus> kept = new ArrayList<>();
    long room = MOST_DETAIL_BYTES;
    Room observed = new Room();
    for (MemberPlacementStatus entry :
        entries.stream()
            .sorted(Comparator.comparing(MemberEntries::isReady))
            .limit(MOST)
            .toList()) {
      boolean detailed =
          !isReady(entry)
              || entry.driftedTotal() > 0
              || entry.diffedTotal() > 0
              || entry.skippedTotal() > 0;
      // One member's long entry does not cost the others their details.
      int size =
          detailed
              ? bytes(entry.with(List.of()).listing(List.of(), List.of())) + messageBytes(entry)
              : 0;
      boolean fits = size <= room;
      room -= fits ? size : 0;
      kept.add(
          (fits ? entry : withoutDetails(entry))
              .listing(
                  observed.take(entry.workloads()), observed.take(entry.backReportedStatuses())));
    }
    kept.sort(Comparator.comparing(MemberPlacementStatus::clusterName));
    return kept;
  }

  private static int bytes(Object value) {
    return Json.MAPPER.writeValueAsBytes(value).length;
  }

  /** The bytes that are left for workloads and back-reported statuses. */
  private static final class Room {
    private static final int LARGEST_ITEM = 16 << 10;

    private int left = MOST_OBSERVED_BYTES;

    <T> List<T> take(List<T> items) {
      List<T> taken = new ArrayList<>();
      for (int index = 0; index < items.size() && left > 0; index++) {
        int size = bytes(items.get(index));
        if (size <= LARGEST_ITEM) {
          left -= size;
          taken.add(items.get(index));
        }
      }
      return taken;
    }
  }

  private static int messageBytes(MemberPlacementStatus entry) {
    return entry.conditions().stream().mapToInt(each -> Utf8.encodedLength(each.message())).sum();
  }

  private static MemberPlacementStatus withoutDetails(MemberPlacementStatus entry) {
    return new MemberPlacementStatus(
        entry.clusterName(),
        entry.revision(),
        entry.assignedAt(),
        entry.conditions().stream()
            .map(each -> new Condition(each.type(), each.status(), each.reason(), "", null, null))
            .toList(),
        List.of(),
        entry.failedTotal(),
        List.of(),
        entry.driftedTotal(),
        List.of(),
        entry.diffedTotal(),
        List.of(),
        entry.skippedTotal(),
        entry.workloads(),
        entry.workloadTotal(),
        entry.backReportedStatuses(),
        entry.backReportedTotal());
  }
}
