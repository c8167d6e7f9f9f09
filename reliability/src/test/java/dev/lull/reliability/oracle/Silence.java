package dev.lull.reliability.oracle;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.lull.testkit.Request;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The agent only keeps its Leases, heartbeats among them, and renews its watches. The official
 * backend renews every watch each 30 to 40 s, so starts are counted for each watch and not in all.
 */
public final class Silence {
  private Silence() {}

  /**
   * What else one cluster's audit log shows from that time on, which is a few seconds ago.
   *
   * @param replicas each may start a watch once
   */
  public static List<String> check(List<Request> requests, Instant since, int replicas) {
    List<String> complaints = new ArrayList<>();
    Multiset<String> starts = HashMultiset.create();
    for (Request request : requests) {
      if (request.time().isBefore(since) || request.isLease()) {
        continue;
      }
      if (!request.isWatch()) {
        complaints.add("The agent is not silent: " + request);
        continue;
      }
      String watched = request.uri().replaceAll("(resourceVersion|timeoutSeconds)=[^&]*", "");
      starts.add(watched);
      if (!request.open() || starts.count(watched) > replicas) {
        complaints.add("The agent restarts a watch: " + request);
      }
    }
    return complaints;
  }
}
