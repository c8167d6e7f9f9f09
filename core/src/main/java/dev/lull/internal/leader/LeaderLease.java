package dev.lull.internal.leader;

import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiPaths;
import dev.lull.internal.http.ApiRequest;
import dev.lull.model.ApiException;
import dev.lull.model.Key;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * The leader's Lease on the API server.
 *
 * @param timeout of each request
 */
record LeaderLease(ApiCalls calls, Key name, Duration timeout) implements LeaseLock.Store {
  static String collectionIn(String namespace) {
    return "/apis/coordination.k8s.io/v1/namespaces" + ApiPaths.segment(namespace) + "/leases";
  }

  @Override
  public Optional<ObjectNode> read() {
    try {
      return Optional.of(send(ApiRequest.get(path(), timeout)));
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
            ? ApiRequest.write("POST", collectionIn(name.namespace()), lease, timeout)
            : ApiRequest.write("PUT", path(), lease, timeout));
  }

  private ObjectNode send(ApiRequest request) {
    return calls.fetchTree(request.in(ApiRequest.Lane.EXEMPT));
  }

  private String path() {
    return collectionIn(name.namespace()) + ApiPaths.segment(name.name());
  }
}
