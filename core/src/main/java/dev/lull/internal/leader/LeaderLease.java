package dev.lull.internal.leader;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import dev.lull.model.Timing;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The leader's Lease on the API server. */
record LeaderLease(ApiCalls calls, Key name) implements LeaseLock.Store {
  /** Short enough that one hung request leaves time for another before the deadline. */
  static Duration timeout(ApiCalls calls) {
    return calls.time(Timing.LEASE_RENEW_DEADLINE).dividedBy(2);
  }

  static String collectionIn(String namespace) {
    return "/apis/coordination.k8s.io/v1/namespaces" + ApiPaths.segment(namespace) + "/leases";
  }

  @Override
  public Optional<ObjectNode> read() {
    try {
      return Optional.of(send(ApiRequest.get(path(), timeout(calls))));
    } catch (ApiException e) {
      if (e.code() != 404) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  public ObjectNode write(ObjectNode lease) {
    lease.put("apiVersion", "coordination.k8s.io/v1").put("kind", "Lease");
    lease.withObjectProperty("metadata").put("name", name.name());
    return send(
        lease.at("/metadata/resourceVersion").isMissingNode()
            ? ApiRequest.write("POST", collectionIn(name.namespace()), lease, timeout(calls))
            : ApiRequest.write("PUT", path(), lease, timeout(calls)));
  }

  private ObjectNode send(ApiRequest request) {
    return calls.fetchTree(request.in(ApiRequest.Lane.EXEMPT));
  }

  private String path() {
    return collectionIn(name.namespace()) + ApiPaths.segment(name.name());
  }
}
