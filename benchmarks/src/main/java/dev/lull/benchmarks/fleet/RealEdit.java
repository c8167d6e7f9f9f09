package dev.lull.benchmarks.fleet;

import static dev.lull.benchmarks.harness.Contender.BARE;
import static dev.lull.benchmarks.harness.Goal.atMost;

import com.google.common.collect.ImmutableList;
import dev.lull.benchmarks.harness.Contender;
import dev.lull.benchmarks.harness.Row;
import dev.lull.benchmarks.harness.Run;
import dev.lull.benchmarks.harness.Workload;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One edit on the hub goes to real members, through the agent or by a bare client. */
final class RealEdit implements Workload {
  private static final int MEMBERS = 10;
  private static final int WARM_UP_EDITS = 20;
  private static final int EDITS_PER_ROUND = 5;
  private static final Row TIME =
      new Row("One hub edit reaches %,d real members", MEMBERS, "ms", atMost(2).times(BARE));
  private static final Row WRITES =
      new Row("Hub writes for one edit, %,d real members", MEMBERS, "", atMost(6));

  @Override
  public String suite() {
    return FleetWorkloads.SUITE;
  }

  @Override
  public String name() {
    return "edit";
  }

  @Override
  public void measure(Run run) throws IOException, InterruptedException {
    List<Contender> backends = FleetWorkloads.backends(run, Contender.LULL_OFFICIAL);
    ExecutorService senders = Executors.newCachedThreadPool();
    try (Servers members = Servers.start(run, "member", run.size(MEMBERS));
        Arrivals arrivals = new Arrivals(members);
        Editing editing = new Editing(run)) {
      editing.start(backends, members.kubeconfigs());
      BareClient bare = new BareClient(editing.anyHub(), members, arrivals, senders);
      run.say("warming up");
      for (int edit = 0; edit < (run.isSmoke() ? 1 : WARM_UP_EDITS); edit++) {
        bare.millis();
        editing.warmUp(arrivals::millis);
      }
      editing.recover();
      List<Contender> turns =
          run.turns(ImmutableList.<Contender>builder().addAll(backends).add(BARE).build());
      for (int pass = 0; pass < (run.isSmoke() ? 1 : EDITS_PER_ROUND); pass++) {
        for (Contender contender : turns) {
          if (contender == BARE) {
            run.record(TIME, BARE, bare.millis());
            editing.awaitIdle(); // So that every edit finds the machine equally rested.
          } else {
            editing.countWrites(
                WRITES,
                contender,
                (edition, edit) -> run.record(TIME, contender, arrivals.millis(edition, edit)));
          }
        }
      }
    } finally {
      senders.shutdown();
    }
  }

  /** Writes to the hub, and then to all members at once. */
  private record BareClient(Hub hub, Servers members, Arrivals arrivals, Executor senders) {
    private static final String APPLICATION = "unplaced";

    double millis() throws InterruptedException {
      String edition = UUID.randomUUID().toString();
      return arrivals.millis(
          edition,
          () -> {
            hub.write(APPLICATION, edition);
            members.all().stream()
                .map(
                    member ->
                        CompletableFuture.runAsync(
                            () -> hub.write(member, APPLICATION, edition), senders))
                .toList()
                .forEach(CompletableFuture::join);
          });
    }
  }
}
