package dev.lull.benchmarks.fleet;

import static dev.lull.benchmarks.harness.Goal.atMost;
import static org.awaitility.Awaitility.await;

import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import java.io.IOException;
import java.util.List;

/** What one edit costs the hub when the members are many. */
final class SimulatedEdit implements Workload {
  private static final int MEMBERS = 100;

  /** Enough to fill the history, so that a measured edit also has a revision to delete. */
  private static final int WARM_UP_EDITS = 11;

  private static final Row WRITES =
      new Row("Hub writes for one edit, %,d simulated members", MEMBERS, "", atMost(6));

  @Override
  public String suite() {
    return FleetWorkloads.SUITE;
  }

  @Override
  public String name() {
    return "wide-edit";
  }

  @Override
  public void measure(Run run) throws IOException, InterruptedException {
    List<Contender> backends = FleetWorkloads.backends(run, Contender.LULL_OFFICIAL);
    try (SimulatedMembers members = new SimulatedMembers(run.size(MEMBERS));
        Editing editing = new Editing(run)) {
      editing.start(backends, members.kubeconfigs());
      Editing.Delivery delivery =
          (edition, edit) -> {
            long before = members.writes();
            edit.run();
            await().atMost(Agent.PATIENCE).until(() -> members.writes() >= before + members.size());
          };
      run.say("warming up");
      for (int edit = 0; edit < (run.isSmoke() ? 1 : WARM_UP_EDITS); edit++) {
        editing.warmUp(delivery);
      }
      editing.recover();
      for (Contender backend : run.turns(backends)) {
        editing.countWrites(WRITES, backend, delivery);
      }
    }
  }
}
