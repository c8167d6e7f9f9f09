package dev.lull.reliability.oracle;

import dev.lull.testkit.Request;
import java.time.Instant;
import java.util.List;

/** The agent asks for nothing but its Lease and its watches. */
public final class Silence {
  private Silence() {}

  /** The other requests that these audit logs show from that time on. */
  public static List<String> check(List<Request> requests, Instant since) {
    return requests.stream()
        .filter(
            request -> !request.time().isBefore(since) && !request.isLease() && !request.isWatch())
        .map(request -> "The agent is not silent: " + request)
        .toList();
  }
}
