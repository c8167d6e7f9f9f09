package dev.lull.reliability.oracle;

import dev.lull.testkit.Request;
import java.util.List;
import java.util.Set;

/**
 * The agent leaves alone what Kubernetes' controllers make in a placed namespace, although some of
 * it inherits Lull's labels or annotations.
 */
public final class Bystanders {
  private static final Set<String> RESOURCES =
      Set.of("pods", "replicasets", "endpoints", "endpointslices", "serviceaccounts");

  private Bystanders() {}

  /** The writes to such objects among the agent's requests in placed namespaces. */
  public static List<String> check(List<Request> requests) {
    return requests.stream()
        .filter(Request::isWrite)
        .filter(it -> RESOURCES.contains(it.resource()) || it.name().equals(Address.ROOT_CA))
        .map(request -> "The agent wrote to what a controller makes: " + request)
        .toList();
  }
}
