package dev.lull.testkit;

import java.time.Instant;
import java.util.Set;

/**
 * A request as the API server's audit log records it. Text that does not apply is empty.
 *
 * @param verb Kubernetes' verb, such as {@code list}, {@code watch} or {@code patch}
 * @param resource the plural; empty for discovery and other requests that name no resource
 * @param code the HTTP status, or 0 if the server has not answered
 * @param open whether the server is still at it, as with a running watch
 * @param time when the server received it
 */
public record Request(
    String verb,
    String group,
    String resource,
    String subresource,
    String namespace,
    String name,
    String uri,
    String user,
    String userAgent,
    int code,
    boolean open,
    Instant time) {
  private static final Set<String> WRITES =
      Set.of("create", "update", "patch", "delete", "deletecollection");

  /** Whether it asks for a change, whatever came of it. */
  public boolean isWrite() {
    return WRITES.contains(verb);
  }

  /** Whether it is a LIST, or one page of one. */
  public boolean isList() {
    return verb.equals("list");
  }

  /** Whether it is a watch. */
  public boolean isWatch() {
    return verb.equals("watch");
  }

  /** Whether it concerns a Lease. */
  public boolean isLease() {
    return group.equals("coordination.k8s.io") && resource.equals("leases");
  }

  Request ended() {
    return new Request(
        verb,
        group,
        resource,
        subresource,
        namespace,
        name,
        uri,
        user,
        userAgent,
        code,
        false,
        time);
  }

  @Override
  public String toString() {
    return "%s %s %s -> %d%s (%s)".formatted(time, verb, uri, code, open ? ", open" : "", user);
  }
}
