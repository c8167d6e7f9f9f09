package dev.lull.controllers.fleet.placement;

import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Work;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Gives one reconcile the same report each time that it asks. Otherwise its status could say Ready
 * on a report that came too late for its record.
 */
final class RepeatableReports implements Reports {
  private final Reports live;
  private final Map<String, Answer> byMember = new HashMap<>();

  private record Answer(Work work, Optional<MemberReport> report) {}

  RepeatableReports(Reports live) {
    this.live = live;
  }

  @Override
  public Optional<MemberReport> on(String member, Work work) {
    Answer answer = byMember.get(member);
    if (answer == null || !answer.work().equals(work)) {
      answer = new Answer(work, live.on(member, work));
      byMember.put(member, answer);
    }
    return answer.report();
  }

  @Override
  public boolean isUntouched(String member, Instant since) {
    return live.isUntouched(member, since);
  }

  @Override
  public boolean hasPlaced(String member, String namespace) {
    return live.hasPlaced(member, namespace);
  }
}
