package dev.lull.controllers.fleet.placement;

import com.google.common.base.Utf8;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import dev.lull.controllers.fleet.delivery.Report;
import dev.lull.controllers.fleet.delivery.Work;
import dev.lull.model.Condition;
import dev.lull.model.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The entries of {@code placementStatuses}. */
final class MemberEntries {
  /** With this many, and the details below, a status stays far under etcd's 1.5 MiB. */
  static final int MOST = 500;

  private static final int MOST_DETAIL_BYTES = 256 << 10;

  private MemberEntries() {}

  /**
   * One member's entry.
   *
   * @param stored its entry in the stored status, if that describes the same generation
   */
  static MemberPlacementStatus of(Standing standing, Optional<MemberPlacementStatus> stored) {
    long revision = standing.assignment().revision();
    boolean placing = standing.work().goal() == Work.Goal.PLACE;
    if (standing.report().isPresent()) {
      Report report = standing.report().get();
      Condition applied = !placing && report.applied().holds() ? removing() : report.applied();
      return new MemberPlacementStatus(
          standing.member(),
          revision,
          placing ? List.of(applied, report.available()) : List.of(applied),
          report.failed().first(),
          report.failed().total(),
          report.drifted().first(),
          report.drifted().total(),
          report.diffed().first(),
          report.diffed().total());
    }
    if (!standing.reachable()) {
      return unknown(standing, StatusComposer.UNREACHABLE, "The MemberCluster is not Ready");
    }
    // Until the member has synced, what is stored stands.
    return stored
        .filter(entry -> entry.revision() == revision)
        .filter(entry -> placing == (entry.conditions().size() == 2))
        .orElseGet(
            () ->
                placing
                    ? unknown(standing, StatusComposer.PENDING, "")
                    : bare(standing, List.of(removing())));
  }

  private static Condition removing() {
    return Condition.of("Applied", false, StatusComposer.REMOVING, "");
  }

  private static MemberPlacementStatus unknown(Standing standing, String reason, String message) {
    Condition applied = Condition.unknown("Applied", reason, message);
    return bare(
        standing,
        standing.work().goal() == Work.Goal.PLACE
            ? List.of(applied, Condition.unknown("Available", reason, ""))
            : List.of(applied));
  }

  private static MemberPlacementStatus bare(Standing standing, List<Condition> conditions) {
    return new MemberPlacementStatus(
        standing.member(),
        standing.assignment().revision(),
        conditions,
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
    for (MemberPlacementStatus entry :
        entries.stream()
            .sorted(Comparator.comparing(MemberEntries::isReady))
            .limit(MOST)
            .toList()) {
      boolean detailed = !isReady(entry) || entry.driftedTotal() > 0 || entry.diffedTotal() > 0;
      if (detailed && room > 0) {
        room -= Json.MAPPER.writeValueAsBytes(entry.with(List.of())).length + messageBytes(entry);
      }
      kept.add(!detailed || room > 0 ? entry : withoutDetails(entry));
    }
    kept.sort(Comparator.comparing(MemberPlacementStatus::clusterName));
    return kept;
  }

  private static int messageBytes(MemberPlacementStatus entry) {
    return entry.conditions().stream().mapToInt(each -> Utf8.encodedLength(each.message())).sum();
  }

  private static MemberPlacementStatus withoutDetails(MemberPlacementStatus entry) {
    return new MemberPlacementStatus(
        entry.clusterName(),
        entry.revision(),
        entry.conditions().stream()
            .map(each -> new Condition(each.type(), each.status(), each.reason(), "", null, null))
            .toList(),
        List.of(),
        entry.failedTotal(),
        List.of(),
        entry.driftedTotal(),
        List.of(),
        entry.diffedTotal());
  }
}
