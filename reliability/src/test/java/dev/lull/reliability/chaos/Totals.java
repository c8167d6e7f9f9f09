package dev.lull.reliability.chaos;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.lull.reliability.oracle.Budgets;
import dev.lull.reliability.oracle.Deletions;
import dev.lull.reliability.oracle.History;
import dev.lull.reliability.oracle.Readiness;
import dev.lull.testkit.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What the seeds that passed have done, and how much of it the oracle could have failed. */
final class Totals {
  private final Multiset<String> seeds = TreeMultiset.create();
  private final Multiset<String> steps = TreeMultiset.create();
  private final Multiset<String> faults = TreeMultiset.create();
  private final Multiset<String> writes = TreeMultiset.create();
  private final List<Duration> settling = new ArrayList<>();
  private int changes;
  private int deletions;
  private int ready;
  private int againstFloor;
  private int againstSurge;

  void addSeed(String backend, Multiset<String> taken, List<String> begun, List<Request> written) {
    seeds.add(backend);
    steps.addAll(taken);
    faults.addAll(begun);
    written.forEach(request -> writes.add(request.verb()));
  }

  void addJudged(History history) {
    changes += history.changes().size();
    deletions += Deletions.judged(history);
    ready += Readiness.judged(history);
    Budgets.Judged judged = Budgets.judged(history);
    againstFloor += judged.againstFloor();
    againstSurge += judged.againstSurge();
  }

  void addSettling(Duration time) {
    settling.add(time);
  }

  @Override
  public String toString() {
    if (seeds.isEmpty()) {
      return "Chaos totals: no seed passed\n";
    }
    List<Duration> sorted = settling.stream().sorted().toList();
    return """
        Chaos totals
          seeds passed: %d %s
          driver steps: %d %s
          faults: %d %s
          stored changes: %d
          agent writes: %d, of which %d deletes
          deletions judged: %d
          Ready statuses judged: %d
          Deployment changes judged: %d against a floor above zero, %d against a surge
          time to settle after %d storms: median %.1f s, worst %.1f s
        """
        .formatted(
            seeds.size(),
            seeds,
            steps.size(),
            steps,
            faults.size(),
            faults,
            changes,
            writes.size(),
            writes.count("delete"),
            deletions,
            ready,
            againstFloor,
            againstSurge,
            sorted.size(),
            sorted.get(sorted.size() / 2).toMillis() / 1000.0,
            sorted.get(sorted.size() - 1).toMillis() / 1000.0);
  }
}
