package dev.lull.controllers.fleet.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.controllers.fleet.remote.Samples;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RepeatableReportsTest {
  private static final class Arriving implements Reports {
    boolean arrived;

    @Override
    public Optional<MemberReport> on(String member, Work work) {
      return Optional.of(Samples.report(work, Optional.empty(), 0, "{}")).filter(any -> arrived);
    }

    @Override
    public boolean isUntouched(String member, Instant since) {
      return false;
    }

    @Override
    public boolean hasPlaced(String member, String namespace) {
      return false;
    }
  }

  @Test
  void aReportThatArrivesBetweenTwoReadsWaitsForTheNextReconcile() {
    Arriving live = new Arriving();
    Reports reports = new RepeatableReports(live);
    assertThat(reports.on("east", Samples.work("a"))).isEmpty();

    live.arrived = true;

    assertThat(reports.on("east", Samples.work("a"))).isEmpty();
    assertThat(reports.on("west", Samples.work("a"))).isPresent();
    assertThat(reports.on("east", Samples.work("b"))).isPresent();
  }
}
